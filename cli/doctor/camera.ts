import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathOf } from '../../agent/capture/camera-identity.ts';
import type { Input } from '../../agent/config.ts';
import type { CameraReadiness } from '../../agent/readiness/camera-meter.ts';
import { type Check, fail, ok, skipped, warn } from './check.ts';
import { listCameras, type TestShot, takeTestShot } from './test-shot.ts';

const STABLE_NAMES = '/dev/v4l/by-id';

function withStableName(device: string): string {
  try {
    const names = readdirSync(STABLE_NAMES).map((name) => join(STABLE_NAMES, name));
    const stable = names.find((name) => realpathSync(name) === device);
    return stable ? `${device} (${stable})` : device;
  } catch {
    return device;
  }
}

export async function checkCameraList(input: Input): Promise<Check> {
  const devices = (await listCameras()).map(withStableName);
  if (devices.length > 0) return ok('cameras', devices.join(', '));
  if (input.kind !== 'camera') return skipped('cameras', 'None is plugged in, and this seat needs none.');
  return warn('cameras', 'The system has found none.', 'Plug the camera in, or try another port or cable.');
}

export function shotOf(input: Input): Promise<TestShot> | TestShot {
  if (input.kind === 'camera') return takeTestShot(pathOf(input.device));
  return { outcome: 'not-tried', reason: `The input is not a camera (${input.kind}).` };
}

/** The shot and the agent's own capture reach the camera by different ways, so together they place the fault. */
export function judgeCamera(shot: TestShot, { camera, light }: Pick<CameraReadiness, 'camera' | 'light'>): Check[] {
  const problem = camera.problem ?? '';
  const replace = 'Plug it in again, try another port, and then another camera.';
  const shotCheck =
    shot.outcome === 'taken'
      ? ok('test shot', `fswebcam took a ${shot.width}×${shot.height} picture, which has been deleted.`)
      : shot.outcome === 'not-tried'
        ? skipped('test shot', shot.reason)
        : light === null
          ? fail(
              'test shot',
              'fswebcam gets no picture either, so the fault is in the camera or the access to it.',
              replace,
            )
          : warn('test shot', 'fswebcam gets no picture, but the agent does.', 'Exams need nothing mended.');

  if (camera.working) return [shotCheck, ok('camera', "The agent's capture gives pictures.")];
  if (light !== null) return [shotCheck, fail('camera', problem, 'Uncover the lens, and light the seat.')];
  if (shot.outcome !== 'taken') {
    return [
      shotCheck,
      fail('camera', problem, 'Check "input" in the config, the cable, and that this user is in the group "video".'),
    ];
  }
  const fix = 'Install ffmpeg and the packages in bundle.json again, or in a checkout run "npm run build:camera".';
  return [shotCheck, fail('camera', `The camera works, so the fault is in the capture stack: ${problem}`, fix)];
}
