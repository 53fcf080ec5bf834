import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import { run } from './run.ts';

const BINDING = {
  package: '@u4/opencv4nodejs@7.1.2',
  archive: 'u4-opencv4nodejs-7.1.2.tgz',
  sha512: 'dNQNZ6COm5PQ5kpUkUFXlEYSWAhWm8niGCkJY+Pu3A45UJN/A7YwVhYKJZd2/YyoADgHjn6FcUabFHKFfuLcmw==',
};

/** Unpacks the binding's C++ and licence into `folder`. It is never installed, since that downloads and compiles all of OpenCV. */
export async function fetchOpenCvBinding(folder: string): Promise<void> {
  await run(['npm', 'pack', BINDING.package, '--prefer-offline', '--pack-destination', folder]);
  const archive = join(folder, BINDING.archive);
  const found = createHash('sha512').update(await readFile(archive));
  if (found.digest('base64') !== BINDING.sha512) {
    throw new UserError(`The registry's ${BINDING.package} is not the published one. Check npm's registry setting.`);
  }
  await run(['tar', '-xzf', archive, '--strip-components=1', 'package/cc', 'package/LICENSE'], { cwd: folder });
}
