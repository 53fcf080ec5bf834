import { createCanvas, type SKRSContext2D } from '@napi-rs/canvas';
import { mix } from '../curves.ts';
import type { Colour } from '../looks.ts';

/** RGBA with premultiplied alpha, red in the lowest byte. */
export interface Texture {
  readonly width: number;
  readonly height: number;
  readonly texels: Int32Array;
}

/** A rectangle in centimetres, with y up. */
export interface Sheet {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
}

export interface Painting extends Texture, Sheet {}

export const BLACK: Colour = [0, 0, 0];
export const WHITE: Colour = [255, 255, 255];

export function blend(from: Colour, to: Colour, share: number): Colour {
  return [mix(from[0], to[0], share), mix(from[1], to[1], share), mix(from[2], to[2], share)];
}

/** Multiplies each channel; give one factor to change brightness alone. */
export function tint([r, g, b]: Colour, red: number, green = red, blue = green): Colour {
  return [Math.min(255, r * red), Math.min(255, g * green), Math.min(255, b * blue)];
}

export function opaque(red: number, green: number, blue: number): number {
  return red | (green << 8) | (blue << 16) | (255 << 24);
}

export function colourOf(texel: number): Colour {
  return [texel & 255, (texel >> 8) & 255, (texel >> 16) & 255];
}

function css(colour: Colour, alpha = 1): string {
  return `rgba(${colour.map(Math.round).join()},${alpha})`;
}

/**
 * Paints a sheet once. The canvas stays out of the per-frame path, because the pixels read from it are freed only
 * when the event loop turns: a benchmark's plain loop would keep 1.5 MB a frame.
 */
export function paint(sheet: Sheet, texelsPerCm: number, strokes: (brush: Brush) => void): Painting {
  const width = Math.round((sheet.right - sheet.left) * texelsPerCm);
  const height = Math.round((sheet.top - sheet.bottom) * texelsPerCm);
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  context.setTransform(texelsPerCm, 0, 0, -texelsPerCm, -sheet.left * texelsPerCm, sheet.top * texelsPerCm);
  context.lineCap = 'round';
  context.lineJoin = 'round';
  strokes(new Brush(context));
  return { ...sheet, width, height, texels: new Int32Array(new Uint8Array(canvas.data()).buffer) };
}

type Points = readonly number[];

/** Marks in centimetres. Outlines are flat lists of x and y. */
export class Brush {
  readonly #context: SKRSContext2D;

  constructor(context: SKRSContext2D) {
    this.#context = context;
  }

  box(x: number, y: number, width: number, height: number, colour: Colour, radius = 0, alpha = 1): void {
    this.#context.beginPath();
    this.#context.roundRect(x, y, width, height, radius);
    this.#fill(colour, alpha);
  }

  oval(x: number, y: number, radiusX: number, radiusY: number, colour: Colour, alpha = 1): void {
    this.#context.beginPath();
    this.#context.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
    this.#fill(colour, alpha);
  }

  /** An oval that fades to nothing at its rim, for shadows and highlights. */
  glow(x: number, y: number, radiusX: number, radiusY: number, colour: Colour, alpha: number): void {
    const context = this.#context;
    context.save();
    context.transform(radiusX, 0, 0, radiusY, x, y);
    const gradient = context.createRadialGradient(0, 0, 0, 0, 0, 1);
    for (const [stop, share] of [1, 0.85, 0.5, 0.15, 0].entries()) {
      gradient.addColorStop(stop / 4, css(colour, alpha * share));
    }
    context.fillStyle = gradient;
    context.fillRect(-1, -1, 2, 2);
    context.restore();
  }

  /** Fills a rounded outline. A point given twice makes a corner. */
  shape(points: Points, colour: Colour, alpha = 1): void {
    this.#curve([...points.slice(-2), ...points, ...points.slice(0, 2)]);
    this.#fill(colour, alpha);
  }

  /** Strokes a curve from the first point to the last, pulled toward the others. */
  line(points: Points, width: number, colour: Colour, alpha = 1): void {
    this.#curve([...points.slice(0, 2), ...points, ...points.slice(-2)]);
    this.#context.lineWidth = width;
    this.#context.strokeStyle = css(colour, alpha);
    this.#context.stroke();
  }

  /** A line whose edges fade. */
  smudge(points: Points, width: number, colour: Colour, alpha: number): void {
    const layers = 6;
    for (let layer = 1; layer <= layers; layer++) this.line(points, (width * layer) / layers, colour, alpha / layers);
  }

  /** Makes the marks, and their mirror image about x = 0. */
  mirrored(marks: () => void): void {
    for (const _side of ['right', 'left']) {
      this.#context.scale(-1, 1);
      marks();
    }
  }

  /** Makes marks that show only on what is already painted. */
  within(marks: () => void): void {
    this.#context.globalCompositeOperation = 'source-atop';
    marks();
    this.#context.globalCompositeOperation = 'source-over';
  }

  #curve(points: Points): void {
    const halfway = (at: number): number => (points[at] + points[at + 2]) / 2;
    this.#context.beginPath();
    this.#context.moveTo(halfway(0), halfway(1));
    for (let at = 2; at < points.length - 2; at += 2) {
      this.#context.quadraticCurveTo(points[at], points[at + 1], halfway(at), halfway(at + 1));
    }
  }

  #fill(colour: Colour, alpha: number): void {
    this.#context.fillStyle = css(colour, alpha);
    this.#context.fill();
  }
}
