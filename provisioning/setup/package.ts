import { existsSync } from 'node:fs';
import { cp, readdir, rename, rm, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { type BuiltName, builtFileName, MODELS_FOLDER, SOURCES } from '../../models/manifest.ts';
import { writeLicences } from './licences.ts';
import { CARRIED, ROOT } from './paths.ts';

/**
 * As dependencies, one would download from NuGet and the other from GitHub or nodejs.org, and a failed download fails
 * the install. npm runs no script of a package that lies inside dist/.
 */
const CARRIED_FILES = {
  'onnxruntime-node': /^(package\.json|dist\/.*\.js|bin\/napi-v6\/(linux\/.*|darwin\/.*(\.node|\.1\.dylib)))$/,
  'better-sqlite3': /^(package\.json|LICENSE|binding\.gyp|(lib|src|deps)\/.*|build\/Release\/better_sqlite3\.node)$/,
};

/** Relative to `folder`. */
async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((file) => relative(folder, join(file.parentPath, file.name)));
}

async function carry(name: string, wanted: RegExp): Promise<void> {
  const [from, to] = [join(ROOT, 'node_modules', name), join(CARRIED, name)];
  const files = (await filesIn(from)).filter((file) => wanted.test(file));
  for (const file of files) {
    const [source, copy] = [await stat(join(from, file)), await stat(join(to, file)).catch(() => null)];
    if (copy?.size === source.size && copy.mtimeMs >= source.mtimeMs) continue;
    // Writing over a library would crash a process that has it loaded.
    await cp(join(from, file), join(to, `${file}.partial`));
    await rename(join(to, `${file}.partial`), join(to, file));
  }
  await keepOnly(to, (file) => files.includes(file));
}

async function carryAll(): Promise<void> {
  for (const [name, wanted] of Object.entries(CARRIED_FILES)) await carry(name, wanted);
}

async function keepOnly(folder: string, isWanted: (file: string) => boolean): Promise<void> {
  for (const file of await filesIn(folder)) if (!isWanted(file)) await rm(join(folder, file));
}

/** Once a checkout has been packed, its compiled code runs on the copies, so they must follow node_modules. */
export async function refreshCarried(): Promise<void> {
  if (existsSync(CARRIED)) await carryAll();
}

/** Makes a built checkout hold what the package ships, and nothing left from earlier versions. */
export async function completePackage(): Promise<void> {
  const hasSource = (file: string): boolean => existsSync(join(ROOT, file.replace(/\.js$/, '.ts')));
  await keepOnly(join(ROOT, 'dist'), (file) => file.startsWith('node_modules/') || hasSource(file));
  const models = (Object.keys(SOURCES) as BuiltName[]).map(builtFileName);
  await keepOnly(MODELS_FOLDER, (file) => models.includes(file));
  await carryAll();
  await writeLicences(join(ROOT, 'build/licences'));
}
