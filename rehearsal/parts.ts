import { invigilatorPasses, leavesSeat, looksAt, turnsHead } from './acts.ts';
import type { Pose } from './pose.ts';
import { type Act, type Script, scriptOf } from './script.ts';
import { workingPose } from './working.ts';

/** A script that repeats for ever. Its `episodes` are those of the first round. */
export interface Part extends Script {
  readonly loopSeconds: number;
}

const KEYBOARD = { x: 0.5, y: 1.7 };
/** The middle of a 24-inch monitor that stands beside the exam's screen. */
const SECOND_SCREEN = { x: 1.95, y: 0.45 };

/** The acts repeat, while the reading and posture under them carry on, so a new round shows no jump. */
function looping(seed: number, loopSeconds: number, acts: readonly Act[], setting: Partial<Pose> = {}): Part {
  const { episodes } = scriptOf(acts, () => workingPose(seed, 0));
  return {
    loopSeconds,
    episodes,
    poseAt(t) {
      const roundStart = Math.floor(t / loopSeconds) * loopSeconds;
      return scriptOf(acts, (time) => ({ ...workingPose(seed, roundStart + time), ...setting })).poseAt(t - roundStart);
    },
  };
}

/** The demo's candidates. */
export const parts = {
  honest: looping(
    1,
    90,
    [
      looksAt({ start: 16, end: 20 }, null, KEYBOARD, 0.45),
      invigilatorPasses({ start: 30, end: 36 }, 1),
      looksAt({ start: 48, end: 49.1 }, null, { x: -0.5, y: 0.2 }, 0.4),
      looksAt({ start: 70, end: 75 }, null, KEYBOARD, 0.45),
    ],
    { neighbour: true },
  ),
  'second-screen': looping(2, 120, [
    looksAt({ start: 10, end: 16 }, 'gaze-off-screen', SECOND_SCREEN, 0.3),
    looksAt({ start: 49, end: 56 }, 'gaze-off-screen', SECOND_SCREEN, 0.35),
    looksAt({ start: 91, end: 96 }, 'gaze-off-screen', SECOND_SCREEN, 0.3),
  ]),
  leaves: looping(3, 70, [turnsHead({ start: 12, end: 17 }, -50, 0), leavesSeat({ start: 23, end: 33 }, 1)]),
  'steps-out': looping(4, 3600, [leavesSeat({ start: 15, end: 21 }, -1)]),
} as const satisfies Record<string, Part>;

export type PartName = keyof typeof parts;
