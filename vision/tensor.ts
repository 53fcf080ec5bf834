import type { InputSize, Preprocessing } from '../models/manifest.ts';
import type { Model, Outputs } from '../models/runtime/model.ts';
import { UserError } from '../protocol/user-error.ts';
import type { Picture } from './frame.ts';
import { clamp, type Point, type Region } from './geometry.ts';

/** A picture whose levels are read as (level − black) × gain, so that relighting copies no pixel. */
export interface LitPicture extends Picture {
  readonly exposure?: { readonly black: number; readonly gain: number };
}

/** Blended levels are rounded to quarters, and looked up in a table that both relights and normalises them. */
const QUARTERS = 1024;
const tones = new Float32Array(3 * QUARTERS);

/** The table holds red, green and blue in turn; `planeOf` gives the plane of each. */
function fillTones(
  { mean, deviation }: Preprocessing,
  planeOf: number[],
  { black, gain } = { black: 0, gain: 1 },
): void {
  for (const [colour, plane] of planeOf.entries()) {
    const [offset, scale] = [mean[plane], 1 / deviation[plane]];
    for (let quarter = 0; quarter < QUARTERS; quarter++)
      tones[colour * QUARTERS + quarter] = (clamp((quarter / 4 - black) * gain, 0, 255) - offset) * scale;
  }
}

/** Positions are whole 65,536ths of a pixel in 32 bits, which bounds a picture's sides. */
const PIXEL = 0x10000;
const LONGEST_SIDE = 0x7fff;

/** Where samples come from and go to. `red`, `green` and `blue` are where their planes start. */
interface Transfer {
  readonly pixels: DataView;
  readonly rowBytes: number;
  readonly planes: Float32Array;
  readonly red: number;
  readonly green: number;
  readonly blue: number;
}

/**
 * Fills the cells from `first` until `end` along a line that stays inside the picture. It is the seat's hottest loop,
 * so it keeps to 32-bit integers, and blends red and blue in one product.
 */
function fillRun(to: Transfer, first: number, end: number, start: Point, step: Point): void {
  const { pixels, rowBytes, planes, red, green, blue } = to;
  const stepX = step.x | 0;
  const stepY = step.y | 0;
  let x = start.x | 0;
  let y = start.y | 0;
  for (let cell = first; cell < end; cell++, x = (x + stepX) | 0, y = (y + stepY) | 0) {
    const at = (Math.imul(y >> 16, rowBytes) + Math.imul(x >> 16, 3)) | 0;
    const a = pixels.getInt32(at, true);
    const b = pixels.getInt32((at + 2) | 0, true) >> 8;
    const c = pixels.getInt32((at + rowBytes) | 0, true);
    const d = pixels.getInt32((at + rowBytes + 2) | 0, true) >> 8;
    const right = (x >> 8) & 255;
    const down = (y >> 8) & 255;
    const ofD = (Math.imul(right, down) + 128) >> 8;
    const ofB = (right - ofD) | 0;
    const ofC = (down - ofD) | 0;
    const ofA = (256 - right - ofC) | 0;
    const redAndBlue =
      (Math.imul(a & 0xff00ff, ofA) +
        Math.imul(b & 0xff00ff, ofB) +
        Math.imul(c & 0xff00ff, ofC) +
        Math.imul(d & 0xff00ff, ofD) +
        0x200020) |
      0;
    const greens =
      (Math.imul(a & 0xff00, ofA) +
        Math.imul(b & 0xff00, ofB) +
        Math.imul(c & 0xff00, ofC) +
        Math.imul(d & 0xff00, ofD) +
        0x2000) |
      0;
    planes[(red + cell) | 0] = tones[(redAndBlue >> 6) & 1023];
    planes[(green + cell) | 0] = tones[QUARTERS + ((greens >> 14) & 1023)];
    planes[(blue + cell) | 0] = tones[2 * QUARTERS + ((redAndBlue >> 22) & 1023)];
  }
}

function fillBlack({ planes, red, green, blue }: Transfer, cell: number): void {
  planes[red + cell] = tones[0];
  planes[green + cell] = tones[QUARTERS];
  planes[blue + cell] = tones[2 * QUARTERS];
}

const CACHE_LINE_BYTES = 64;
/** Beyond this many pixels a sample, most rows are never read. */
const PRELOAD_UP_TO_STEP = 3;

