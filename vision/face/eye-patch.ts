import type { Preprocessing } from '../../models/manifest.ts';
import type { Picture } from '../frame.ts';
import type { Point } from '../geometry.ts';
import { dot } from '../statistics.ts';
import { sampleRegion } from '../tensor.ts';

/** A square from the brow to the cheek, level with the head and the same size on every face. */
const PATCH_CM = 3.5;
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
/** How far from the mesh's iris the dark spot is looked for. */
const SEARCH_CM = { across: 1.2, down: 0.8 };

const CELLS = Array.from({ length: SIDE }, (_, cell) => cell);
const placeOf = (cell: number): number => (cell + 0.5 - SIDE / 2) * CM_A_CELL;
const cellsNear = (place: number, reach: number): number[] =>
  CELLS.filter((cell) => Math.abs(placeOf(cell) - place) < reach);
const nearness = (squaredCm: number): number => Math.exp(-squaredCm / (2 * IRIS_RADIUS_CM ** 2));

const counts = new Uint16Array(4 * 256);

/** Levels are whole quarters, so counting them is much faster than sorting. */
function levelAtRank(levels: Float32Array, rank: number): number {
  counts.fill(0);
  for (let at = 0; at < levels.length; at++) counts[Math.round(4 * levels[at])]++;
  let quarter = 0;
  for (let below = counts[0]; below <= rank && quarter < counts.length - 1; ) below += counts[++quarter];
  return quarter / 4;
}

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
    const columns = cellsNear(guess.x, SEARCH_CM.across);
    const rows = cellsNear(guess.y, SEARCH_CM.down);
    const reds = new Float32Array(rows.length * columns.length);
    let next = 0;
    for (const row of rows) for (const column of columns) reds[next++] = this.planes[row * SIDE + column];
    const skin = levelAtRank(reds, Math.floor(0.6 * reds.length));
    let middle = guess;
    for (let step = 0; step < CENTRING_STEPS; step++) {
      const { x, y } = middle;
      const columnWeights = columns.map((column) => nearness((placeOf(column) - x) ** 2));
      let [total, across, down] = [0, 0, 0];
      for (let row = 0, cell = 0; row < rows.length; row++) {
        const rowWeight = nearness(1.5 * (placeOf(rows[row]) - y) ** 2);
        for (let column = 0; column < columns.length; column++, cell++) {
          if (reds[cell] >= skin) continue;
          const weight = (skin - reds[cell]) * rowWeight * columnWeights[column];
          total += weight;
          across += weight * placeOf(columns[column]);
          down += weight * placeOf(rows[row]);
        }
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
    for (let cell = 0; cell < grey.length; cell++) grey[cell] -= average;
    const length = Math.sqrt(1 + dot(grey, grey));
    for (let cell = 0; cell < grey.length; cell++) grey[cell] /= length;
    return grey;
  }
}
