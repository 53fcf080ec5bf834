import type { Rules } from '../../protocol/rules.ts';
import type { Baseline } from '../gaze/baseline.ts';
import type { Boundary } from '../gaze/boundary.ts';
import type { Point } from '../geometry.ts';
import type { HeadPose } from '../observation.ts';
import { type Behaviour, CLEAR, type Cue, cueAt, strongest, UNKNOWN } from './cue.ts';
import type { Timing } from './episode.ts';

/** A lone glance is shorter than this; looking back for under the gap does not end a look. */
export const LOOK: Timing = { minSeconds: 2, gapSeconds: 1.5 };
/** People who cannot touch-type watch their hands for a sentence at a time. */
const KEYBOARD: Timing = { minSeconds: 10, gapSeconds: 1.5 };

/** Degrees from the neutral pose. Reading the edge of a 24-inch screen by head alone takes 24. */
export const HEAD_LIMITS = { turnedDegrees: 28, raisedDegrees: 20, keyboardDegrees: 12, deskDegrees: 26 } as const;

/** Where the candidate's attention is on one frame. */
export interface Look {
  /** Relative to the neutral pose. */
  readonly head: HeadPose;
  /** Null on head pose alone. */
  readonly gaze: Point | null;
  readonly eyesShut: boolean;
}

/** How far out gaze is on each side, where the screen's middle is 0 and the boundary 1. */
export function gazeRatios(gaze: Point, boundary: Boundary): Record<keyof Boundary, number> {
  const ratio = (value: number, side: keyof Boundary): number => (value - 0.5) / (boundary[side] - 0.5);
  return {
    left: ratio(gaze.x, 'left'),
    right: ratio(gaze.x, 'right'),
    top: ratio(gaze.y, 'top'),
    bottom: ratio(gaze.y, 'bottom'),
    desk: ratio(gaze.y, 'desk'),
  };
}

function headBehaviour(reason: string, degrees: number): Behaviour {
  const thresholds = { headDegrees: degrees };
  return { kind: 'head-turned', reason, priority: 'medium', timing: LOOK, thresholds, models: ['face-mesh'] };
}

function gazeBehaviour(reason: string, line: number): Behaviour {
  const thresholds = { boundaryScreens: Math.round(line * 100) / 100 };
  return { kind: 'gaze-off-screen', reason, priority: 'medium', timing: LOOK, thresholds, models: ['face-mesh'] };
}

const DOWN_FOR_LONG: Behaviour = {
  kind: 'gaze-off-screen',
  reason: 'Looked below the screen for a long time',
  priority: 'low',
  timing: KEYBOARD,
  thresholds: {},
  models: ['face-mesh'],
};

/** The `away` track is for looks that are flagged after two seconds, `down` for those that may be at the keyboard. */
export function attentionCues(
  { head, gaze, eyesShut }: Look,
  { boundary }: Baseline,
  rules: Rules,
): { away: Cue; down: Cue } {
  const { turnedDegrees, raisedDegrees, keyboardDegrees, deskDegrees } = HEAD_LIMITS;
  const seen = gaze && !eyesShut ? gazeRatios(gaze, boundary) : null;
  const side = head.yaw > 0 ? 'right' : 'left';
  const away = [
    cueAt(Math.abs(head.yaw) / turnedDegrees, headBehaviour(`Turned their head to their ${side}`, turnedDegrees)),
    cueAt(head.pitch / raisedDegrees, headBehaviour('Raised their head above the screen', raisedDegrees)),
  ];
  if (!rules.paperAllowed) {
    away.push(cueAt(-head.pitch / deskDegrees, headBehaviour('Bent their head toward the desk or lap', deskDegrees)));
  }
  // Papers lie to either side on a desk, and lowered lids hide which way the eyes point.
  if (seen && !(seen.bottom > 1 && (rules.paperAllowed || seen.bottom > Math.max(seen.left, seen.right)))) {
    away.push(
      cueAt(seen.left, gazeBehaviour('Looked off the screen to their left', boundary.left)),
      cueAt(seen.right, gazeBehaviour('Looked off the screen to their right', boundary.right)),
      cueAt(seen.top, gazeBehaviour('Looked above the screen', boundary.top)),
    );
  }
  if (seen && !rules.paperAllowed)
    away.push(cueAt(seen.desk, gazeBehaviour('Looked at the desk or lap', boundary.desk)));

  const awayCue = strongest(away.filter((cue) => !('behaviour' in cue) || isWatched(cue.behaviour, rules)));
  if (awayCue.level === 'over') return { away: awayCue, down: CLEAR };
  // Eyes that stay shut cannot be told from eyes that look far down.
  const downRatio = eyesShut && gaze ? Infinity : (seen?.bottom ?? -head.pitch / keyboardDegrees);
  return {
    away: eyesShut && awayCue.level === 'clear' ? UNKNOWN : awayCue,
    down: rules.paperAllowed ? CLEAR : cueAt(downRatio, DOWN_FOR_LONG),
  };
}

export function isWatched({ kind }: Behaviour, rules: Rules): boolean {
  return !rules.detectorsOff.some((off) => off === kind);
}
