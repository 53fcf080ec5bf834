import type { Picture } from '../frame.ts';

export interface Grey {
  readonly width: number;
  readonly height: number;
  readonly values: Uint8Array;
}

export function toGrey({ width, height, rgb }: Picture): Grey {
  const values = new Uint8Array(width * height);
  for (let at = 0, from = 0; at < values.length; at++, from += 3) {
    values[at] = (77 * rgb[from] + 150 * rgb[from + 1] + 29 * rgb[from + 2]) >> 8;
  }
  return { width, height, values };
}

function halved(grey: Grey): Grey {
  const width = grey.width >> 1;
  const height = grey.height >> 1;
  const values = new Uint8Array(width * height);
  const { values: source, width: stride } = grey;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0, from = 2 * y * stride; x < width; x++, from += 2) {
      values[at++] = (source[from] + source[from + 1] + source[from + stride] + source[from + stride + 1] + 2) >> 2;
    }
  }
  return { width, height, values };
}

export function inverted(values: Uint8Array): Uint8Array {
  const result = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++) result[at] = 255 - values[at];
  return result;
}

/** Each pixel becomes the lightest of the 9×9 around it. Rows run into each other, which only touches the margins. */
export function lightest(values: Uint8Array, width: number): Uint8Array {
  let from = values.slice();
  let to = values.slice();
  for (const step of [1, 3, width, 3 * width]) {
    lightestOfThree(from, to, step);
    [from, to] = [to, from];
  }
  return from;
}

function lightestOfThree(from: Uint8Array, to: Uint8Array, step: number): void {
  // Without branches, which noise would make unpredictable.
  for (let at = step, end = from.length - step; at < end; at++) {
    const first = from[at - step] - from[at];
    const larger = from[at] + (first & ~(first >> 31));
    const second = from[at + step] - larger;
    to[at] = larger + (second & ~(second >> 31));
  }
}

/** Bilinear, with pixel centres at +0.5 and the border repeated. */
export function greyAt({ width, height, values }: Grey, x: number, y: number): number {
  const across = Math.min(width - 1.001, Math.max(0, x - 0.5));
  const down = Math.min(height - 1.001, Math.max(0, y - 0.5));
  const right = across - (across | 0);
  const at = (down | 0) * width + (across | 0);
  const upper = values[at] + (values[at + 1] - values[at]) * right;
  const lower = values[at + width] + (values[at + width + 1] - values[at + width]) * right;
  return upper + (lower - upper) * (down - (down | 0));
}

const catmullRom = (a: number, b: number, c: number, d: number, t: number): number =>
  b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));

/** Bicubic: print of a few pixels keeps its curves when enlarged. */
export function smoothGreyAt(grey: Grey, x: number, y: number): number {
  const { width, height, values } = grey;
  const column = Math.floor(x - 0.5);
  const row = Math.floor(y - 0.5);
  if (column < 1 || row < 1 || column > width - 3 || row > height - 3) return greyAt(grey, x, y);
  const t = x - 0.5 - column;
  const a = (row - 1) * width + column;
  const b = a + width;
  const c = b + width;
  const d = c + width;
  return catmullRom(
    catmullRom(values[a - 1], values[a], values[a + 1], values[a + 2], t),
    catmullRom(values[b - 1], values[b], values[b + 1], values[b + 2], t),
    catmullRom(values[c - 1], values[c], values[c + 1], values[c + 2], t),
    catmullRom(values[d - 1], values[d], values[d + 1], values[d + 2], t),
    y - 0.5 - row,
  );
}

/** The picture at full size, half size and so on. */
export function pyramidOf(picture: Picture, shortSideAtLeast: number): Grey[] {
  const levels = [toGrey(picture)];
  for (let last = levels[0]; Math.min(last.width, last.height) >= 2 * shortSideAtLeast; levels.push(last)) {
    last = halved(last);
  }
  return levels;
}

/** The level to sample at `step` full-size pixels without skipping any of its own, and its scale. */
export function levelFor(pyramid: readonly Grey[], step: number): { grey: Grey; scale: number } {
  const level = Math.min(pyramid.length - 1, Math.max(0, Math.floor(Math.log2(step * 1.3))));
  return { grey: pyramid[level], scale: 2 ** -level };
}
