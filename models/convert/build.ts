import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import { type BuiltName, builtFileName, SOURCES, type Source, type SourceFile } from '../manifest.ts';

const REMEDY = 'Run `npm ci` to install the pinned packages again.';

/** Reads the part of a package that the manifest names, and refuses it unless its hash is the recorded one. */
export async function readSource(source: Source, { file, bytes, sha256 }: SourceFile): Promise<Uint8Array> {
  const name = `${source.package}/${file}`;
  // Not require.resolve: a package's `exports` may hide its model files.
  const folders = createRequire(import.meta.url).resolve.paths(source.package) ?? [];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new UserError(`${name} is missing. ${REMEDY}`);
  const content = (await readFile(path)).subarray(...(bytes ?? []));
  if (createHash('sha256').update(content).digest('hex') !== sha256) {
    throw new UserError(`${name} is not the file published in version ${source.version}. ${REMEDY}`);
  }
  return content;
}

/** Builds whatever `folder` lacks. It may be interrupted, or run twice at once: a file appears only when it is whole. */
export async function buildModels(folder: string, onBuild: (name: BuiltName) => void): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const name of Object.keys(SOURCES) as BuiltName[]) {
    const path = join(folder, builtFileName(name));
    if (existsSync(path)) continue;
    // Loaded late, so that a start with nothing to build stays quick.
    const { RECIPES } = await import('./recipes.ts');
    onBuild(name);
    const source = SOURCES[name];
    const files = await Promise.all(source.files.map((file) => readSource(source, file)));
    const partial = `${path}.${randomUUID()}.partial`;
    await writeFile(partial, RECIPES[name](files), { flush: true });
    await rename(partial, path);
  }
}
