import { type Canvas, createCanvas, ImageData } from '@napi-rs/canvas';
import type { Picture } from '../frame.ts';
import { type Box, clamp } from '../geometry.ts';
import type { PersonMask } from '../observation.ts';

/** Samples along each side of a cell. More would make a 4K frame slow and its blur no smoother. */
const MOST_SAMPLES = 3;
/** The mask's chances between which the outline fades in; above a half, so that it leans away from the room. */
const OUTLINE = { from: 0.55, to: 0.8 } as const;

/** A part of the picture averaged down to `columns` by `rows`. */
export function shrink({ width, height, rgb }: Picture, part: Box, columns: number, rows: number): ImageData {
  const image = new ImageData(columns, rows);
  const { data } = image;
  const samples = clamp(Math.round(part.width / columns), 1, MOST_SAMPLES);
  const sampled = (centre: number, size: number, cells: number, end: number): Int32Array =>
    Int32Array.from({ length: cells * samples }, (_, index) =>
      clamp(Math.floor(centre + ((index + 0.5) / (cells * samples) - 0.5) * size), 0, end - 1),
    );
  const [xs, ys] = [sampled(part.x, part.width, columns, width), sampled(part.y, part.height, rows, height)];
  for (let row = 0, to = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let down = row * samples; down < (row + 1) * samples; down++) {
        for (let across = column * samples; across < (column + 1) * samples; across++) {
          const from = (ys[down] * width + xs[across]) * 3;
          red += rgb[from];
          green += rgb[from + 1];
          blue += rgb[from + 2];
        }
      }
      data[to] = red / (samples * samples);
      data[to + 1] = green / (samples * samples);
      data[to + 2] = blue / (samples * samples);
      data[to + 3] = 255;
    }
  }
  return image;
}

/** Makes `image`, which spans the whole frame, transparent wherever the mask sees no person. */
export function keepPerson(image: ImageData, mask: PersonMask): ImageData {
  const { data, width, height } = image;
  for (let row = 0; row < height; row++) {
    const start = Math.floor(((row + 0.5) * mask.height) / height) * mask.width;
    for (let column = 0; column < width; column++) {
      const chance = mask.values[start + Math.floor(((column + 0.5) * mask.width) / width)];
      data[(row * width + column) * 4 + 3] = (255 * (chance - OUTLINE.from)) / (OUTLINE.to - OUTLINE.from);
    }
  }
  return image;
}

export function canvasOf(image: ImageData): Canvas {
  const canvas = createCanvas(image.width, image.height);
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}
