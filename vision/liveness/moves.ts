import type { Face } from '../observation.ts';
import type { Move } from './challenge.ts';

/** What a challenge needs of a face. Angles are in degrees toward the candidate's own left. */
export interface Bearing {
  readonly head: number;
  /** The line of sight: head and eyes together. */
  readonly gaze: number;
  readonly pitch: number;
  readonly openness: number;
  /** The face's height over its width. Tilting a photo changes it as much as it changes the eyes. */
  readonly shape: number;
}

/** A comfortable turn is 30°. A flat photo that is turned reads as a few. */
const TURN_DEGREES = 15;
/** Eyes run ahead of a turn, so with the head this far round they are not taken for a look. */
const TURNING_DEGREES = 8;
/** The edge of a 14-inch screen is 15° from its middle. Through glasses that reads as 8°, wavering by 1°. */
const LOOK_DEGREES = 6;
/** The eyes must make this much of a look themselves, which a photo's cannot. */
const EYES_DEGREES = 3.5;
/** Of the candidate's own resting openness, so that narrow eyes do as well as wide ones. */
const SHUT_SHARE = 0.6;
/** Closing the eyes leaves the rest of the face as it was. */
const UNCHANGED = { shapeShare: 0.08, pitchDegrees: 12 };
/** How far a head and a gaze at rest wander. */
const STILL_DEGREES = { head: 5, gaze: 6 };

export function bearingOf({ head, eyes, box }: Pick<Face, 'head' | 'eyes' | 'box'>): Bearing {
  // The camera faces the candidate, so the picture's left is their right.
  const [turn, look] = [-head.yaw, -head.yaw - eyes.yaw];
  return { head: turn, gaze: look, pitch: head.pitch, openness: eyes.openness, shape: box.height / box.width };
}

/** The move that a face is making, against how it rested just before. */
export function moveShown(now: Bearing, rest: Bearing): Move | null {
  const [turn, look] = [now.head - rest.head, now.gaze - rest.gaze];
  if (Math.abs(turn) >= TURN_DEGREES) return turn > 0 ? 'turn-left' : 'turn-right';
  if (now.openness < SHUT_SHARE * rest.openness) {
    const sameShape = Math.abs(now.shape / rest.shape - 1) < UNCHANGED.shapeShare;
    return sameShape && Math.abs(now.pitch - rest.pitch) < UNCHANGED.pitchDegrees ? 'close-eyes' : null;
  }
  if (Math.abs(turn) >= TURNING_DEGREES) return null;
  if (Math.abs(look) < LOOK_DEGREES || Math.sign(look) * (look - turn) < EYES_DEGREES) return null;
  return look > 0 ? 'look-left' : 'look-right';
}

/** Eyes that are closing give no line of sight, so only the head counts then. */
export function isNear(now: Bearing, rest: Bearing): boolean {
  const blinking = now.openness < SHUT_SHARE * rest.openness;
  return (
    Math.abs(now.head - rest.head) < STILL_DEGREES.head &&
    (blinking || Math.abs(now.gaze - rest.gaze) < STILL_DEGREES.gaze)
  );
}
