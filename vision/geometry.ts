export interface Point {
  readonly x: number;
  readonly y: number;
}

/** An upright box by its centre, in pixels of the frame. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

/** A box turned clockwise about its centre by `angle` radians. */
export interface Region extends Box {
  readonly angle: number;
}

export const DEGREES_PER_RADIAN = 180 / Math.PI;

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(highest, Math.max(lowest, value));
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
