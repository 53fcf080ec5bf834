import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import { type BuiltName, builtFileName, MODELS_FOLDER } from '../manifest.ts';

export function builtPath(name: BuiltName): string {
  const path = join(MODELS_FOLDER, builtFileName(name));
  if (existsSync(path)) return path;
  throw new UserError(`The ${name} model is not built, or is out of date. Run \`node dist/models/convert/main.js\`.`);
}
