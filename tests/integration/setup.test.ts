import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { runStep } from '../../provisioning/setup/step.ts';
import { COMPILER, FFMPEG, installLacking, MQTT_CLIENTS } from '../../provisioning/setup/system.ts';
import { scratchPaths } from '../support/scratch.ts';
import { refusal } from './capture/test-card.ts';

const at = scratchPaths();

function write(path: string, content: string) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), content, { mode: 0o755 });
}

beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it('runs a step again only when an input changed, an output went, or the last run failed', async () => {
  const build = vi.fn(async () => write('out/deep/made', ''));
  const builds = async () => {
    build.mockClear();
    await runStep({ name: 'step', doing: 'building', inputs: ['src', 'later'], output: 'out', build }, at());
    return build.mock.calls.length > 0;
  };
  write('src/deep/a', 'one');
  expect([await builds(), await builds()]).toEqual([true, false]);
  utimesSync(at('src/deep/a'), 1, 1);
  expect(await builds()).toBe(false);
  for (const change of [
    () => write('src/deep/a', 'two'),
    () => write('later', ''),
    () => rmSync(at('out/deep/made')),
  ]) {
    change();
    expect([await builds(), await builds()]).toEqual([true, false]);
  }
  write('src/deep/a', 'broken');
  build.mockRejectedValueOnce(new Error('failed'));
  await expect(builds()).rejects.toThrow('failed');
  write('src/deep/a', 'two');
  expect(await builds()).toBe(true);
});

describe('system packages', () => {
  /** A machine whose only programs write down how they were called. */
  function machine(name: string, programs: string[], uid: number) {
    for (const program of programs)
      write(`${name}/${program}`, `#!/bin/sh\necho ${program} "$@" >> ${at(name, 'log')}\n`);
    symlinkSync('/usr/bin/env', at(name, 'env'));
    vi.stubEnv('PATH', at(name));
    vi.spyOn(process, 'getuid').mockReturnValue(uid);
    return () => (existsSync(at(name, 'log')) ? readFileSync(at(name, 'log'), 'utf8').trim().split('\n') : []);
  }

  it('are installed with apt, and only those that are lacking', async () => {
    const calls = machine('root', ['apt-get', 'make'], 0);
    await installLacking([FFMPEG, ...COMPILER]);
    expect(calls()).toEqual([
      'apt-get -q update',
      expect.stringMatching(/^apt-get .* install -y \S+ ffmpeg g\+\+ python3$/),
    ]);
    expect(console.error).toHaveBeenCalledWith('set-up: installing ffmpeg, g++, python3 with apt');
  });

  it('go through sudo for other users, and cost nothing when present', async () => {
    const calls = machine('user', ['apt-get', 'sudo', 'ffmpeg'], 1000);
    await installLacking([FFMPEG]);
    expect(calls()).toEqual([]);
    await installLacking([FFMPEG, MQTT_CLIENTS]);
    expect(calls()[1]).toMatch(/^sudo .* mosquitto-clients$/);
  });

  it.each([
    ['brew', 'brew install ffmpeg mosquitto'],
    ['dnf', 'sudo dnf install ffmpeg mosquitto'],
    ['apt-get', 'sudo apt-get install ffmpeg mosquitto-clients'],
  ])('are left to one command with %s and no sudo', async (manager, command) => {
    const calls = machine(manager, [manager], 1000);
    expect(await refusal(installLacking([FFMPEG, MQTT_CLIENTS]))).toContain(`"${command}"`);
    expect(calls()).toEqual([]);
  });
});

it('has import rules that fire, on type-only and indirect imports too', () => {
  const files = {
    'agent/a.ts': "import type { B } from '../hub/b.ts';",
    'agent/leaf.ts': "import '../tests/helper.ts';",
    'hub/b.ts': 'export type B = 1;',
    'hub/c.ts': "await import('../agent/leaf.ts');",
    'hub/feed/d.ts': "import '../between.ts';",
    'hub/between.ts': "export type { Name } from './roster/e.ts';",
    'hub/roster/e.ts': 'export type Name = string;',
    'kiosk-ui/f.ts': "import type { B } from '../hub/b.ts';",
    'protocol/g.ts': "import '../vision/h.ts';",
    'vision/h.ts': "import 'node:net'; import '../hub/b.ts'; import './i.ts';",
    'vision/i.ts': "import './h.ts';",
    'tests/helper.ts': '',
  };
  for (const [path, content] of Object.entries(files)) write(`lint/${path}`, content);
  const config = resolve('.dependency-cruiser.cjs');
  const { status, stdout } = spawnSync(resolve('node_modules/.bin/depcruise'), ['--config', config, '.'], {
    cwd: at('lint'),
    encoding: 'utf8',
  });
  expect(status).not.toBe(0);
  for (const { name } of createRequire(config)(config).forbidden) expect(stdout).toContain(name);
});
