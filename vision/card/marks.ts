import { type Grey, inverted, lightest } from './grey.ts';

/** A letter, or several that blur has run together: its pixels' count, centre and covariance. */
export interface Mark {
  readonly pixels: number;
  readonly x: number;
  readonly y: number;
  readonly xx: number;
  readonly xy: number;
  readonly yy: number;
}

/** Grey levels between ink and paper below which nothing can be read, in a picture without noise. */
const FAINTEST_INK = 10;
/** Noise alone looks like ink of about twice its median depth. */
const NOISE_FACTOR = 2.4;
/** A pixel is ink when it is this share as deep as the deepest near it. */
const INK_SHARE = 0.45;
const PIXELS = { fewest: 5, most: 6000 } as const;

/** Thin dark things on a lighter ground. Measuring against the ground nearby makes glare and shade harmless. */
export function findMarks({ width, values }: Grey): Mark[] {
  const darkestPaper = lightest(inverted(lightest(values, width)), width);
  const depth = new Uint8Array(values.length);
  for (let at = 0; at < depth.length; at++) depth[at] = Math.max(0, 255 - darkestPaper[at] - values[at]);
  const deepest = lightest(depth, width);
  const sample = Uint8Array.from({ length: 999 }, (_, n) => depth[(n * 7919) % depth.length]).sort();
  const faintest = FAINTEST_INK + NOISE_FACTOR * sample[sample.length >> 1];
  const ink = new Uint8Array(values.length);
  for (let at = width + 1; at < ink.length - width - 1; at++) {
    if (deepest[at] > faintest && depth[at] > INK_SHARE * deepest[at]) ink[at] = 1;
  }
  return connected(ink, width);
}

function connected(ink: Uint8Array, width: number): Mark[] {
  const marks: Mark[] = [];
  const steps = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  for (let start = ink.indexOf(1); start >= 0; start = ink.indexOf(1, start)) {
    const members = [start];
    ink[start] = 0;
    let [x, y, xx, xy, yy] = [0, 0, 0, 0, 0];
    for (const at of members) {
      const column = (at % width) + 0.5;
      const row = Math.floor(at / width) + 0.5;
      x += column;
      y += row;
      xx += column * column;
      xy += column * row;
      yy += row * row;
      for (const step of steps) {
        if (ink[at + step] !== 1) continue;
        ink[at + step] = 0;
        members.push(at + step);
      }
    }
    if (members.length >= PIXELS.fewest && members.length <= PIXELS.most) {
      marks.push(fromSums({ pixels: members.length, x, y, xx, xy, yy }));
    }
  }
  return marks;
}

function fromSums({ pixels, ...sums }: Mark): Mark {
  const x = sums.x / pixels;
  const y = sums.y / pixels;
  return { pixels, x, y, xx: sums.xx / pixels - x * x, xy: sums.xy / pixels - x * y, yy: sums.yy / pixels - y * y };
}

export function merged(marks: readonly Mark[]): Mark {
  const sums = { pixels: 0, x: 0, y: 0, xx: 0, xy: 0, yy: 0 };
  for (const { pixels, x, y, xx, xy, yy } of marks) {
    sums.pixels += pixels;
    sums.x += pixels * x;
    sums.y += pixels * y;
    sums.xx += pixels * (xx + x * x);
    sums.xy += pixels * (xy + x * y);
    sums.yy += pixels * (yy + y * y);
  }
  return fromSums(sums);
}

/** The length, along a direction, of the evenly filled box that has the mark's spread. */
export function extent({ xx, xy, yy }: Mark, cos: number, sin: number): number {
  return Math.sqrt(12 * (xx * cos * cos + 2 * xy * cos * sin + yy * sin * sin) + 1);
}
