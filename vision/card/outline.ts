import type { Picture } from '../frame.ts';
import { distance, type Point, type Region } from '../geometry.ts';
import { pointInRegion } from '../tensor.ts';
import { type Quad, rectified } from './perspective.ts';

/** Edges are sought in a square of this many pixels, centred on a line of print and level with it. */
const SIDE = 400;
const MIDDLE = SIDE / 2;
/** A card is at most about this many of its clearest line's heights wide. */
const REACH_IN_HEIGHTS = 32;
/** Perspective turns an edge away from the print by up to about 10°. */
const SLOPES = Array.from({ length: 19 }, (_, n) => (n - 9) * 0.02);
/** A step of this many levels, summed over red, green and blue, is surely an edge. */
const CLEAR_STEP = 30;
const EDGES_PER_SIDE = 10;
/** Bank-card size is 1.59 and a passport page 1.42, before any tilt. */
const ASPECT = { least: 1.3, most: 1.8 } as const;
/** An outline gains where more than this share of it lies on an edge. */
const BREAK_EVEN = 0.6;
/** Fingers hide part of a side, not most of it. */
const SIDE_SEEN_AT_LEAST = 0.4;

interface Edge {
  /** Where it crosses the square's middle. */
  readonly offset: number;
  readonly slope: number;
  /** The running total of edge strength along it. */
  readonly totals: Float32Array;
  readonly run: number;
}

export function cornersOf(region: Region): Quad {
  const at = (across: number, down: number): Point => pointInRegion(region, across, down);
  return [at(0, 0), at(1, 0), at(1, 1), at(0, 1)];
}

/** The card's corners around a line of its print, with that line running left to right; null if no edges show. */
export function findOutline(picture: Picture, line: Region): Quad | null {
  const reach = Math.min(Math.max(picture.width, picture.height), REACH_IN_HEIGHTS * line.height);
  const square = { ...line, width: 2 * reach, height: 2 * reach };
  const { rgb } = rectified(picture, cornersOf(square), SIDE, SIDE);
  const [tops, bottoms] = edgesBeside(rgb, 3, 3 * SIDE, (MIDDLE * line.height) / square.height);
  const [lefts, rights] = edgesBeside(rgb, 3 * SIDE, 3, (MIDDLE * line.width) / square.width);
  let best: { quad: Quad; gain: number } | undefined;
  for (const top of tops) {
    for (const bottom of bottoms) {
      for (const left of lefts) {
        for (const right of rights) {
          const quad: Quad = [meet(top, left), meet(top, right), meet(bottom, right), meet(bottom, left)];
          const gain = gainOf(quad, [top, right, bottom, left]);
          if (gain > (best?.gain ?? 0)) best = { quad, gain };
        }
      }
    }
  }
  if (!best) return null;
  const [a, b, c, d] = best.quad.map(({ x, y }) => pointInRegion(square, x / SIDE, y / SIDE));
  return [a, b, c, d];
}

function gainOf([a, b, c, d]: Quad, [top, right, bottom, left]: readonly Edge[]): number {
  const aspect = (b.x - a.x + c.x - d.x) / (d.y - a.y + c.y - b.y);
  const longOverShort = Math.max(aspect, 1 / aspect);
  if (!(longOverShort > ASPECT.least && longOverShort < ASPECT.most)) return 0;
  const side = ({ totals }: Edge, from: number, to: number): number => {
    const seen = totals[Math.round(to)] - totals[Math.round(from)];
    return seen > SIDE_SEEN_AT_LEAST * (to - from) ? seen - BREAK_EVEN * (to - from) : Number.NEGATIVE_INFINITY;
  };
  return side(top, a.x, b.x) + side(right, b.y, c.y) + side(bottom, d.x, c.x) + side(left, a.y, d.y);
}

function meet(level: Edge, upright: Edge): Point {
  const x = (upright.offset - MIDDLE + upright.slope * (level.offset - MIDDLE)) / (1 - upright.slope * level.slope);
  return { x: MIDDLE + x, y: level.offset + level.slope * x };
}

/** The longest straight edges on either side of the middle, at least `clearance` from it. Steps are in bytes. */
function edgesBeside(rgb: Uint8Array, alongStep: number, acrossStep: number, clearance: number): [Edge[], Edge[]] {
  const change = (at: number, step: number): number =>
    Math.abs(rgb[at + step] - rgb[at - step]) +
    Math.abs(rgb[at + step + 1] - rgb[at - step + 1]) +
    Math.abs(rgb[at + step + 2] - rgb[at - step + 2]);
  const strength = new Float32Array(SIDE * SIDE);
  for (let across = 1; across < SIDE - 1; across++) {
    for (let along = 1; along < SIDE - 1; along++) {
      const at = across * acrossStep + along * alongStep;
      // Less the change along it, so that print and texture are no edge.
      const step = change(at, acrossStep) - 1.5 * change(at, alongStep);
      strength[across * SIDE + along] = Math.max(0, Math.min(1, step / CLEAR_STEP));
    }
  }
  const scratch = new Float32Array(SIDE + 1);
  const follow = (offset: number, slope: number, totals: Float32Array): Edge => {
    let [lowest, highest, total] = [0, Number.NEGATIVE_INFINITY, 0];
    for (let along = 0; along < SIDE; along++) {
      const across = (offset + slope * (along - MIDDLE) + 0.5) | 0;
      if (across >= 0 && across < SIDE) total += strength[across * SIDE + along];
      totals[along + 1] = total;
      const surplus = total - 0.5 * along;
      if (along < MIDDLE) lowest = Math.min(lowest, surplus);
      else highest = Math.max(highest, surplus);
    }
    return { offset, slope, totals, run: highest - lowest };
  };
  const edges = Array.from({ length: SIDE }, (_, offset) =>
    SLOPES.map((slope) => follow(offset, slope, scratch)).reduce((a, b) => (b.run > a.run ? b : a)),
  );
  const peaks = edges
    .filter(({ run, offset }) => edges.slice(Math.max(0, offset - 2), offset + 3).every((near) => near.run <= run))
    .sort((a, b) => b.run - a.run);
  const longest = (side: number): Edge[] =>
    peaks
      .filter(({ offset }) => side * (offset - MIDDLE) > clearance)
      .slice(0, EDGES_PER_SIDE)
      .map(({ offset, slope }) => follow(offset, slope, new Float32Array(SIDE + 1)));
  return [longest(-1), longest(1)];
}

/** The quad's width and height in pixels. */
export function sizeOf([a, b, c, d]: Quad): { width: number; height: number } {
  return { width: (distance(a, b) + distance(d, c)) / 2, height: (distance(a, d) + distance(b, c)) / 2 };
}
