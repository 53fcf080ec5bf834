import { pointInRegion } from '../tensor.ts';
import { type Grey, levelFor, smoothGreyAt } from './grey.ts';
import type { PrintLine } from './lines.ts';

/** Which way the print runs, relative to a line's angle. */
export interface Facing {
  readonly backwards: boolean;
  readonly upsideDown: boolean;
}

/** One way of showing a line to the recogniser. Different ways make different mistakes. */
export interface Treatment {
  /** The line's height in the strip, in pixels. */
  readonly printHeight: number;
  readonly stretch: number;
  readonly sharpening: number;
  /** Above 1 thickens strokes, below 1 thins them. */
  readonly weight: number;
  /** At each end, in line heights. It may hold a character that the line finder missed, or be taken for one. */
  readonly margin: number;
}

/** The recogniser's network takes rows of this height, so it need not scale them. */
const STRIP_HEIGHT = 36;
/** A webcam's blur, in its own pixels. */
const BLUR_PIXELS = 1;

/** The line alone, level, dark on white and at the recogniser's size. */
export function stripOf(pyramid: readonly Grey[], line: PrintLine, facing: Facing, treatment: Treatment): Grey {
  const step = line.height / treatment.printHeight;
  const region = { ...line, width: line.width + 2 * treatment.margin * line.height, height: STRIP_HEIGHT * step };
  const width = Math.round((region.width / step) * treatment.stretch);
  const { grey, scale } = levelFor(pyramid, step);
  const sampled = new Float32Array(width * STRIP_HEIGHT);
  for (let row = 0; row < STRIP_HEIGHT; row++) {
    const down = (facing.upsideDown ? STRIP_HEIGHT - row - 0.5 : row + 0.5) / STRIP_HEIGHT;
    const from = pointInRegion(region, facing.backwards ? 1 : 0, down);
    const to = pointInRegion(region, facing.backwards ? 0 : 1, down);
    for (let column = 0; column < width; column++) {
      const share = (column + 0.5) / width;
      const x = from.x + (to.x - from.x) * share;
      const value = smoothGreyAt(grey, x * scale, (from.y + (to.y - from.y) * share) * scale);
      sampled[row * width + column] = line.lightOnDark ? 255 - value : value;
    }
  }
  const radius = Math.max(1, Math.round(BLUR_PIXELS / step));
  const soft = [1, width, 1, width].reduce((values, stride) => averaged(values, stride, radius), sampled);
  const sharp = sampled.map((value, at) => value + treatment.sharpening * (value - soft[at]));
  return { width, height: STRIP_HEIGHT, values: levelled(sharp, width, treatment) };
}

function averaged(values: Float32Array, stride: number, radius: number): Float32Array<ArrayBuffer> {
  const result = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) {
    let sum = 0;
    for (let n = -radius; n <= radius; n++) {
      const near = at + n * stride;
      sum += values[near >= 0 && near < values.length ? near : at];
    }
    result[at] = sum / (2 * radius + 1);
  }
  return result;
}

/** Paper to white and ink to black, each measured nearby, since glare changes both along a line. */
function levelled(values: Float32Array, width: number, { printHeight, weight }: Treatment): Uint8Array {
  const top = Math.round((STRIP_HEIGHT - printHeight) / 2);
  const knots = Array.from({ length: Math.ceil(width / printHeight) + 1 }, (_, knot) => {
    const near = [];
    const end = Math.min(width, (knot + 1.5) * printHeight);
    for (let column = Math.max(0, Math.round((knot - 1.5) * printHeight)); column < end; column += 2) {
      for (let row = top; row < STRIP_HEIGHT - top; row += 2) near.push(values[row * width + column]);
    }
    const sorted = Float32Array.from(near).sort();
    const paper = sorted[Math.floor(0.75 * sorted.length)];
    return { paper, depth: paper - sorted[Math.floor(0.03 * sorted.length)] };
  });
  // In a gap between words there is no ink to measure, and noise must not be taken for it.
  const leastDepth = Math.max(1, 0.35 * Math.max(...knots.map(({ depth }) => depth)));
  const tones = Uint8Array.from({ length: 256 }, (_, tone) => 255 * (tone / 255) ** weight);
  const result = new Uint8Array(values.length);
  for (let column = 0; column < width; column++) {
    const share = (column / printHeight) % 1;
    const [before, after] = knots.slice(Math.floor(column / printHeight));
    const paper = before.paper + (after.paper - before.paper) * share;
    const depth = Math.max(leastDepth, before.depth + (after.depth - before.depth) * share);
    for (let at = column; at < values.length; at += width) {
      result[at] = tones[Math.max(0, Math.min(255, 255 - (255 * (paper - values[at])) / depth)) | 0];
    }
  }
  return result;
}
