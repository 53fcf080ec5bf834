import { DEGREES_PER_RADIAN, type Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';

/** How far people sit from a laptop. A calibration corrects for any other distance. */
export const VIEWING_DISTANCE_CM = 55;

/**
 * Where the line of sight lands, in centimetres to the candidate's right of the camera and below it. They are taken
 * along an arc through the camera: within a screen that is the plane to a few per cent, and beyond it gaze grows steadily where
 * the plane would run away. Angles count from the line between face and camera, so leaning needs no correction.
 */
export function rawGaze(pose: NeutralPose, neutral: NeutralPose): Point {
  const cmPerDegree = (VIEWING_DISTANCE_CM * neutral.scale) / pose.scale / DEGREES_PER_RADIAN;
  return {
    x: cmPerDegree * (pose.head.yaw + pose.eyes.yaw),
    y: -cmPerDegree * (pose.head.pitch + pose.eyes.pitch),
  };
}
