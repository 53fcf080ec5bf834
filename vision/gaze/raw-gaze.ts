import { clamp, DEGREES_PER_RADIAN, type Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';

/** How far people sit from a laptop. A calibration corrects for any other distance. */
export const VIEWING_DISTANCE_CM = 55;
/** The tangent runs away toward a right angle; past this one gaze goes on growing in a straight line. */
const STEEPEST_DEGREES = 50;

/** Where a ray at this angle meets a plane one unit away. */
export function reach(degrees: number): number {
  const curved = clamp(degrees, -STEEPEST_DEGREES, STEEPEST_DEGREES) / DEGREES_PER_RADIAN;
  return Math.tan(curved) + (degrees / DEGREES_PER_RADIAN - curved) / Math.cos(curved) ** 2;
}

/**
 * Where the line of sight meets the screen's plane, in centimetres to the candidate's right of the camera and below
 * it. Angles are measured from the line between face and camera, so leaning aside needs no correction.
 */
export function rawGaze(pose: NeutralPose, neutral: NeutralPose): Point {
  const distanceCm = (VIEWING_DISTANCE_CM * neutral.scale) / pose.scale;
  return {
    x: distanceCm * reach(pose.head.yaw + pose.eyes.yaw),
    y: -distanceCm * reach(pose.head.pitch + pose.eyes.pitch),
  };
}
