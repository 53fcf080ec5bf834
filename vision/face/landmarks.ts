import type { Point } from '../geometry.ts';

export const NOSE_TIP = 1;

/** Mesh points of each eye, the one on the image's left first. Corners and lids run from left to right. */
export const EYES = [
  { corners: [33, 133], iris: 468, upperLid: [160, 159, 158], lowerLid: [144, 145, 153] },
  { corners: [362, 263], iris: 473, upperLid: [385, 386, 387], lowerLid: [380, 374, 373] },
] as const;

/** The middle of some mesh points, in the image. */
export function middleOf(landmarks: Float32Array, points: readonly number[]): Point {
  let x = 0;
  let y = 0;
  for (const point of points) {
    x += landmarks[3 * point] / points.length;
    y += landmarks[3 * point + 1] / points.length;
  }
  return { x, y };
}
