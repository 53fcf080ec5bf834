import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { judgeCamera } from '../../cli/doctor/camera.ts';
import { type Check, describeChecks } from '../../cli/doctor/check.ts';
import { takeTestShot } from '../../cli/doctor/test-shot.ts';
import { checkWayToHub } from '../../cli/doctor/way-to-hub.ts';
import { installedProviders } from '../../models/runtime/providers.ts';
import { createAuthority } from '../../provisioning/certificates.ts';
import { startInvigil } from '../support/running-command.ts';
import { startSeatAndHub } from '../support/running-seat.ts';
import { scratchPaths } from '../support/scratch.ts';
import { until } from '../support/waiting.ts';

const at = scratchPaths();
afterEach(() => void vi.unstubAllEnvs());

async function invigil(...args: string[]) {
  const { status, output } = startInvigil(args);
  return { status: await status, ...output };
}

async function doctor(config: string) {
  const { status, stdout } = await invigil('doctor', '--json', '--config', config);
  const { ok, checks } = JSON.parse(stdout) as { ok: boolean; checks: Check[] };
  expect(status).toBe(ok ? 0 : 1);
  for (const { result, fix } of checks) expect(fix !== null).toBe(result === 'fail' || result === 'warn');
  return Object.fromEntries(checks.map((check) => [check.name, check]));
}

/** Puts a shell script first on the PATH. */
function standIn(program: string, script: string) {
  mkdirSync(at(program), { recursive: true });
  writeFileSync(at(program, program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${at(program)}:${process.env.PATH}`);
}

describe.runIf(process.platform === 'linux')('the test shot', () => {
  it('fails through the real fswebcam on what is no camera', async () => {
    writeFileSync(at('video0'), '');
    expect([await takeTestShot(at('video0')), await takeTestShot(at('absent'))]).toEqual(
      Array(2).fill({ outcome: 'failed' }),
    );
  });

  it('is deleted, and lets no odd name reach the shell', async () => {
    await sharp({ create: { width: 64, height: 48, channels: 3, background: 'grey' } }).toFile(at('picture.jpg'));
    standIn('fswebcam', `for last; do :; done; cp ${at('picture.jpg')} "$last"; echo "$last" >> ${at('shots')}`);
    writeFileSync(at('video1'), '');
    symlinkSync(at('video1'), at('usb-Maker (R) Webcam'));
    expect(await takeTestShot(at('usb-Maker (R) Webcam'))).toEqual({ outcome: 'taken', width: 64, height: 48 });
    writeFileSync(at('video; true'), '');
    expect(await takeTestShot(at('video; true'))).toMatchObject({ outcome: 'not-tried' });
    const shots = readFileSync(at('shots'), 'utf8').trim().split('\n');
    expect(shots.map((file) => existsSync(join(file, '..')))).toEqual([false]);
  });

  it('tells a broken camera from a broken capture stack, and both from a covered lens', () => {
    const [taken, camera] = [{ outcome: 'taken', width: 1, height: 1 } as const, { working: false, problem: 'None.' }];
    const said = (...args: Parameters<typeof judgeCamera>) => describeChecks(judgeCamera(...args));
    expect(said(taken, { camera, light: null })).toMatch(/^ok .*\nFAIL .*the capture stack/);
    expect(said({ outcome: 'failed' }, { camera, light: null })).toMatch(/^FAIL .*the fault is in the camera/);
    expect(said(taken, { camera, light: 3 })).toContain('Fix: Uncover the lens');
  });
});

it('names a wrong key or value, in the config check and in the doctor', async () => {
  writeFileSync(at('wrong.json'), '{"provider": "gpu", "camra": 1}');
  const { status, stderr } = await invigil('check-config', 'seat', at('wrong.json'));
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: .*"provider" is wrong.*unknown key "camra".*\n$/),
  ]);
  expect((await doctor(at('wrong.json'))).config.detail).toContain('"camra"');
});

it.runIf(!installedProviders().includes('cuda'))('says all that is wrong with a bare box', async () => {
  const config = { credentials: 'none.json', provider: 'cuda', input: { kind: 'camera', device: at('absent') } };
  writeFileSync(at('bare.json'), JSON.stringify(config));
  expect((await invigil('check-config', 'seat', at('bare.json'))).status).toBe(0);
  expect(await doctor(at('bare.json'))).toMatchObject({
    models: { result: 'ok' },
    provider: { result: 'fail', detail: expect.stringContaining('cuda.so is not installed') },
    camera: { result: 'fail', detail: expect.stringContaining('was not found') },
    certificate: { result: 'fail', fix: expect.stringContaining('invigil enrol') },
    hub: { result: 'skipped' },
  });
});

it('follows a running seat through a sitting, for systemd, the playbook, the browser and the doctor', async () => {
  standIn('systemd-notify', `echo "$1" >> ${at('notified')}`);
  vi.stubEnv('NOTIFY_SOCKET', at('unused'));
  vi.stubEnv('WATCHDOG_USEC', '3000000');
  const plan = { site: { url: 'https://exam.invalid/quiz', hosts: ['login.invalid'] } };
  const settings = {
    input: { kind: 'rehearsal', part: 'honest' },
    runDirectory: 'run',
    kioskLinkFile: 'link',
  } as const;
  const seat = await startSeatAndHub({ onTestFinished }, settings, { plan });
  const config = join(seat.agent.folder, 'agent.json');
  const read = (name: string) => readFileSync(join(seat.agent.folder, 'run', name), 'utf8');
  const status = async (...options: string[]) => {
    const { status, stdout } = await invigil('status', 'seat', '--config', config, ...options);
    return { status, ...JSON.parse(stdout) };
  };
  expect(await status('--wait', '80')).toMatchObject({ status: 0, healthy: true, busy: false, certificate: 'valid' });
  await until(() => existsSync(at('notified')) && /READY=1\n.*WATCHDOG=1/s.test(readFileSync(at('notified'), 'utf8')));
  const fine = { result: 'ok' };
  expect(await doctor(config)).toMatchObject({
    provider: { detail: 'cpu' },
    camera: fine,
    light: fine,
    clock: fine,
    hub: fine,
  });

  const mark = read('candidates-finished');
  seat.seatCandidate();
  await until(() => read('hosts') === 'exam.invalid\nlogin.invalid\n' && read('status.json').includes('"busy":true'));
  const refused = await doctor(config);
  expect([refused.sitting.result, refused['test shot'], refused.camera]).toEqual(['fail', undefined, undefined]);
  expect([(await status()).busy, read('candidates-finished')]).toEqual([true, mark]);
  seat.hub().finishAttempt('A1');
  await until(() => read('candidates-finished') !== mark && read('hosts') === '');

  const credentials = JSON.parse(readFileSync(join(seat.agent.folder, 'seat.json'), 'utf8'));
  const stranger = await checkWayToHub({ ...credentials, ca: (await createAuthority()).cert }, undefined);
  expect(stranger.fix).toContain('not the hub that this box enrolled with');
  await seat.agent.ctrlC();
  expect(await status('--wait', '0')).toMatchObject({ status: 1, running: false, healthy: false });
  expect(seat.agent.output.stdout).toBe('');
});
