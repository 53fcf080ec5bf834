import type { DHash } from '../anomaly/dhash.ts';
import { middleOf, NOSE_TIP } from '../face/landmarks.ts';
import type { Picture } from '../frame.ts';
import type { Point } from '../geometry.ts';
import type { Face, NeutralPose } from '../observation.ts';

/** What one frame tells of gaze and posture. */
export interface GazeSample extends NeutralPose {
  readonly t: number;
  readonly nose: Point;
  /** Of the frame as `mask` or `blur` hid it, where it was hidden that way. */
  readonly hash?: DHash;
}

export function sampleFace(_picture: Picture, face: Face, t: number): GazeSample {
  const { head, eyes, centre, scale } = face;
  return { t, head, eyes, centre, scale, nose: middleOf(face.landmarks, [NOSE_TIP]) };
}

/** Looking at the foot of a screen lowers the lids by about a third; a blink closes them by over half. */
const SHUT_SHARE = 0.5;

export function eyesAreShut(pose: NeutralPose, usual: NeutralPose): boolean {
  return pose.eyes.openness < SHUT_SHARE * usual.eyes.openness;
}
