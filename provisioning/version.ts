import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './setup/paths.ts';

export const VERSION: string = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version;
