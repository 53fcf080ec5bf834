import type { Picture } from '../../vision/frame.ts';
import { chance } from '../chance.ts';
import { HEIGHT, WIDTH } from './space.ts';

const WORDS = (WIDTH * HEIGHT * 3) / 4;
/** Noise is read from one table at this many offsets: a prime, so that evenly spaced seeds visit them all. */
const OFFSETS = 65_521;
const EACH_BYTE = 0x01010101;

/** Turns drawn pixels into what a camera gives: packed RGB with up to three levels of noise. */
export class Sensor {
  readonly #noise = new Int32Array(WORDS + OFFSETS).map((_, index) => (chance(index) * 2 ** 32) & (3 * EACH_BYTE));

  expose(pixels: Int32Array, seed: number): Picture {
    const rgb = new Uint8Array(Buffer.allocUnsafeSlow(4 * WORDS).buffer);
    pack(pixels, this.#noise.subarray(Math.abs(Math.round(seed)) % OFFSETS), new Int32Array(rgb.buffer));
    return { width: WIDTH, height: HEIGHT, rgb };
  }
}

/** Writes every four pixels as three words. */
function pack(pixels: Int32Array, noise: Int32Array, words: Int32Array): void {
  // Dropping each byte's lowest bits makes room for the noise, so that four bytes take it at once.
  const kept = 0xfcfcfcfc | 0;
  for (let from = 0, to = 0, end = words.length; to < end; from += 4, to += 3) {
    const second = pixels[from + 1];
    const third = pixels[from + 2];
    words[to] = (((pixels[from] & 0xffffff) | (second << 24)) & kept) | noise[to];
    words[to + 1] = ((((second >> 8) & 0xffff) | (third << 16)) & kept) | noise[to + 1];
    words[to + 2] = ((((third >> 16) & 0xff) | (pixels[from + 3] << 8)) & kept) | noise[to + 2];
  }
}
