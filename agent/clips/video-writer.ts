import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Sealed, seal } from '../../protocol/sealing.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { type Ffmpeg, startFfmpeg } from '../capture/ffmpeg.ts';
import { quoted } from '../capture/file-problem.ts';
import type { PlainJpeg } from '../worker/messages.ts';

type Frames<Frame> = AsyncIterable<Frame> | Iterable<Frame>;
type HiddenFrames = Frames<HiddenJpeg>;
type Jpegs = Frames<{ readonly t: number; readonly jpeg: Uint8Array }>;

/** A player seeks by decoding from the last key frame, so this bounds the wait after a click. */
const KEY_FRAME_SECONDS = 5;
/** A pipe cannot be rewound to write an index, so the video goes in fragments that each carry their own. */
const INTO_PIPE = ['-movflags', 'frag_keyframe+delay_moov+default_base_moof', '-f', 'mp4', 'pipe:1'];
/** H.264 needs even sides, which a camera's picture may not have. */
const EVEN_SIDES = 'scale=trunc(iw/2)*2:trunc(ih/2)*2:out_range=tv';

function startEncoder(fps: number, output: readonly string[]): Ffmpeg {
  return startFfmpeg('ffmpeg', [
    ...['-f', 'image2pipe', '-c:v', 'mjpeg', '-framerate', `${fps}`, '-probesize', '32', '-threads', '1'],
    ...['-i', 'pipe:0', '-filter_threads', '1', '-vf', EVEN_SIDES, '-pix_fmt', 'yuv420p'],
    ...['-color_range', 'tv', '-colorspace', 'smpte170m', '-color_primaries', 'bt709', '-color_trc', 'iec61966-2-1'],
    ...['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '26', '-threads', '1'],
    ...['-g', `${Math.ceil(KEY_FRAME_SECONDS * fps)}`],
    // Neither the container nor the stream (x264 signs it in an SEI unit) may say what made it, or when.
    ...['-map_metadata', '-1', '-metadata:s:v', 'encoder=H.264', '-fflags', '+bitexact', '-flags:v', '+bitexact'],
    ...['-bsf:v', 'filter_units=remove_types=6', ...output],
  ]);
}

/** Null when all went well, and otherwise ffmpeg's last word. */
async function runEncoder(ffmpeg: Ffmpeg, frames: Jpegs, fps: number): Promise<string | null> {
  try {
    await feed(ffmpeg, frames, fps);
    const { ok, log } = await ffmpeg.exit;
    return ok ? null : (log.trim().split('\n').at(-1) ?? '');
  } catch (error) {
    await ffmpeg.kill();
    throw error;
  }
}

/**
 * Streams hidden frames into an H.264 MP4 that browsers play. The video starts at the first frame and keeps true
 * time: a frame stays on show over any gap after it. On any failure no file is left.
 */
export async function writeVideo(path: string, frames: HiddenFrames, fps: number): Promise<void> {
  const ffmpeg = startEncoder(fps, ['-movflags', '+faststart', '-f', 'mp4', '-y', `file:${resolve(path)}`]);
  try {
    const cause = await runEncoder(ffmpeg, frames, fps);
    if (cause === null) return;
    throw new UserError(`ffmpeg could not write ${quoted(path)} (${cause}). Check the folder and its free space.`);
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

async function encodeInMemory(frames: Jpegs, fps: number, options: readonly string[] = []): Promise<Buffer> {
  const ffmpeg = startEncoder(fps, [...options, ...INTO_PIPE]);
  const [cause, mp4] = await Promise.all([runEncoder(ffmpeg, frames, fps), buffer(ffmpeg.stdout)]);
  if (cause !== null) throw new Error(`ffmpeg failed (${cause})`);
  return mp4;
}

/** The bytes of such a video. They touch no disk, since `mask` and `blur` show real eyes. */
export function encodeVideo(frames: HiddenFrames, fps: number): Promise<Buffer> {
  return encodeInMemory(frames, fps);
}

/** The only way out for plain frames: through pipes, into bytes that this seat cannot open. */
export async function sealVideo(clipKey: string, frames: readonly PlainJpeg[], fps: number): Promise<Sealed> {
  const jpegs = frames.map(({ t, plainJpeg }) => ({ t, jpeg: plainJpeg }));
  // Without a look-ahead the encoder holds few of these larger frames at once. The preset saves a third of its time.
  return seal(clipKey, await encodeInMemory(jpegs, fps, ['-preset', 'superfast', '-tune', 'zerolatency']));
}

async function feed({ stdin }: Ffmpeg, frames: Jpegs, fps: number): Promise<void> {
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
