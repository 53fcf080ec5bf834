import { clamp, DEGREES_PER_RADIAN, type Point } from '../geometry.ts';
import type { Eyes } from '../observation.ts';
import type { HeadFit } from './head-pose.ts';
import { EYES, middleOf } from './landmarks.ts';

const EYEBALL_RADIUS_CM = 1.2;
const EYE_WIDTH_CM = 2.6;
/** How far the iris of an eye that looks straight ahead stands in front of its corners, and above them. */
const IRIS_FORWARD_CM = 0.4;
const IRIS_RAISE_CM = 0.2;

function angleOf(offsetCm: number): number {
  return Math.asin(clamp(offsetCm / EYEBALL_RADIUS_CM, -1, 1)) * DEGREES_PER_RADIAN;
}

/** How the eyes are turned within the head, from where each iris lies between its corners. */
export function measureEyes(landmarks: Float32Array, { head, scale }: HeadFit): Eyes {
  const [yaw, pitch, roll] = [head.yaw, head.pitch, head.roll].map((angle) => angle / DEGREES_PER_RADIAN);
  const levelled = (from: Point, to: Point): { left: number; up: number } => ({
    left: -((to.x - from.x) * Math.cos(roll) + (to.y - from.y) * Math.sin(roll)) / scale,
    up: ((to.x - from.x) * Math.sin(roll) - (to.y - from.y) * Math.cos(roll)) / scale,
  });
  let left = 0;
  let up = 0;
  let gap = 0;
  for (const eye of EYES) {
    const iris = levelled(middleOf(landmarks, eye.corners), middleOf(landmarks, [eye.iris]));
    left += iris.left / 2;
    up += iris.up / 2;
    gap += levelled(middleOf(landmarks, eye.lowerLid), middleOf(landmarks, eye.upperLid)).up / 2;
  }
  return {
    yaw: angleOf(left - IRIS_FORWARD_CM * Math.sin(yaw)),
    pitch: angleOf(up - IRIS_RAISE_CM - IRIS_FORWARD_CM * Math.sin(pitch)),
    openness: Math.max(0, gap / EYE_WIDTH_CM),
  };
}
