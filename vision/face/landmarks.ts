import type { Box, Point } from '../geometry.ts';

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

export function boundsOf(landmarks: Float32Array): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < landmarks.length; at += 3) {
    left = Math.min(left, landmarks[at]);
    right = Math.max(right, landmarks[at]);
    top = Math.min(top, landmarks[at + 1]);
    bottom = Math.max(bottom, landmarks[at + 1]);
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
