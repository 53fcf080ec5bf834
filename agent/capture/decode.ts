import type { RawFrame } from '../../vision/frame.ts';
import { type Exit, type Ffmpeg, startFfmpeg } from './ffmpeg.ts';
import { type FrameSource, LONG_SIDE_PIXELS, sourceOf } from './frames.ts';
import { splitPpm } from './ppm.ts';

function fitWithin(longSide: number): string {
  const shrink = `min(1,${longSide}/max(iw*sar,ih))`;
  return `scale=w='max(1,round(iw*sar*${shrink}))':h='max(1,round(ih*${shrink}))':flags=bilinear`;
}

export interface Decoding {
  /** ffmpeg's options for the input, ending in `-i` and its address. */
  readonly input: readonly string[];
  readonly fps: number;
  /** Each keeps frames of its own, and a seat's other cores belong to the exam, so the default is one. */
  readonly threads?: number;
  readonly longSide?: number;
  readonly expectedFrames?: number;
  /** Called when ffmpeg ends by itself. Throws if that end is a fault. */
  readonly checkEnd: (exit: Exit, frames: number) => void;
}

/** Frames of anything that ffmpeg reads, with `t` from its start. ffmpeg starts on the first read. */
export function decode(decoding: Decoding): FrameSource {
  const { input, fps, threads = 1, longSide = LONG_SIDE_PIXELS, expectedFrames, checkEnd } = decoding;
  let ffmpeg: Ffmpeg | undefined;
  async function* frames(): AsyncGenerator<RawFrame> {
    // Thinning comes first so that only kept frames are scaled. `round=up` keeps the frame on show at each instant.
    const filters = `fps=${fps}:round=up:eof_action=pass,${fitWithin(longSide)}`;
    ffmpeg = startFfmpeg('ffmpeg', [
      ...['-nostdin', '-filter_threads', '1', '-threads', `${threads}`, ...input],
      ...['-map', '0:V:0', '-vf', filters, '-pix_fmt', 'rgb24'],
      ...['-threads', '1', '-c:v', 'ppm', '-f', 'image2pipe', '-flush_packets', '1', 'pipe:1'],
    ]);
    let count = 0;
    for await (const picture of splitPpm(ffmpeg.stdout)) yield { kind: 'raw', t: count++ / fps, ...picture };
    checkEnd(await ffmpeg.exit, count);
  }
  return sourceOf(frames(), { expectedFrames, release: async () => ffmpeg?.kill() });
}
