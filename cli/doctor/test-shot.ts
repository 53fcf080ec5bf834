import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { FSWEBCAM, locate } from '../../provisioning/setup/system.ts';

/** The part of node-webcam that is used. It has no types. */
interface NodeWebcam {
  list(done: (devices: string[]) => void): void;
  create(options: object): { bin: string; capture(file: string, done: (error: Error | null) => void): void };
}

const webcams: NodeWebcam = createRequire(import.meta.url)('node-webcam');

/** node-webcam pastes its arguments into a shell command, so only these characters may reach it. */
const SAFE_PATH = /^(\/[\w.-]+)+$/;
const PATIENCE_SECONDS = 15;
/** The first frames come before the exposure has settled. */
const SHOT = { width: 640, height: 480, skip: 10, quality: 85, output: 'jpeg', saveShots: false };

export type TestShot =
  | { readonly outcome: 'taken'; readonly width: number; readonly height: number }
  | { readonly outcome: 'failed' }
  | { readonly outcome: 'not-tried'; readonly reason: string };

export function listCameras(): Promise<string[]> {
  return new Promise((resolve) => webcams.list(resolve));
}

/** One picture through fswebcam, which shares no code with the agent's capture. Only its size is kept. */
export async function takeTestShot(path: string): Promise<TestShot> {
  if (!locate(FSWEBCAM.sign)) return { outcome: 'not-tried', reason: 'fswebcam is not installed.' };
  // A stable name may hold any character, and leads to a plain /dev/videoN.
  const device = await realpath(path).catch(() => null);
  if (device === null) return { outcome: 'failed' };
  // In memory where there is such a place, so that the picture touches no disk.
  const folder = await mkdtemp(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'invigil-shot-'));
  const file = join(folder, 'shot.jpg');
  // Ctrl-C must not skip the deletion. It ends fswebcam, and so this.
  const carryOn = (): void => {};
  process.on('SIGINT', carryOn).on('SIGTERM', carryOn);
  try {
    if (![device, file].every((argument) => SAFE_PATH.test(argument))) {
      return { outcome: 'not-tried', reason: "The device's path has characters that are not safe to pass on." };
    }
    const webcam = webcams.create({ ...SHOT, device });
    webcam.bin = `timeout --signal=KILL ${PATIENCE_SECONDS} ${webcam.bin}`;
    // fswebcam ends with status 0 even when it fails, so only the file tells.
    await new Promise((done) => webcam.capture(file, done));
    const picture = await sharp(file)
      .metadata()
      .catch(() => null);
    return picture ? { outcome: 'taken', width: picture.width, height: picture.height } : { outcome: 'failed' };
  } finally {
    await rm(folder, { recursive: true, force: true });
    process.off('SIGINT', carryOn).off('SIGTERM', carryOn);
  }
}
