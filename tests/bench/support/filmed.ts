import sharp from 'sharp';
import { openSource } from '../../../agent/capture/frame-source.ts';
import { FPS } from './play.ts';

export const SIZE = { width: 640, height: 480 };

/** The RGB pixels of `count` frames of a video, cropped and scaled to a seat's size. */
export async function filmed(path, count, fromSeconds = 0) {
  const frames = [];
  for await (const { width, height, rgb, t } of await openSource({ kind: 'video', path }, { fps: FPS })) {
    if (t < fromSeconds) continue;
    const raw = { width, height, channels: 3 } as const;
    frames.push(await sharp(rgb, { raw }).resize(SIZE).raw().toBuffer());
    if (frames.length === count) break;
  }
  return frames;
}
