import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readImage } from '../../../agent/capture/image.ts';
import { chance } from '../../../rehearsal/chance.ts';
import { dataPath } from '../../support/data.ts';

export const readFrame = async (path: string) => ({ ...(await readImage(path)), kind: 'raw' as const, t: 0 });

/** Every Pointing'04 image with the angles that its authors labelled it with. */
export function pointingImages() {
  const root = dataPath('pointing04');
  return readdirSync(root, { recursive: true }).flatMap((file) => {
    const [, person, series, tilt, pan] = /person(\d\d)(\d)\d\d([+-]\d+)([+-]\d+)\.jpg$/.exec(file) ?? [];
    return person
      ? [{ path: join(root, file), person, series: Number(series), tilt: Number(tilt), pan: Number(pan) }]
      : [];
  });
}

const NOISE_LEVELS = 3;
const noise = Int8Array.from({ length: 65_537 }, (_, at) => Math.round(NOISE_LEVELS * (2 * chance(at) - 1)));

/** The picture moved by up to a pixel each way, with sensor noise. */
export function jittered({ width, height, rgb }, seed: number) {
  const step = (axis) => Math.floor(3 * chance(seed, axis)) - 1;
  const shift = 3 * (step(0) * width + step(1));
  const pixels = new Uint8ClampedArray(rgb.length);
  let grain = Math.floor(chance(seed, 2) * noise.length);
  for (let at = Math.max(0, -shift), end = rgb.length - Math.max(0, shift); at < end; at++) {
    pixels[at] = rgb[at + shift] + noise[grain];
    if (++grain === noise.length) grain = 0;
  }
  return { width, height, rgb: new Uint8Array(pixels.buffer) };
}
