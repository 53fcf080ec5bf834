import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { SOURCES } from '../../models/manifest.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { drawCandidate, looks } from '../../rehearsal/draw.ts';
import { startProgram } from '../support/running-command.ts';
import { scratchPaths } from '../support/scratch.ts';

const at = scratchPaths();

async function run(cwd: string, program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd, maxBuffer: 2 ** 26 })).stdout;
}

beforeAll(async () => {
  // Nothing of the checkout may help: neither its programs, nor what npm tells its scripts about it.
  const path = (process.env.PATH ?? '').split(':').filter((folder) => !folder.includes('node_modules'));
  vi.stubEnv('PATH', path.join(':'));
  for (const name of ['npm_config_local_prefix', 'npm_package_json', 'NODE_PATH']) vi.stubEnv(name, undefined);
  vi.stubEnv('NODE_ENV', undefined);
  // SQLite compiles in a quarter of the time without the optimiser.
  for (const name of ['CFLAGS', 'CXXFLAGS']) vi.stubEnv(name, '-O0');
  const { width, height, rgb } = drawCandidate(looks[0]);
  mkdirSync(at('frames'));
  for (const name of ['1.png', '2.png']) {
    await sharp(rgb, { raw: { width, height, channels: 3 } }).toFile(at('frames', name));
  }
});

async function install(name: string, source: string) {
  mkdirSync(at(name));
  writeFileSync(at(name, 'package.json'), '{}');
  await run(at(name), 'npm', 'install', '--prefer-offline', source);
  return { invigil: at(name, 'node_modules/.bin/invigil'), folder: at(name, 'node_modules/invigil') };
}

function expectBuiltParts(folder: string) {
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(['LICENSE', 'NOTICE.md', 'CHANGELOG.md']));
  const notice = readFileSync(join(folder, 'build/licences/models.md'), 'utf8');
  const models = readdirSync(join(folder, 'build/models')).map((file) => file.split('@')[0]);
  expect(models.sort()).toEqual(Object.keys(SOURCES).sort());
  for (const name of models) expect(notice).toContain(`| ${name} |`);
  expect(readFileSync(join(folder, 'build/licences/Apache-2.0.txt'), 'utf8')).toContain('Version 2.0, January 2004');
  expect(readFileSync(join(folder, 'build/licences/onnxruntime.txt'), 'utf8')).toMatch(/^MIT.*\(c\) Microsoft/s);
  expect(readdirSync(join(folder, 'build/extension'))).toEqual(expect.arrayContaining(['manifest.json', 'page.js']));
}

async function expectToWork(name: string, invigil: string) {
  const out = at(`${name}-analysis`);
  await run(at(), invigil, 'analyze', at('frames'), '--out', out);
  expect(readdirSync(out)).toEqual(expect.arrayContaining(['hidden.mp4', 'report.html']));
  const [frame] = readFileSync(join(out, 'frames.jsonl'), 'utf8').split('\n');
  expect(JSON.parse(frame).faces).toBe(1);

  const demo = startProgram(invigil, ['demo']);
  onTestFinished(async () => void (await demo.ctrlC()));
  for (const page of [/as the proctor:\s+(\S+)/, /with the passphrase .*\s+(\S+)/, /Kiosk of .*\s+(\S+)/]) {
    const link = await demo.printed(page);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(link)).text()) ?? [];
    expect((await fetch(new URL(script, link))).headers.get('content-type')).toContain('javascript');
  }
  expect(await demo.ctrlC()).toBe(0);
  return demo.output.stderr;
}

it('runs from the tarball of npm pack, and compiles SQLite if the one in it does not fit', async () => {
  const tarball = (await run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', at())).trim();
  const { invigil, folder } = await install('tarball', at(tarball));
  expectBuiltParts(folder);
  const addon = join(folder, 'dist/node_modules/better-sqlite3/build/Release/better_sqlite3.node');
  expect(existsSync(addon)).toBe(true);
  writeFileSync(addon, 'for another machine');
  expect(await run(at(), invigil, 'init', '--directory', at('centre'))).toContain('Recovery key');
  await expectToWork('tarball', invigil);
});

it('runs from a git URL, at the last commit', async () => {
  const { invigil, folder } = await install('git', `git+file://${ROOT.replace(/\/$/, '')}`);
  expectBuiltParts(folder);
  expect(await expectToWork('git', invigil)).not.toContain('set-up:');
});

it('runs from the bundle with no Node, npm or compiler', async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const [release, archive] = [join(ROOT, 'build/release'), `invigil-${version}-linux-${process.arch}.tar.gz`];
  expect(existsSync(join(release, archive)), 'Run "npm run bundle" first').toBe(true);
  await run(release, 'sha256sum', '--check', `${archive}.sha256`);
  await run(at(), 'tar', '-xzf', join(release, archive));
  expectBuiltParts(at('invigil/app'));
  expect(readdirSync(at('invigil/app/build/licences'))).toEqual(expect.arrayContaining(['LGPL-3.txt', 'node.txt']));
  expect(readdirSync(at('invigil/providers'))).toContain('onnxruntime_binding.node');

  mkdirSync(at('bin'));
  symlinkSync(at('invigil/bin/invigil'), at('bin/invigil'));
  for (const program of ['ffmpeg', 'ffprobe', 'setpriv', 'dirname', 'readlink']) {
    symlinkSync(`/usr/bin/${program}`, at('bin', program));
  }
  const path = process.env.PATH;
  onTestFinished(() => void vi.stubEnv('PATH', path));
  vi.stubEnv('PATH', at('bin'));
  await expectToWork('bundle', at('bin/invigil'));
});
