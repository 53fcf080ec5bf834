import type { Point } from '../geometry.ts';

export interface ScreenSize {
  readonly widthCm: number;
  readonly heightCm: number;
}

const CM_PER_INCH = 2.54;

export function screenOfDiagonal(inches: number, aspect = 16 / 9): ScreenSize {
  const heightCm = (inches * CM_PER_INCH) / Math.hypot(aspect, 1);
  return { widthCm: heightCm * aspect, heightCm };
}

/** The paper's laptop. */
export const DEFAULT_SCREEN = screenOfDiagonal(14);

/** From centimetres right of and below the screen's middle to screen units, 0 to 1 from its top left. */
export function toScreenUnits(cm: Point, screen: ScreenSize): Point {
  return { x: 0.5 + cm.x / screen.widthCm, y: 0.5 + cm.y / screen.heightCm };
}

export function toCentimetres(units: Point, screen: ScreenSize): Point {
  return { x: (units.x - 0.5) * screen.widthCm, y: (units.y - 0.5) * screen.heightCm };
}
