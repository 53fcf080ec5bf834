import { clamp, DEGREES_PER_RADIAN, type Point } from '../vision/geometry.ts';
import type { CameraFault } from '../vision/observation.ts';
import { rotation, turnBack, type Vector } from './render/space.ts';

/** Where the point between the eyes is while the head faces forward, in centimetres from the camera. */
export interface Place {
  /** Toward the image's right. */
  readonly x: number;
  /** Up. */
  readonly y: number;
  readonly distance: number;
}

/** Degrees. Positive yaw is toward the image's left, positive pitch is up, positive roll is clockwise in the image. */
export interface Turn {
  readonly yaw: number;
  readonly pitch: number;
  readonly roll: number;
  /** The eyes' turn within the head. */
  readonly eyeYaw: number;
  readonly eyePitch: number;
}

/** Everything that one picture shows. */
export interface Pose extends Place, Turn {
  readonly present: boolean;
  /** 0 is open, 1 is shut. */
  readonly blink: number;
  /** How many open hands are raised. */
  readonly hands: 0 | 1 | 2;
  readonly holding: 'phone' | 'book' | null;
  /** The side of the image, -1 for its left, that has the held thing, a single hand and the second person. */
  readonly side: -1 | 1;
  /** Someone leans in over the candidate's shoulder. */
  readonly secondPerson: boolean;
  /** Someone works at the next desk. */
  readonly neighbour: boolean;
  /** How far an invigilator has walked along the back of the room: 0 is out of view to the left, 1 to the right. */
  readonly invigilator: number | null;
  readonly fault: Exclude<CameraFault, 'unplugged'> | null;
}

/** Upright and alone, facing the camera. */
export const restingPose: Pose = {
  present: true,
  x: 0,
  y: 2,
  distance: 55,
  yaw: 0,
  pitch: 0,
  roll: 0,
  eyeYaw: 0,
  eyePitch: 0,
  blink: 0,
  hands: 0,
  holding: null,
  side: 1,
  secondPerson: false,
  neighbour: false,
  invigilator: null,
  fault: null,
};

/** A 14-inch 16:9 screen, with the camera at its top centre. */
export const SCREEN_CM = { width: 31, height: 17.4 } as const;
export const SCREEN_MIDDLE: Point = { x: 0.5, y: 0.5 };

/** People cover a screen mostly with their eyes. */
const USUAL_HEAD_SHARE = 0.3;
/** The head rests bowed toward the screen's middle by this share of the angle down to it. */
const RESTING_BOW_SHARE = 0.6;
/** Eyes are not held further round than this; the head does the rest. */
const EYE_REACH_DEGREES = { yaw: 35, pitch: 25 } as const;

export interface Manner extends Partial<Place> {
  /** The share of the turn away from the screen's middle that the head makes. */
  readonly headShare?: number;
  /** The point that the head follows, where it lags behind the eyes. */
  readonly headToward?: Point;
  readonly roll?: number;
}

/**
 * The pose of a candidate who looks at `point`: 0 to 1 from the screen's top left as they see it, so x grows toward
 * the image's left, and beyond 0 to 1 is off the screen.
 */
export function lookingAt(point: Point, manner: Manner = {}): Place & Turn {
  const { x = restingPose.x, y = restingPose.y, distance = restingPose.distance } = manner;
  const { headShare = USUAL_HEAD_SHARE, headToward = point, roll = 0 } = manner;
  const toward = (target: Point): Vector => [
    (0.5 - target.x) * SCREEN_CM.width - x,
    -target.y * SCREEN_CM.height - y,
    distance,
  ];
  const middle = anglesOf(toward(SCREEN_MIDDLE));
  const followed = anglesOf(toward(headToward));
  const headAngle = (axis: 'yaw' | 'pitch', rest: number): number => {
    const reach = EYE_REACH_DEGREES[axis];
    return clamp(rest + headShare * (followed[axis] - middle[axis]), followed[axis] - reach, followed[axis] + reach);
  };
  const head = { yaw: headAngle('yaw', middle.yaw), pitch: headAngle('pitch', middle.pitch * RESTING_BOW_SHARE), roll };
  const eyes = anglesOf(turnBack(rotation(head), toward(point)));
  return { x, y, distance, ...head, eyeYaw: eyes.yaw, eyePitch: eyes.pitch };
}

function anglesOf([x, y, z]: Vector): { yaw: number; pitch: number } {
  return { yaw: Math.atan2(-x, z) * DEGREES_PER_RADIAN, pitch: Math.atan2(y, Math.hypot(x, z)) * DEGREES_PER_RADIAN };
}
