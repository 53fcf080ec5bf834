import sharp from 'sharp';
import type { Picture, RawFrame } from '../../vision/frame.ts';
import { cutOut, encodeCrop } from '../../vision/identity/crop.ts';
import { faceQuality } from '../../vision/identity/quality.ts';
import type { Observation } from '../../vision/observation.ts';
import { LONG_SIDE_PIXELS } from '../capture/frames.ts';
import { type FrameReport, PLAIN_FPS } from './messages.ts';

/** Seconds until the next look for a crop, after a good frame and after a poor one. */
const CROP_SECONDS = { good: 1, poor: 0.3 };

// Every picture is new, so libvips's cache would only hold camera pixels, and memory, for longer.
sharp.cache(false);
// With MALLOC_ARENA_MAX set it would split each picture over all cores, which costs more than it saves.
sharp.concurrency(1);

export function plainJpegOf({ width, height, rgb }: Picture, longSide = LONG_SIDE_PIXELS): Promise<Buffer> {
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .resize(longSide, longSide, { fit: 'inside', withoutEnlargement: true, kernel: 'linear' })
    .jpeg({ optimiseCoding: false })
    .toBuffer();
}

/** Picks and compresses what the agent keeps unhidden of a watched seat: frames for sealed clips, and face crops. */
export class CameraPixels {
  #slot: number | undefined;
  #nextCropAt: number;

  constructor(crops: boolean) {
    this.#nextCropAt = crops ? 0 : Number.POSITIVE_INFINITY;
  }

  /** `compressed` is the frame's plain JPEG, where the caller has made it already. */
  async of(
    frame: RawFrame,
    { face, fault }: Observation,
    compressed?: Buffer,
  ): Promise<Pick<FrameReport, 'plain' | 'crop' | 'faceFound'>> {
    const { t } = frame;
    const slot = Math.floor(t * PLAIN_FPS);
    const plain = slot === this.#slot ? undefined : { t, plainJpeg: compressed ?? (await plainJpegOf(frame)) };
    this.#slot = slot;
    if (!face || fault) return { plain, faceFound: false };
    if (t < this.#nextCropAt) return { plain, faceFound: true };
    const good = faceQuality(frame, face).problem === null;
    this.#nextCropAt = t + (good ? CROP_SECONDS.good : CROP_SECONDS.poor);
    return { plain, faceFound: true, crop: good ? await encodeCrop(cutOut(frame, face)) : undefined };
  }
}
