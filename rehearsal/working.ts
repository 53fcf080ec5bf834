import type { Point } from '../vision/geometry.ts';
import { meanFields } from '../vision/statistics.ts';
import { chance, wander } from './chance.ts';
import { mix, smoothstep } from './curves.ts';
import { lookingAt, type Pose, restingPose, SCREEN_MIDDLE } from './pose.ts';

/** A sitting opens with the candidate upright, reading around the screen's middle, then widens over a few seconds. */
export const OPENING_SECONDS = 6;
const OPENING_SPREAD = 0.3;

const FIXATION_SECONDS = 0.27;
const FIXATIONS_PER_LINE = 9;
const LINES_PER_PASSAGE = 3;
/** The head trails the eyes, following where they were at these times before. */
const HEAD_LAGS_SECONDS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];

/** One blink somewhere in each such stretch: 15 a minute. */
const BLINK_EVERY_SECONDS = 4;
const BLINK_SECONDS = 0.26;

/** Keeps the choices made from one seed independent of each other. */
const STREAM = { passage: 1, fixation: 2, blink: 3, x: 4, y: 5, distance: 6, roll: 7, manner: 8, sway: 9 } as const;

/** Where a reader's eyes rest, from 0 to 1 over a page: along the lines of a passage, then on to another. */
export function readingPoint(seed: number, t: number): Point {
  const fixation = Math.floor(t / FIXATION_SECONDS + 0.4 * wander(t * 2, seed, STREAM.fixation));
  const line = Math.floor(fixation / FIXATIONS_PER_LINE);
  const passage = Math.floor(line / LINES_PER_PASSAGE);
  const choice = (which: number): number => chance(seed, STREAM.passage, passage, which);
  const width = mix(0.4, 0.94, choice(0));
  const along =
    (fixation - line * FIXATIONS_PER_LINE + chance(seed, STREAM.fixation, fixation, 0)) / FIXATIONS_PER_LINE;
  return {
    x: 0.03 + (0.94 - width) * choice(1) + width * along,
    y: 0.04 + 0.84 * choice(2) + 0.04 * (line - passage * LINES_PER_PASSAGE),
  };
}

/** An honest candidate at work: reading, blinking, and slowly leaning and slouching. */
export function workingPose(seed: number, t: number): Pose {
  const settled = smoothstep(OPENING_SECONDS, OPENING_SECONDS + 3, t);
  const pointAt = (time: number): Point => {
    const { x, y } = readingPoint(seed, time);
    const spread = mix(OPENING_SPREAD, 1, settled);
    return { x: mix(SCREEN_MIDDLE.x, x, spread), y: mix(SCREEN_MIDDLE.y, y, spread * mix(0.5, 1, settled)) };
  };
  const shifted = smoothstep(OPENING_SECONDS, OPENING_SECONDS + 40, t);
  const drift = (stream: number, seconds: number): number => shifted * wander(t / seconds, seed, stream);
  const sway = (axis: number): number => 0.15 * wander(t / 2.1, seed, STREAM.sway, axis);
  return {
    ...restingPose,
    ...lookingAt(pointAt(t), {
      x: restingPose.x + 3.5 * drift(STREAM.x, 37) + sway(0),
      y: restingPose.y - 1.2 * shifted + 1.8 * drift(STREAM.y, 71) + sway(1),
      distance: restingPose.distance + 6 * drift(STREAM.distance, 53),
      roll: 4 * drift(STREAM.roll, 17),
      headShare: mix(0.2, 0.45, chance(seed, STREAM.manner)),
      headToward: trailing(pointAt, t),
    }),
    blink: blinkAt(seed, t),
  };
}

/** The point that the head follows at time `t`, given where the eyes have been. */
export function trailing(pointAt: (t: number) => Point, t: number): Point {
  return meanFields(HEAD_LAGS_SECONDS.map((lag) => pointAt(t - lag)));
}

function blinkAt(seed: number, t: number): number {
  const stretch = Math.floor(t / BLINK_EVERY_SECONDS);
  const start =
    stretch * BLINK_EVERY_SECONDS + (BLINK_EVERY_SECONDS - BLINK_SECONDS) * chance(seed, STREAM.blink, stretch);
  const phase = (t - start) / BLINK_SECONDS;
  // Lids fall faster than they rise.
  return smoothstep(0, 0.25, phase) * smoothstep(1, 0.5, phase);
}
