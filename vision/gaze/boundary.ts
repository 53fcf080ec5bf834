import type { Point } from '../geometry.ts';
import type { ScreenSize } from './screen.ts';

/** Gaze beyond these lines is off the screen. In screen units, where the screen spans 0 to 1. */
export interface Boundary {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
  /** Between `bottom` and this line lies the keyboard; below it, the desk and the lap. */
  readonly desk: number;
}

/** Seen from the seat, a keyboard covers about this much of the screen's plane below the screen. */
const KEYBOARD_CM = 22;

export function boundaryAround(screen: ScreenSize, marginCm: Point): Boundary {
  const across = marginCm.x / screen.widthCm;
  const down = marginCm.y / screen.heightCm;
  return {
    left: -across,
    right: 1 + across,
    top: -down,
    bottom: 1 + down,
    desk: 1 + down + KEYBOARD_CM / screen.heightCm,
  };
}
