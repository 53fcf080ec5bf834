import type { DHash } from '../anomaly/dhash.ts';
import { middleOf, NOSE_TIP } from '../face/landmarks.ts';
import type { Point } from '../geometry.ts';
import type { Face, NeutralPose } from '../observation.ts';

/** What one frame tells of gaze and posture. */
export interface GazeSample extends NeutralPose, Pick<Face, 'eyePatches'> {
  readonly t: number;
  readonly nose: Point;
  /** Of the frame as `mask` or `blur` hid it, where it was hidden that way. */
  readonly hash?: DHash;
}

/** A sample whose point of gaze is known, in centimetres right of and below the screen's middle. */
export interface Example {
  readonly sample: GazeSample;
  readonly target: Point;
}

export function sampleFace(face: Face, t: number): GazeSample {
  const { head, eyes, eyePatches, centre, scale } = face;
  return { t, head, eyes, eyePatches, centre, scale, nose: middleOf(face.landmarks, [NOSE_TIP]) };
}

/** Looking at the foot of a screen lowers the lids by about a third; a blink closes them by half or more. */
const SHUT_SHARE = 0.5;

export function eyesAreShut(pose: NeutralPose, usual: NeutralPose): boolean {
  return pose.eyes.openness < SHUT_SHARE * usual.eyes.openness;
}
