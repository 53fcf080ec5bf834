import sharp from 'sharp';
import { drawCandidate, type Look } from './draw.ts';

/** A JPEG of a drawn candidate, such as a roster would hold. */
export function drawPhoto(look: Look): Promise<Buffer> {
  const { width, height, rgb } = drawCandidate(look);
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .jpeg()
    .toBuffer();
}
