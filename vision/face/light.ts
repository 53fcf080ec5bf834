import type { Picture } from '../frame.ts';
import { type Box, clamp, type Region } from '../geometry.ts';
import { quantile } from '../statistics.ts';

/** The models do best on a face that spans at least this many grey levels. */
const WANTED_SPAN_LEVELS = 140;
/** Beyond this there is only noise to amplify. */
const MAX_GAIN = 12;
/** A smaller gain changes nothing that is worth a copy. */
const MIN_GAIN = 1.15;
/** How much of the darkest tone is taken for haze, and removed. */
const HAZE_SHARE = 0.7;
const SAMPLES_A_SIDE = 12;

function tonesIn({ width, height, rgb }: Picture, box: Box): number[] {
  return Array.from({ length: SAMPLES_A_SIDE ** 2 }, (_, sample) => {
    const x = box.x + box.width * (((sample % SAMPLES_A_SIDE) + 0.5) / SAMPLES_A_SIDE - 0.5);
    const y = box.y + box.height * ((Math.floor(sample / SAMPLES_A_SIDE) + 0.5) / SAMPLES_A_SIDE - 0.5);
    const at = 3 * (Math.floor(clamp(y, 0, height - 1)) * width + Math.floor(clamp(x, 0, width - 1)));
    return (rgb[at] + 2 * rgb[at + 1] + rgb[at + 2]) / 4;
  });
}

/** Exposes for the face, as a camera should have: a dim room, a bright window or dark skin must not cost accuracy. */
export class Relighter {
  private pixels = new Uint8Array();

  /**
   * The picture with the tones inside `metered` stretched, or the same picture where they need none. A relit picture
   * holds only the part around `needed`, and only until the next call.
   */
  relight(picture: Picture, metered: Box, needed: Region): Picture {
    const tones = tonesIn(picture, metered);
    const haze = HAZE_SHARE * quantile(tones, 0.02);
    const gain = Math.min(MAX_GAIN, WANTED_SPAN_LEVELS / (quantile(tones, 0.94) - haze));
    if (gain < MIN_GAIN) return picture;
    const black = haze * Math.min(1, gain - 1);
    const table = new Uint8ClampedArray(256);
    for (let level = 0; level < 256; level++) table[level] = (level - black) * gain;

    const { width, height, rgb } = picture;
    if (this.pixels.length !== rgb.length) this.pixels = new Uint8Array(rgb.length);
    const { pixels } = this;
    const turn = Math.abs(Math.cos(needed.angle)) + Math.abs(Math.sin(needed.angle));
    const reach = (turn * Math.max(needed.width, needed.height)) / 2 + 2;
    const left = Math.max(0, Math.floor(needed.x - reach));
    const right = Math.min(width, Math.ceil(needed.x + reach));
    const bottom = Math.min(height, needed.y + reach);
    for (let y = Math.max(0, Math.floor(needed.y - reach)); y < bottom; y++) {
      for (let at = 3 * (y * width + left), end = 3 * (y * width + right); at < end; at++) pixels[at] = table[rgb[at]];
    }
    return { width, height, rgb: pixels };
  }
}
