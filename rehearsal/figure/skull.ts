import { DEGREES_PER_RADIAN } from '../../vision/geometry.ts';
import { bell, lookUp, mix, smoothstep } from '../curves.ts';
import type { Look } from '../looks.ts';
import type { Vector } from '../render/space.ts';

// The head's own space is in centimetres, with the nose along z and the origin inside the face, behind the nose.

export const CROWN_Y = 13;
export const CHIN_Y = -9.7;
/** The centre of the eyeball on the image's right. */
export const EYEBALL: Vector = [3.15, 2.62, 3.2];
export const BETWEEN_EYES: Vector = [0, EYEBALL[1], 4];
/** The head turns about the top of the neck. */
export const PIVOT: Vector = [0, -3, -3.5];

/** Level slices of an adult head: y, half its width, and z at the front, the widest part and the back. */
const SLICES = [
  [CHIN_Y, 0.1, 3, 2.6, 2.2],
  [-9.4, 1.9, 4.3, 2.4, 0],
  [-8.8, 3.2, 4.9, 1.6, -2],
  [-7.8, 4.5, 5.2, 0.4, -4],
  [-6.3, 5.8, 5, -1, -6.5],
  [-4.3, 6.7, 5.2, -2.2, -8.5],
  [-2, 7.25, 5.2, -2.8, -10.5],
  [0.7, 7.6, 4.9, -3, -12],
  [3, 7.65, 4.85, -3.2, -12.8],
  [5, 7.6, 5.25, -3.4, -13],
  [7, 7.3, 4.9, -3.6, -12.7],
  [9, 6.6, 4, -3.8, -11.8],
  [10.8, 5.3, 2.5, -4, -10.4],
  [12, 3.8, 0.7, -4, -8.6],
  [12.7, 2.1, -1.4, -4, -6.6],
  [CROWN_Y, 0.05, -3.9, -4, -4.1],
];

/** y, how far the nose stands out, and its half width. */
const NOSE = [
  [-2.5, 0, 1.2],
  [-2, 0.8, 1.3],
  [-1.3, 2.2, 1.3],
  [-0.6, 2.5, 1.2],
  [0.8, 1.75, 1],
  [2.4, 0.75, 0.9],
  [3.4, 0.3, 0.95],
  [4.6, 0, 1.2],
];

/** Degrees round from the nose, and the y above which hair grows. */
const HAIRLINE = [
  [0, 8.7],
  [35, 8.6],
  [55, 7.4],
  [68, 4.6],
  [78, 1.5],
  [88, 1.2],
  [92, 3.6],
  [108, 3],
  [125, -2],
  [180, -4.5],
];
const LONG_HAIRLINE = [
  [0, 9],
  [20, 8.4],
  [45, 6.6],
  [65, 3.5],
  [82, 0],
  [98, -3],
  [115, -6],
  [180, -9],
];
const HAIR_DEPTH_CM = { cropped: 0.2, short: 1.1, full: 2.8, long: 1.1 } as const;

/** How far above the hairline a point is; negative on bare skin. */
export function aboveHairline(look: Look, degrees: number, y: number): number {
  return y - lookUp(look.hairstyle === 'long' ? LONG_HAIRLINE : HAIRLINE, Math.abs(degrees));
}

/** The point of the head at a height, `degrees` round from the nose toward the image's right. */
export function skullAt(look: Look, degrees: number, y: number): Vector {
  const cos = Math.cos(degrees / DEGREES_PER_RADIAN);
  const halfWidth = lookUp(SLICES, y, 1) * mix(look.jaw, 1, smoothstep(-6, 2, y));
  const widest = lookUp(SLICES, y, 3);
  const x = halfWidth * Math.sin(degrees / DEGREES_PER_RADIAN);
  // The face is flatter than an ellipse across the brow and cheekbones, and more pointed across the mouth.
  const roundness = mix(1.05, 0.72, smoothstep(-5, 0, y));
  const z =
    cos > 0
      ? widest + (lookUp(SLICES, y, 2) - widest) * cos ** roundness + relief(Math.abs(x), y) * smoothstep(0, 0.3, cos)
      : widest + (widest - lookUp(SLICES, y, 4)) * cos;
  const swell = (HAIR_DEPTH_CM[look.hairstyle] * smoothstep(-0.3, 3, aboveHairline(look, degrees, y))) / 9;
  return [x * (1 + swell), y + Math.max(0, y - 4) * swell, z + (z + 4) * swell];
}

function relief(x: number, y: number): number {
  const nose = lookUp(NOSE, y, 1) * bell(x, lookUp(NOSE, y, 2));
  const wings = 0.55 * bell(x - 1.35, 0.55) * bell(y + 1.35, 0.65);
  const socket = -1.4 * bell(x - 2.6, 1.9) * bell(y - 2.7, 1.4);
  const eyeball = 1.25 * bell(x - EYEBALL[0], 0.9) * bell(y - EYEBALL[1], 1.1);
  // The upper lid overhangs the lower, so a bowed head shows less of its eyes.
  const overhang = 0.45 * (y - EYEBALL[1] + 0.4) * bell(x - EYEBALL[0], 1.1) * bell(y - EYEBALL[1], 1.2);
  const lips = bell(x, 1.9) * (0.75 * bell(y + 3.55, 0.75) + 0.6 * bell(y + 4.95, 0.55));
  const cheek = 0.3 * bell(x - 4, 1.8) * bell(y + 0.8, 1.8);
  return nose + wings + socket + eyeball + overhang + lips + cheek;
}
