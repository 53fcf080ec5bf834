import type { HiddenFrame } from '../hiding/hidden-frame.ts';

/** The paper's hash size: 12 rows of 12 comparisons. */
const SIZE = 12;
const DHASH_BITS = SIZE * SIZE;
/** Every fourth pixel each way leaves 30 samples a cell in a hidden frame. */
const STEP = 4;
/** Hidden frames are mostly flat, where a strict comparison would flip on noise. Grey levels. */
const FLAT_LEVELS = 2;

/** One entry a bit. */
export type DHash = Uint8Array;

type Pixels = Pick<HiddenFrame, 'rgba' | 'width' | 'height'>;

/** Frames that look the same share their pixels, and so their hash. */
const known = new WeakMap<Uint8Array, DHash>();

/** The difference hash: for each cell of a 13×12 grey grid, whether its right neighbour is brighter. */
export function dHash(frame: Pixels): DHash {
  const hash = known.get(frame.rgba) ?? measure(frame);
  known.set(frame.rgba, hash);
  return hash;
}

function measure({ rgba, width, height }: Pixels): DHash {
  const sums = new Float32Array((SIZE + 1) * SIZE);
  const counts = new Uint16Array(sums.length);
  for (let y = STEP / 2; y < height; y += STEP) {
    const firstCell = Math.floor((y * SIZE) / height) * (SIZE + 1);
    for (let x = STEP / 2; x < width; x += STEP) {
      const at = 4 * (y * width + x);
      const cell = firstCell + Math.floor((x * (SIZE + 1)) / width);
      sums[cell] += (rgba[at] + 2 * rgba[at + 1] + rgba[at + 2]) / 4;
      counts[cell]++;
    }
  }
  const bits = new Uint8Array(DHASH_BITS);
  for (let bit = 0; bit < DHASH_BITS; bit++) {
    const cell = bit + Math.floor(bit / SIZE);
    bits[bit] = sums[cell + 1] / counts[cell + 1] > sums[cell] / counts[cell] + FLAT_LEVELS ? 1 : 0;
  }
  return bits;
}

export function hashDistance(a: DHash, b: ArrayLike<number>): number {
  return a.reduce((differing, value, bit) => differing + (value ^ b[bit]), 0);
}

/** The hash that is nearest to all of them. */
export function typicalHash(hashes: readonly DHash[]): DHash {
  return hashes[0].map((_, bit) => (2 * hashes.filter((hash) => hash[bit]).length > hashes.length ? 1 : 0));
}