/** Reads a region's memory in order, which the processor does many times faster than the sampler's own way through it. */
function preload({ width, height, rgb }: Picture, region: Region): number {
  const [left, right] = [-1, 1].map((side) => 3 * Math.floor(clamp(region.x + (side * region.width) / 2, 0, width)));
  const [top, bottom] = [-1, 1].map((side) => Math.floor(clamp(region.y + (side * region.height) / 2, 0, height)));
  let seen = 0;
  for (let line = 3 * width * top; line < 3 * width * bottom; line += 3 * width)
    for (let at = line + left; at < line + right; at += CACHE_LINE_BYTES) seen |= rgb[at];
  return seen;
}

/** Samples `region` bilinearly into three planes, normalised as `input` says. */
export function sampleRegion(picture: LitPicture, region: Region, input: Preprocessing, planes: Float32Array): void {
  const { width, height, rgb } = picture;
  if (width < 2 || height < 2) throw new UserError(`A picture of ${width}×${height} is too small. Use a larger one.`);
  if (width > LONGEST_SIDE || height > LONGEST_SIDE)
    throw new UserError(`A picture of ${width}×${height} is too large. Use a smaller one.`);
  const { width: columns, height: rows } = input;
  const planeOf = input.order === 'rgb' ? [0, 1, 2] : [2, 1, 0];
  fillTones(input, planeOf, picture.exposure);
  const [red, green, blue] = planeOf.map((plane) => plane * columns * rows);
  const pixels = new DataView(rgb.buffer, rgb.byteOffset, rgb.byteLength);
  const transfer = { pixels, rowBytes: 3 * width, planes, red, green, blue };
  if (region.width <= PRELOAD_UP_TO_STEP * columns) preload(picture, region);
  const length = (PIXEL * region.width) / columns;
  const step = { x: Math.round(length * Math.cos(region.angle)), y: Math.round(length * Math.sin(region.angle)) };
  const [lastX, lastY] = [(width - 1) * PIXEL - 1, (height - 1) * PIXEL - 1];
  const isInside = (x: number, y: number, margin: number): boolean =>
    x >= -margin && y >= -margin && x <= lastX + margin && y <= lastY + margin;

  for (let row = 0; row < rows; row++) {
    const start = pointInRegion(region, 0.5 / columns, (row + 0.5) / rows);
    // Less half a pixel to count from pixel centres; plus half a weight's step so that truncation rounds.
    const [startX, startY] = [Math.round((start.x - 0.5) * PIXEL) + 128, Math.round((start.y - 0.5) * PIXEL) + 128];
    for (let column = 0, end = 1; column < columns; column = end++) {
      const x = startX + column * step.x;
      const y = startY + column * step.y;
      const cell = row * columns + column;
      if (input.border === 'black' && !isInside(x, y, PIXEL / 2 + 256)) {
        fillBlack(transfer, cell);
        continue;
      }
      if (isInside(x, y, 0)) {
        end = columns;
        while (!isInside(startX + (end - 1) * step.x, startY + (end - 1) * step.y, 0)) end--;
      }
      fillRun(transfer, cell, row * columns + end, { x: clamp(x, 0, lastX), y: clamp(y, 0, lastY) }, step);
    }
  }
}

/** The pixel at `across` and `down`, each 0 to 1 from the region's own top left. */
export function pointInRegion(region: Region, across: number, down: number): Point {
  const x = (across - 0.5) * region.width;
  const y = (down - 0.5) * region.height;
  const cos = Math.cos(region.angle);
  const sin = Math.sin(region.angle);
  return { x: region.x + x * cos - y * sin, y: region.y + x * sin + y * cos };
}

export function wholePicture({ width, height }: Picture): Region {
  return { x: width / 2, y: height / 2, width, height, angle: 0 };
}

/** The smallest region with the input's proportions that holds the whole picture. */
export function letterbox(picture: Picture, input: InputSize): Region {
  const scale = Math.max(picture.width / input.width, picture.height / input.height);
  return { ...wholePicture(picture), width: scale * input.width, height: scale * input.height };
}

/** Runs a model on a region. The picture must not change until the result comes. */
export function infer(model: Model, picture: Picture, region: Region): Promise<Outputs> {
  return model.run((planes) => sampleRegion(picture, region, model.input, planes));
}
