import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../protocol/user-error.ts';
import { OPENCV_ADDON, ROOT } from '../setup/paths.ts';
import { run, say } from '../setup/run.ts';
import { describeMachine, packagesLinkedBy } from './machine.ts';

const RUNTIME_BINARIES = 'dist/node_modules/onnxruntime-node/bin/napi-v6';
const OWN_BINARIES = `${RUNTIME_BINARIES}/linux/${process.arch}`;
const SYSTEM_PACKAGES = ['ffmpeg', 'libstdc++6', 'util-linux'];
const LAUNCHERS = { invigil: 'dist/cli/main.js', 'invigil-link-host': 'dist/agent/kiosk/link-host.js' };
/** The packages of libvips and the canvas are partly under these, and hold none of their texts. */
const COPYLEFT_LICENCES = ['LGPL-3', 'GPL-3', 'MPL-1.1', 'MPL-2.0'];
/** Never run, and a third of the size. */
const DEAD_WEIGHT = /\.map$|\.d\.[cm]?ts$|better-sqlite3\/(deps|src)$/;

const readJson = <Shape>(path: string): Shape => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

/** The package's own files, and the production dependencies exactly as the lock file has them. */
function contents(): string[] {
  const { files } = readJson<{ files: string[] }>('package.json');
  const { packages } = readJson<{ packages: Record<string, { dev?: true }> }>('package-lock.json');
  const dependencies = Object.keys(packages).filter((path) => path && !packages[path].dev);
  return ['package.json', ...files, relative(ROOT, dirname(OPENCV_ADDON)), ...dependencies].filter((path) =>
    existsSync(join(ROOT, path)),
  );
}

function isWanted(source: string): boolean {
  const path = relative(ROOT, source);
  const isForOthers = path.startsWith(`${RUNTIME_BINARIES}/`) && !OWN_BINARIES.startsWith(path);
  return !DEAD_WEIGHT.test(path) && (!isForOthers || path.startsWith(OWN_BINARIES));
}

/** For what the bundle holds and the package does not. */
async function addLicences(top: string): Promise<void> {
  const prefix = dirname(dirname(process.execPath));
  const places = {
    node: ['LICENSE', 'share/doc/nodejs/LICENSE', 'share/doc/nodejs/copyright'].map((path) => join(prefix, path)),
    ...Object.fromEntries(COPYLEFT_LICENCES.map((name) => [name, [`/usr/share/common-licenses/${name}`]])),
  };
  for (const [name, paths] of Object.entries(places)) {
    const text = paths.find(existsSync);
    if (text) await cp(text, join(top, 'app/build/licences', `${name}.txt`), { dereference: true });
    else say(`found no ${paths[0]}, so pass that licence on with the bundle yourself`);
  }
}

async function addNode(top: string): Promise<void> {
  await cp(process.execPath, join(top, 'bin/node'), { dereference: true });
  for (const [name, script] of Object.entries(LAUNCHERS)) {
    const lines = [
      '#!/bin/sh',
      'bin=$(dirname "$(readlink -f "$0")")',
      `exec "$bin/node" "$bin/../app/${script}" "$@"`,
    ];
    await writeFile(join(top, 'bin', name), `${lines.join('\n')}\n`, { mode: 0o755 });
  }
}

async function addProviders(folder: string, top: string): Promise<void> {
  const files = (await readdir(folder).catch(() => [])).filter((file) => /onnxruntime.*\.(node|so[.\d]*)$/.test(file));
  if (!files.some((file) => file.startsWith('libonnxruntime_providers_'))) {
    throw new UserError(`${folder} holds no libonnxruntime_providers_*.so. See docs/gpu.md.`);
  }
  for (const file of files) await cp(join(folder, file), join(top, 'providers', file), { dereference: true });
}

function commit(): string | null {
  try {
    return execFileSync('git', ['describe', '--always', '--dirty'], { cwd: ROOT, stdio: 'pipe' }).toString().trim();
  } catch {
    return null;
  }
}

async function describeBundle(top: string, version: string): Promise<object> {
  const libraries = await readdir(join(top, 'providers'));
  const hasOpenCv = existsSync(OPENCV_ADDON);
  const linked = [process.execPath, ...(hasOpenCv ? [OPENCV_ADDON] : [])].flatMap(packagesLinkedBy);
  return {
    version,
    commit: commit(),
    ...describeMachine(),
    onnxruntime: readJson<{ version: string }>('node_modules/onnxruntime-node/package.json').version,
    camera: hasOpenCv ? 'opencv' : 'ffmpeg',
    providers: ['cpu', ...['cuda', 'tensorrt'].filter((name) => libraries.some((file) => file.includes(name)))],
    packages: [...new Set([...SYSTEM_PACKAGES, ...linked])].sort(),
  };
}

async function writeChecksum(archive: string): Promise<void> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(archive), hash);
  await writeFile(`${archive}.sha256`, `${hash.digest('hex')}  ${basename(archive)}\n`);
}

/** Packs a prepared checkout with this Node, for machines like this one. Returns the archive's path. */
export async function buildBundle({ out, providers }: { out: string; providers?: string }): Promise<string> {
  if (process.platform !== 'linux')
    throw new UserError('Seats are Linux only. Build the bundle on a machine like them.');
  const { version } = readJson<{ version: string }>('package.json');
  const archive = join(out, `invigil-${version}-linux-${process.arch}.tar.gz`);
  await mkdir(out, { recursive: true });
  const stage = await mkdtemp(join(out, '.stage-'));
  const top = join(stage, 'invigil');
  try {
    say('gathering the bundle');
    for (const path of contents()) {
      await cp(join(ROOT, path), join(top, 'app', path), { recursive: true, filter: isWanted, verbatimSymlinks: true });
    }
    await addNode(top);
    await addLicences(top);
    await symlink(`app/${OWN_BINARIES}`, join(top, 'providers'));
    if (providers) await addProviders(providers, top);
    await writeFile(join(top, 'bundle.json'), `${JSON.stringify(await describeBundle(top, version), null, 2)}\n`);
    say('compressing it');
    const manner = ['--owner=0', '--group=0', '--mode=u+w,go=rX', '--sort=name', '--use-compress-program=gzip -3'];
    await run(['tar', ...manner, '-cf', 'bundle', 'invigil'], { cwd: stage });
    await rename(join(stage, 'bundle'), archive);
    await writeChecksum(archive);
    return archive;
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}
