import type { PrintLine } from './lines.ts';
import type { Treatment } from './strip.ts';

const LARGE_PRINT: readonly Treatment[] = [
  { printHeight: 19, stretch: 1, focus: { sharpening: 2 }, weight: 1.4, margin: 0.2 },
  { printHeight: 15, stretch: 1, focus: { sharpening: 1 }, weight: 1, margin: 0.3 },
  { printHeight: 21, stretch: 0.85, focus: { sharpening: 0.7 }, weight: 1, margin: 0.15 },
  { printHeight: 17, stretch: 1, focus: { sharpening: 3 }, weight: 1.1, margin: 0.8 },
  { printHeight: 14, stretch: 1.1, focus: { sharpening: 2 }, weight: 1.4, margin: 0.2 },
  { printHeight: 18, stretch: 0.9, focus: { sharpening: 0.3 }, weight: 1.3, margin: 0.1 },
  { printHeight: 16, stretch: 1.1, focus: { sharpening: 4 }, weight: 1.6, margin: 0.15 },
  { printHeight: 23, stretch: 0.8, focus: { sharpening: 1.5 }, weight: 1.2, margin: 0.4 },
];
/** Blur closes the counters of small print. Undone, it reads best when it is enlarged only about twice. */
const SMALL_PRINT: readonly Treatment[] = [
  { printHeight: 14, stretch: 1, focus: { blur: 0.9 }, weight: 1.1, margin: 0.25 },
  { printHeight: 13, stretch: 1, focus: { blur: 1.05 }, weight: 1, margin: 0.4 },
  { printHeight: 15, stretch: 1, focus: { sharpening: 1 }, weight: 1, margin: 0.3 },
  { printHeight: 16, stretch: 0.95, focus: { blur: 0.75 }, weight: 1.2, margin: 0.7 },
  { printHeight: 13, stretch: 1.1, focus: { blur: 0.85 }, weight: 0.8, margin: 0.2 },
  { printHeight: 12, stretch: 1, focus: { sharpening: 2 }, weight: 1.2, margin: 0.25 },
  { printHeight: 15, stretch: 1, focus: { blur: 1 }, weight: 1.4, margin: 0.3 },
  { printHeight: 19, stretch: 1, focus: { sharpening: 2 }, weight: 1.4, margin: 0.2 },
];
const SMALL_PRINT_PIXELS = 9;

export const ATTEMPTS = LARGE_PRINT.length;

/** Attempts count from 0, and the first is the likeliest to succeed. */
export function treatmentFor(line: PrintLine, attempt: number): Treatment {
  return (line.height < SMALL_PRINT_PIXELS ? SMALL_PRINT : LARGE_PRINT)[attempt];
}
