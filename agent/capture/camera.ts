import { access, constants } from 'node:fs/promises';
import { UserError } from '../../protocol/user-error.ts';
import { locateCamera, whilePlugged } from './camera-identity.ts';
import { decode } from './decode.ts';
import { quoted } from './file-problem.ts';
import { type CaptureSize, type FrameSource, WATCHING_SIZE } from './frames.ts';
import { followLive } from './live.ts';
import { captureWithOpenCv, hasOpenCv } from './opencv.ts';

const REMEDIES = {
  missing: 'was not found. Plug it in, or name another device.',
  forbidden: 'is closed to this user. Add the user to the "video" group and sign in again.',
  busy: 'is busy. Close the other program that is using it.',
  unusable: 'is busy or is not a camera. Close any other program that is using it, or name another device.',
  stopped: 'stopped giving pictures. Check its cable.',
} as const;

function cameraError(device: string, problem: keyof typeof REMEDIES): UserError {
  return new UserError(`Camera ${quoted(device)} ${REMEDIES[problem]}`);
}

/** `device` is a number, or on Linux a path such as /dev/video0 or one under /dev/v4l/by-id. */
export async function openCamera(
  device: string,
  fps: number,
  size?: CaptureSize,
  identity?: string,
): Promise<FrameSource> {
  const onMac = process.platform === 'darwin';
  const path = onMac ? device : locateCamera(device, identity);
  if (!onMac) {
    await access(path, constants.R_OK | constants.W_OK).catch(({ code }: NodeJS.ErrnoException) => {
      throw cameraError(path, code === 'EACCES' ? 'forbidden' : 'missing');
    });
  }
  const driver = onMac ? ['-f', 'avfoundation', '-framerate', '30'] : ['-f', 'v4l2', '-framerate', `${fps}`];
  const camera = hasOpenCv() ? openCvCamera(path, fps, 'v4l2', size) : ffmpegCamera(path, fps, driver, size);
  return whilePlugged(await followLive(camera, fps, `Camera ${quoted(path)}`), path);
}

export function openCvCamera(
  device: string,
  fps: number,
  backend: 'v4l2' | 'ffmpeg' = 'v4l2',
  size: CaptureSize = WATCHING_SIZE,
): FrameSource {
  // OpenCV does not say why a device would not open.
  return captureWithOpenCv(device, fps, backend, size, (frames) =>
    cameraError(device, frames > 0 ? 'stopped' : 'unusable'),
  );
}

export function ffmpegCamera(
  device: string,
  fps: number,
  driver: readonly string[],
  { width, height }: CaptureSize = WATCHING_SIZE,
): FrameSource {
  return decode({
    input: [...driver, '-video_size', `${width}x${height}`, '-i', device],
    longSide: width,
    fps,
    checkEnd({ log }, frames) {
      if (frames > 0) throw cameraError(device, 'stopped');
      throw cameraError(device, log.includes('Device or resource busy') ? 'busy' : 'unusable');
    },
  });
}
