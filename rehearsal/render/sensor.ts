import type { Picture } from '../../vision/frame.ts';
import { chance } from '../chance.ts';
import { HEIGHT, WIDTH } from './space.ts';

const WORDS = (WIDTH * HEIGHT * 3) / 4;
/** Noise is read from one table at this many offsets: a prime, so that evenly spaced seeds visit them all. */
const OFFSETS = 65_521;
const EACH_BYTE = 0x01010101;

/** Turns drawn pixels into what a camera gives: packed RGB with about 1.6 levels of noise. */
export class Sensor {
  readonly #noise = new Int32Array(WORDS + OFFSETS).map((_, index) => {
    const bits = chance(index) * 2 ** 32;
    return (bits & (3 * EACH_BYTE)) + ((bits >> 2) & (3 * EACH_BYTE));
  });

  /** Each of `stopsDown` halves the light. */
  expose(pixels: Int32Array, seed: number, stopsDown: number): Picture {
    const words = new Int32Array(WORDS);
    const noise = this.#noise.subarray(Math.abs(Math.round(seed)) % OFFSETS);
    const kept = Math.imul(255 >> stopsDown, EACH_BYTE);
    for (let from = 0, to = 0; to < WORDS; from += 4, to += 3) {
      const second = pixels[from + 1];
      const third = pixels[from + 2];
      words[to] = noisy((((pixels[from] & 0xffffff) | (second << 24)) >> stopsDown) & kept, noise[to]);
      words[to + 1] = noisy(((((second >> 8) & 0xffff) | (third << 16)) >> stopsDown) & kept, noise[to + 1]);
      words[to + 2] = noisy(((((third >> 16) & 0xff) | (pixels[from + 3] << 8)) >> stopsDown) & kept, noise[to + 2]);
    }
    return { width: WIDTH, height: HEIGHT, rgb: new Uint8Array(words.buffer) };
  }
}

/** Dims four bytes by a 32nd, which leaves room to add the noise to all at once with no carry between them. */
function noisy(word: number, noise: number): number {
  return (word - ((word >> 5) & (7 * EACH_BYTE)) + noise) | 0;
}
