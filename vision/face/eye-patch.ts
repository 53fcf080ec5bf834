import type { Preprocessing } from '../../models/manifest.ts';
import type { Picture } from '../frame.ts';
import type { Point } from '../geometry.ts';
import { sampleRegion } from '../tensor.ts';

/** A square from the brow to the cheek, level with the head and the same size on every face. */
export const PATCH_CM = 3.5;
/** Its middle lies this far above the eye's corners, because the brow and upper lid follow vertical gaze. */
export const PATCH_RAISE_CM = 0.3;
const SIDE = 32;
const CM_A_CELL = PATCH_CM / SIDE;
const SAMPLING: Preprocessing = {
  width: SIDE,
  height: SIDE,
  order: 'rgb',
  mean: [0, 0, 0],
  deviation: [1, 1, 1],
  border: 'edge',
};

/** An iris's radius; darkness further out is lashes or spectacle frames. */
const IRIS_RADIUS_CM = 0.6;
const CENTRING_STEPS = 2;

/** One eye's pixels, upright. Places in it are centimetres right of and below its middle. */
export class EyePatch {
  private readonly planes = new Float32Array(3 * SIDE * SIDE);

  constructor(picture: Picture, middle: Point, pixelsPerCm: number, angle: number) {
    const side = PATCH_CM * pixelsPerCm;
    sampleRegion(picture, { ...middle, width: side, height: side, angle }, SAMPLING, this.planes);
  }

  /**
   * The middle of the dark spot near `guess`: a second opinion on the iris, with errors unlike the mesh's. It reads
   * the red plane, in which skin is brightest and reflections from coated lenses are faintest.
   */
  darkestNear(guess: Point): Point {
    const cells: { x: number; y: number; red: number }[] = [];
    for (let cell = 0; cell < SIDE * SIDE; cell++) {
      const x = ((cell % SIDE) + 0.5 - SIDE / 2) * CM_A_CELL;
      const y = (Math.floor(cell / SIDE) + 0.5 - SIDE / 2) * CM_A_CELL;
      if (Math.abs(x - guess.x) < 1.2 && Math.abs(y - guess.y) < 0.8) cells.push({ x, y, red: this.planes[cell] });
    }
    const skin = Float32Array.from(cells, ({ red }) => red).sort()[Math.floor(0.6 * cells.length)];
    let middle = guess;
    for (let step = 0; step < CENTRING_STEPS; step++) {
      let [total, across, down] = [0, 0, 0];
      for (const { x, y, red } of cells) {
        if (red >= skin) continue;
        const weight =
          (skin - red) * Math.exp(-((x - middle.x) ** 2 + 1.5 * (y - middle.y) ** 2) / (2 * IRIS_RADIUS_CM ** 2));
        total += weight;
        across += weight * x;
        down += weight * y;
      }
      if (total > 0) middle = { x: across / total, y: down / total };
    }
    return middle;
  }

  /** The patch in grey at half size, with its brightness and contrast taken out: a vector of length 1. */
  appearance(): Float32Array {
    const grey = new Float32Array((SIDE / 2) ** 2);
    let total = 0;
    for (let cell = 0; cell < SIDE * SIDE; cell++) {
      const level = this.planes[cell] + 2 * this.planes[SIDE * SIDE + cell] + this.planes[2 * SIDE * SIDE + cell];
      grey[Math.floor(cell / (2 * SIDE)) * (SIDE / 2) + ((cell % SIDE) >> 1)] += level;
      total += level;
    }
    const average = total / grey.length;
    const length = Math.sqrt(grey.reduce((sum, level) => sum + (level - average) ** 2, 1));
    return grey.map((level) => (level - average) / length);
  }
}
