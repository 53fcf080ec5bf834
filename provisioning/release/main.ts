import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { UserError } from '../../protocol/user-error.ts';
import { ROOT } from '../setup/paths.ts';
import { buildBundle } from './bundle.ts';

/** npm runs scripts in the checkout, wherever they were typed. */
const asTyped = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

const program = new Command('npm run bundle --')
  .description('build the release bundle for machines like this one')
  .option('--out <folder>', 'where to write it', asTyped, join(ROOT, 'build/release'))
  .option('--providers <folder>', "ONNX Runtime's GPU libraries, and on a Jetson its binding", asTyped);

try {
  console.log(await buildBundle(program.parse().opts()));
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  program.error(`error: ${error.message}`);
}
