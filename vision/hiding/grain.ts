import { clamp } from '../geometry.ts';

/** How much of one measurement survives, in that measurement's unit. */
export interface Steps {
  /** Anything nearer to rest than this is drawn as rest. */
  readonly deadZone: number;
  readonly step: number;
  readonly limit: number;
}

export const ANGLES = ['headYaw', 'headPitch', 'headRoll', 'eyeYaw', 'eyePitch'] as const;
export type Angle = (typeof ANGLES)[number];

/**
 * Angles are in degrees, `shift` in centimetres, `lean` in log size and `gaze` in screens. The angles share their
 * dead zone: the head stays put while all of them are inside theirs, and once one leaves, all are drawn anew.
 */
export type Grain = Readonly<Record<Angle | 'shift' | 'lean' | 'gaze', Steps>>;

/**
 * Against the candidate's own rest. Subtracting it has removed their habitual pose and the bias that their face's
 * shape gives the estimators, so the dead zones only have to swallow jitter. The angles have a second one round the
 * pose last drawn, which spares most frames their drawing.
 */
export const FINE: Grain = {
  headYaw: { deadZone: 2.2, step: 1, limit: 80 },
  headPitch: { deadZone: 2.2, step: 1, limit: 50 },
  headRoll: { deadZone: 2.2, step: 1, limit: 40 },
  eyeYaw: { deadZone: 3, step: 1, limit: 42 },
  eyePitch: { deadZone: 3, step: 1, limit: 48 },
  shift: { deadZone: 1, step: 1, limit: 22 },
  lean: { deadZone: 0.06, step: 0.0625, limit: 0.375 },
  gaze: { deadZone: 0.15, step: 0.125, limit: 1 },
};

/**
 * Against a generic rest. Every distinct picture that people facing the camera can produce gives one of them away,
 * so each dead zone is about four times the deviation between such people, and all of them get the same picture.
 */
export const COARSE: Grain = {
  headYaw: { deadZone: 11, step: 8, limit: 80 },
  headPitch: { deadZone: 19, step: 8, limit: 48 },
  headRoll: { deadZone: 9, step: 1.5, limit: 39 },
  eyeYaw: { deadZone: 13, step: 6, limit: 42 },
  eyePitch: { deadZone: 26, step: 3, limit: 48 },
  shift: { deadZone: 6, step: 4, limit: 20 },
  lean: { deadZone: 0.2, step: 0.125, limit: 0.375 },
  gaze: { deadZone: 0.25, step: 0.5, limit: 1 },
};

/** Centimetres and degrees. Too coarse to measure an arm, a hand or a bystander's height by. */
export const PLACES = {
  thing: { deadZone: 0, step: 4, limit: 48 },
  body: { deadZone: 10, step: 6, limit: 18 },
  handAngle: { deadZone: 0, step: 30, limit: 180 },
} as const satisfies Record<string, Steps>;

/** A value keeps its step until it is this many steps away, so a still candidate gives a still picture. */
const HOLD_STEPS = 0.75;

export function snap(value: number, { deadZone, step, limit }: Steps, previous?: number): number {
  if (Number.isNaN(value)) return 0;
  if (previous !== undefined && Math.abs(value - previous) < step * HOLD_STEPS) return previous;
  if (Math.abs(value) < deadZone) return 0;
  // Adding zero turns -0 into 0.
  return clamp(Math.round(value / step) * step, -limit, limit) + 0;
}
