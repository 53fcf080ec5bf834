import sharp from 'sharp';
import { JPEG_QUALITY } from './easel.ts';
import { type HiddenFrame, type HiddenJpeg, withoutRgba } from './hidden-frame.ts';

/** Two a second, with the status and all framing, stay under 100 kbit/s. A quiet scene fits as it is. */
export const FEED_FRAME_BYTES = 5000;
/** A small frame is about 2 kB at this quality. */
const SMALL_QUALITY = 60;
/** The most crowded scene that can be drawn fits above this. */
const LOWEST_QUALITY = 10;

/** An avatar's bytes grow about as the quality to the power 0.6, so this mostly fits at the first try. */
function qualityToFit(quality: number, { length }: Buffer): number {
  return Math.max(LOWEST_QUALITY, Math.floor(quality * (FEED_FRAME_BYTES / length) ** 1.6) - 1);
}

/** A frame as the hub gets it: at full size or half, and within its bytes however busy the scene. */
export async function feedFrameOf(frame: HiddenFrame, small: boolean): Promise<HiddenJpeg> {
  const { width, height, rgba } = frame;
  const size = small ? { width: width / 2, height: height / 2 } : { width, height };
  const compress = (quality: number): Promise<Buffer> =>
    sharp(rgba, { raw: { width, height, channels: 4 } })
      .removeAlpha()
      .resize(size)
      .jpeg({ quality })
      .toBuffer();
  let quality = small ? SMALL_QUALITY : JPEG_QUALITY;
  let jpeg = small ? await compress(quality) : frame.jpeg;
  while (jpeg.length > FEED_FRAME_BYTES && quality > LOWEST_QUALITY) {
    quality = qualityToFit(quality, jpeg);
    jpeg = await compress(quality);
  }
  return { ...withoutRgba(frame), ...size, jpeg };
}
