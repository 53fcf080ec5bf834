import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ffmpegCamera } from '../../../agent/capture/camera.ts';
import { openSource } from '../../../agent/capture/frame-source.ts';
import { followLive } from '../../../agent/capture/live.ts';
import { startProgram, survivorsOf } from '../../support/running-command.ts';
import { scratchPaths } from '../../support/scratch.ts';
import { PATIENCE_MS, until } from '../../support/waiting.ts';
import { startRtspCamera } from './rtsp-camera.ts';
import { ffmpegsOf, refusal, take } from './test-card.ts';

const at = scratchPaths();
afterEach(() => vi.unstubAllEnvs());

/** A device that opens and then never gives a byte. */
function silentDevice(name: string) {
  execFileSync('mkfifo', [at(name)]);
  return at(name);
}

describe('an RTSP stream', () => {
  const open = (url: string) => openSource({ kind: 'rtsp', url }, { fps: 10 });

  it('names each failure without the password', async () => {
    const camera = await startRtspCamera('seat:hunter2');
    onTestFinished(camera.unplug);
    const messages = [
      await refusal(open(`rtsp://guest:hunter2@${camera.host}/card`)),
      await refusal(open(`rtsp://seat:hunter2@${camera.host}/other?password=hunter2`)),
      await refusal(open(`rtsp://seat:hunter2/x@${camera.host}/card`)),
    ];
    const source = await open(`rtsp://seat:hunter2@${camera.host}/card`);
    camera.unplug();
    messages.push(await refusal(take(source)));
    expect(messages).toEqual(
      [/password/, /nothing at that path/, /not valid/, /stopped/].map((text) => expect.stringMatching(text)),
    );
    expect(messages.join()).not.toContain('hunter2');
  });
});

describe.runIf(process.platform === 'linux')('a camera', () => {
  const open = (device: string) => openSource({ kind: 'camera', device }, { fps: 10 });

  it('that is missing, or is no camera, is named', async () => {
    writeFileSync(at('plain-file'), '');
    expect(await refusal(open(at('video9')))).toMatch(/video9" was not found/);
    expect(await refusal(open(at('plain-file')))).toMatch(/is not a camera/);
  });

  it('that the driver reports as busy is named as busy', async () => {
    mkdirSync(at('bin'));
    const script = '#!/bin/sh\necho "ioctl(VIDIOC_STREAMON): Device or resource busy" >&2\nexit 1\n';
    writeFileSync(at('bin', 'ffmpeg'), script, { mode: 0o755 });
    vi.stubEnv('PATH', `${at('bin')}:${process.env.PATH}`);
    expect(await refusal(take(ffmpegCamera(at('video0'), 10, [])))).toMatch(/is busy\. Close/);
  });

  it('that stays silent is given up, and its reader stopped', async () => {
    const camera = ffmpegCamera(silentDevice('silent'), 10, ['-f', 'rawvideo']);
    expect(await refusal(followLive(camera, 10, 'The camera', 0.3))).toMatch(/gave no picture/);
    expect(ffmpegsOf()).toEqual([]);
  });

  it('does not keep ffmpeg alive once its parent is killed outright', async () => {
    const program = `
      import { ffmpegCamera } from './dist/agent/capture/camera.js';
      for await (const _ of ffmpegCamera(process.argv[1], 10, ['-f', 'rawvideo']));`;
    const { pid } = startProgram(process.execPath, ['--input-type=module', '-e', program, silentDevice('stuck')]);
    const reader = await until(() => ffmpegsOf(pid)[0]).finally(() => process.kill(pid, 'SIGKILL'));
    await expect.poll(() => survivorsOf([reader]), { timeout: PATIENCE_MS }).toEqual([]);
  });
});
