import { UserError } from '../../protocol/user-error.ts';
import { MODELS_FOLDER } from '../manifest.ts';
import { buildModels } from './build.ts';

try {
  await buildModels(MODELS_FOLDER, (name) => console.error(`Building the ${name} model`));
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
