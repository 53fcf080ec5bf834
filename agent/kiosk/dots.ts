import type { Dot } from '../../protocol/kiosk.ts';

/** The paper's grid is 5×5. */
const DOTS_A_SIDE = 5;
export const DOT_COUNT = DOTS_A_SIDE ** 2;
/** Share of the screen between its edge and the outer dots: just enough to draw them whole. */
const MARGIN = 0.04;
const CENTRE_CELL = (DOT_COUNT - 1) / 2;
/**
 * Cells skipped from one dot to the next; it shares no factor with 25, so each is visited once. Scattering them
 * keeps a slow slouch from passing for looking down, and a run that is cut short still covers the screen.
 */
const STRIDE_CELLS = 7;

export function dotAt(index: number): Dot {
  const cell = (CENTRE_CELL + index * STRIDE_CELLS) % DOT_COUNT;
  const place = (line: number): number => MARGIN + ((1 - 2 * MARGIN) * line) / (DOTS_A_SIDE - 1);
  return { index, count: DOT_COUNT, x: place(cell % DOTS_A_SIDE), y: place(Math.floor(cell / DOTS_A_SIDE)) };
}
