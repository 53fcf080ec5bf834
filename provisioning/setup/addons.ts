import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fetchOpenCvBinding } from './opencv-source.ts';
import { NODE_ABI, OPENCV_ADDON, ROOT } from './paths.ts';
import { run, say } from './run.ts';
import { runStep } from './step.ts';
import { OPENCV_HEADERS } from './system.ts';

/** What capture needs. The binding's other modules would take four times as long to compile, and load on every seat. */
const OPENCV_MODULES = ['core', 'imgproc', 'imgcodecs', 'videoio', 'highgui'];
const OPENCV_SOURCE_FOLDERS = ['cc', 'cc/core', 'cc/imgproc', 'cc/io', 'cc/highgui'];

/** False when it is not compiled, or was compiled for another Node. */
export function sqliteLoads(): boolean {
  try {
    const Database = createRequire(import.meta.url)('better-sqlite3');
    new Database(':memory:').close();
    return true;
  } catch {
    return false;
  }
}

export async function buildSqlite(): Promise<void> {
  say('compiling SQLite for this version of Node (once, a minute or two)');
  await nodeGyp(dirname(createRequire(import.meta.url).resolve('better-sqlite3/package.json')));
}

/** Builds the binding against the system's OpenCV. */
export async function buildOpenCv(): Promise<void> {
  await runStep({
    name: `opencv-${NODE_ABI}`,
    doing: 'compiling the OpenCV camera addon for this version of Node (once, a minute or two)',
    inputs: ['provisioning/setup/opencv-source.ts', `${OPENCV_HEADERS}/opencv2/core/version.hpp`],
    output: OPENCV_ADDON,
    async build() {
      const folder = await mkdtemp(join(tmpdir(), 'invigil-opencv-'));
      try {
        await layOutOpenCv(folder);
        await nodeGyp(folder);
        await cp(join(folder, 'LICENSE'), `${OPENCV_ADDON}.LICENSE`);
        // Seats use the addon as soon as it exists, so it must appear whole.
        await cp(join(folder, 'build/Release/opencv4nodejs.node'), `${OPENCV_ADDON}.partial`);
        await rename(`${OPENCV_ADDON}.partial`, OPENCV_ADDON);
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
  });
}

async function layOutOpenCv(folder: string): Promise<void> {
  await fetchOpenCvBinding(folder);
  await cp(join(ROOT, 'node_modules/nan'), join(folder, 'nan'), { recursive: true });
  // The binding compiles whichever modules this header lists, and finds this copy before the system's.
  await mkdir(join(folder, 'opencv2'));
  const defines = OPENCV_MODULES.map((name) => `#define HAVE_OPENCV_${name.toUpperCase()}\n`);
  await writeFile(join(folder, 'opencv2/opencv_modules.hpp'), defines.join(''));

  const files = await readdir(folder, { recursive: true });
  const target = {
    target_name: 'opencv4nodejs',
    sources: files.filter((file) => file.endsWith('.cc') && OPENCV_SOURCE_FOLDERS.includes(dirname(file))),
    include_dirs: ['.', OPENCV_HEADERS, 'nan', 'cc', 'cc/core', 'cc/native-node-utils'],
    libraries: OPENCV_MODULES.map((name) => `-lopencv_${name}`),
    // The work is done inside OpenCV's libraries, so this glue gains nothing from a slow optimiser.
    'cflags!': ['-O3'],
    cflags: ['-O1', '-w'],
    'cflags_cc!': ['-fno-rtti', '-fno-exceptions'],
  };
  await writeFile(join(folder, 'binding.gyp'), JSON.stringify({ targets: [target] }));
}

function nodeGyp(folder: string): Promise<void> {
  // Most builds of Node carry their own headers, which saves node-gyp a download.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include/node/node.h')) ? { npm_config_nodedir: prefix } : {};
  const env = { JOBS: 'max', ...process.env, ...headers };
  // npm lends its own node-gyp to what it runs.
  return run(['npm', 'exec', '--call', 'node-gyp rebuild --release'], { cwd: folder, env });
}
