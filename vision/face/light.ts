import type { Picture } from '../frame.ts';
import { type Box, clamp } from '../geometry.ts';
import { quantile } from '../statistics.ts';
import type { LitPicture } from '../tensor.ts';

/** The models do best on a face that spans at least this many grey levels. */
const WANTED_SPAN_LEVELS = 140;
/** Beyond this there is only noise to amplify. */
const MAX_GAIN = 12;
/** A smaller gain changes nothing. */
const MIN_GAIN = 1.15;
/** How much of the darkest tone is taken for haze, and removed. */
const HAZE_SHARE = 0.7;
const SAMPLES_A_SIDE = 12;

function tonesIn({ width, height, rgb }: Picture, box: Box): number[] {
  const tones: number[] = [];
  for (let sample = 0; sample < SAMPLES_A_SIDE ** 2; sample++) {
    const x = box.x + box.width * (((sample % SAMPLES_A_SIDE) + 0.5) / SAMPLES_A_SIDE - 0.5);
    const y = box.y + box.height * ((Math.floor(sample / SAMPLES_A_SIDE) + 0.5) / SAMPLES_A_SIDE - 0.5);
    const at = 3 * (Math.floor(clamp(y, 0, height - 1)) * width + Math.floor(clamp(x, 0, width - 1)));
    tones.push((rgb[at] + 2 * rgb[at + 1] + rgb[at + 2]) / 4);
  }
  return tones;
}

/**
 * Exposes for the face, as a camera should have: a dim room, a bright window or dark skin must not cost accuracy.
 * Gives the picture with the tones inside `metered` stretched, or the same picture where they need none.
 */
export function relight(picture: Picture, metered: Box): LitPicture {
  const tones = tonesIn(picture, metered);
  const haze = HAZE_SHARE * quantile(tones, 0.02);
  const gain = Math.min(MAX_GAIN, WANTED_SPAN_LEVELS / (quantile(tones, 0.94) - haze));
  if (gain < MIN_GAIN) return picture;
  const { width, height, rgb } = picture;
  return { width, height, rgb, exposure: { black: haze * Math.min(1, gain - 1), gain } };
}
