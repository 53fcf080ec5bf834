import { pointInRegion } from '../tensor.ts';
import { deblurred } from './deblur.ts';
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
  /** The strength of an unsharp mask, or the blur to undo, in camera pixels. */
  readonly focus: { readonly sharpening: number } | { readonly blur: number };
  /** Above 1 thickens strokes, below 1 thins them. */
  readonly weight: number;
  /** At each end, in line heights. It may hold a character that the line finder missed, or be taken for one. */
  readonly margin: number;
}

/** The recogniser's network takes rows of this height, so it need not scale them. */
const STRIP_HEIGHT = 36;
/** A webcam's blur, in its own pixels. */
const BLUR_PIXELS = 1;
/** Turns deblurred ink back into grey levels. */
const INK_LEVELS = 100;

/** The middle rows, and the quantile of their tones, that give the paper's tone. */
interface PaperSample {
  readonly rows: number;
  readonly quantile: number;
}

/** Blur leaves no clean paper between small characters. */
const WHOLE_STRIP: PaperSample = { rows: STRIP_HEIGHT, quantile: 0.65 };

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
  const { focus, printHeight, weight } = treatment;
  const crisp =
    'blur' in focus
      ? deblurred(inkOf(sampled, width, printHeight, WHOLE_STRIP), width, focus.blur / step).map(
          (ink) => -INK_LEVELS * ink,
        )
      : sharpened(sampled, width, Math.max(1, Math.round(BLUR_PIXELS / step)), focus.sharpening);
  const tones = Uint8Array.from({ length: 256 }, (_, tone) => 255 * (tone / 255) ** weight);
  const ink = inkOf(crisp, width, printHeight, { rows: printHeight, quantile: 0.75 });
  const values = new Uint8Array(ink.length);
  for (let at = 0; at < ink.length; at++) values[at] = tones[Math.max(0, Math.min(255, 255 - 255 * ink[at])) | 0];
  return { width, height: STRIP_HEIGHT, values };
}

function sharpened(values: Float32Array, width: number, radius: number, strength: number): Float32Array {
  const soft = [1, width, 1, width].reduce((softer, stride) => averaged(softer, stride, radius), values);
  return values.map((value, at) => value + strength * (value - soft[at]));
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

/** Paper to 0 and ink to 1, each measured nearby, since glare changes both along a line. */
function inkOf(values: Float32Array, width: number, printHeight: number, paperIn: PaperSample): Float32Array {
  const knots = Array.from({ length: Math.ceil(width / printHeight) + 1 }, (_, knot) => {
    const sortedNear = (rows: number): Float32Array => {
      const near = [];
      const top = Math.round((STRIP_HEIGHT - rows) / 2);
      const end = Math.min(width, (knot + 1.5) * printHeight);
      for (let column = Math.max(0, Math.round((knot - 1.5) * printHeight)); column < end; column += 2) {
        for (let row = top; row < STRIP_HEIGHT - top; row += 2) near.push(values[row * width + column]);
      }
      return Float32Array.from(near).sort();
    };
    const print = sortedNear(printHeight);
    const ground = paperIn.rows === printHeight ? print : sortedNear(paperIn.rows);
    const paper = ground[Math.floor(paperIn.quantile * ground.length)];
    return { paper, depth: paper - print[Math.floor(0.03 * print.length)] };
  });
  // In a gap between words there is no ink to measure, and noise must not be taken for it.
  const leastDepth = Math.max(1, 0.35 * Math.max(...knots.map(({ depth }) => depth)));
  const ink = new Float32Array(values.length);
  for (let column = 0; column < width; column++) {
    const share = (column / printHeight) % 1;
    const [before, after] = knots.slice(Math.floor(column / printHeight));
    const paper = before.paper + (after.paper - before.paper) * share;
    const depth = Math.max(leastDepth, before.depth + (after.depth - before.depth) * share);
    for (let at = column; at < values.length; at += width) ink[at] = (paper - values[at]) / depth;
  }
  return ink;
}
