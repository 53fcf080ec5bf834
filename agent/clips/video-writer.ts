import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { type Ffmpeg, startFfmpeg } from '../capture/ffmpeg.ts';
import { quoted } from '../capture/file-problem.ts';

type HiddenFrames = AsyncIterable<HiddenJpeg> | Iterable<HiddenJpeg>;

/** A player seeks by decoding from the last key frame, so this bounds the wait after a click. */
const KEY_FRAME_SECONDS = 5;

/**
 * Streams hidden frames into an H.264 MP4 that browsers play. The video starts at the first frame and keeps true
 * time: a frame stays on show over any gap after it. On any failure no file is left.
 */
export async function writeVideo(path: string, frames: HiddenFrames, fps: number): Promise<void> {
  const ffmpeg = startFfmpeg('ffmpeg', [
    ...['-f', 'image2pipe', '-c:v', 'mjpeg', '-framerate', `${fps}`, '-probesize', '32', '-threads', '1'],
    ...['-i', 'pipe:0', '-filter_threads', '1', '-vf', 'scale=out_range=tv', '-pix_fmt', 'yuv420p'],
    ...['-color_range', 'tv', '-colorspace', 'smpte170m', '-color_primaries', 'bt709', '-color_trc', 'iec61966-2-1'],
    ...['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '26', '-threads', '1'],
    ...['-g', `${Math.ceil(KEY_FRAME_SECONDS * fps)}`],
    // Neither the container nor the stream (x264 signs it in an SEI unit) may say what made it, or when.
    ...['-map_metadata', '-1', '-metadata:s:v', 'encoder=H.264', '-fflags', '+bitexact', '-flags:v', '+bitexact'],
    ...['-bsf:v', 'filter_units=remove_types=6', '-movflags', '+faststart', '-f', 'mp4', '-y', `file:${resolve(path)}`],
  ]);
  try {
    await feed(ffmpeg, frames, fps);
    const { ok, log } = await ffmpeg.exit;
    if (!ok) {
      const cause = log.trim().split('\n').at(-1);
      throw new UserError(`ffmpeg could not write ${quoted(path)} (${cause}). Check the folder and its free space.`);
    }
  } catch (error) {
    await ffmpeg.kill();
    await rm(path, { force: true });
    throw error;
  }
}

/** The bytes of such a video. It passes through a file because its index is moved to the front afterwards. */
export async function encodeVideo(frames: HiddenFrames, fps: number): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'invigil-clip-'));
  try {
    const path = join(folder, 'hidden.mp4');
    await writeVideo(path, frames, fps);
    return await readFile(path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function feed({ stdin }: Ffmpeg, frames: HiddenFrames, fps: number): Promise<void> {
  let start: number | undefined;
  let shown: Uint8Array | undefined;
  let written = 0;
  for await (const { t, jpeg } of frames) {
    start ??= t;
    for (const tick = Math.round((t - start) * fps); written <= tick; written++) {
      const image = written < tick ? shown : jpeg;
      const failed = await new Promise((done) => stdin.write(image, done));
      if (failed) return;
    }
    shown = jpeg;
  }
  if (written === 0) throw new Error('A video needs at least one frame');
  stdin.end();
}
