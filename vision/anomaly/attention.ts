import type { Rules } from '../../protocol/rules.ts';
import type { Baseline } from '../gaze/baseline.ts';
import type { Boundary } from '../gaze/boundary.ts';
import type { Point } from '../geometry.ts';
import type { HeadPose } from '../observation.ts';
import { type Behaviour, CLEAR, type Cue, cueAt, type Direction, isWatched, strongest, UNKNOWN } from './cue.ts';
import type { Timing } from './episode.ts';

/** A lone glance is shorter than this; looking back for under the gap does not end a look. */
export const LOOK: Timing = { minSeconds: 2, gapSeconds: 1.5 };
/** People who cannot touch-type watch their hands for a sentence at a time. */
const KEYBOARD: Timing = { minSeconds: 10, gapSeconds: 1.5 };

/** Degrees from the neutral pose. Reading the edge of a 24-inch screen by head alone takes 24. */
export const HEAD_LIMITS = { turnedDegrees: 28, raisedDegrees: 13, keyboardDegrees: 15, deskDegrees: 26 } as const;

/** Reading a screen's edge turns the eyes by up to about 13° in the head, which then follows. A covert look does not. */
const SIDELONG_DEGREES = 16;

/** Where the candidate's attention is on one frame. */
export interface Look {
  /** Relative to the neutral pose. */
  readonly head: HeadPose;
  /** Null on head pose alone. */
  readonly gaze: Point | null;
  readonly eyesShut: boolean;
  /** Degrees that the eyes are turned sideways in the head, from their neutral pose. */
  readonly eyesAside: number;
}

/** How far out gaze is on each side, where the screen's middle is 0 and the boundary 1. */
type Ratios = Record<keyof Boundary, number>;

function gazeRatios(gaze: Point, boundary: Boundary): Ratios {
  const ratio = (value: number, side: keyof Boundary): number => (value - 0.5) / (boundary[side] - 0.5);
  return {
    left: ratio(gaze.x, 'left'),
    right: ratio(gaze.x, 'right'),
    top: ratio(gaze.y, 'top'),
    bottom: ratio(gaze.y, 'bottom'),
    desk: ratio(gaze.y, 'desk'),
  };
}

function headBehaviour(toward: Direction, reason: string, degrees: number): Behaviour {
  const thresholds = { headDegrees: degrees };
  return { kind: 'head-turned', reason, toward, priority: 'medium', timing: LOOK, thresholds, models: ['face-mesh'] };
}

function gazeBehaviour(toward: Direction, reason: string, line: number): Behaviour {
  const thresholds = { boundaryScreens: Math.round(line * 100) / 100 };
  return {
    kind: 'gaze-off-screen',
    reason,
    toward,
    priority: 'medium',
    timing: LOOK,
    thresholds,
    models: ['face-mesh'],
  };
}

const DOWN_FOR_LONG: Behaviour = {
  kind: 'gaze-off-screen',
  reason: 'Looked below the screen for a long time',
  priority: 'low',
  timing: KEYBOARD,
  thresholds: {},
  models: ['face-mesh'],
};

/** Gaze is not yet off the screen at this share of the way to the boundary, but it agrees with a tilted head. */
const AGREEING_RATIO = 0.6;
/** Slouching tilts the head by up to about this much while the eyes stay on the screen. */
const SLOUCH_DEGREES = 30;
/** Over a head bent this far, lids that seem shut are eyes looking at the lap. */
const LAP_DEGREES = 18;

/** A tilt of the head counts where the eyes agree with it, cannot be judged, or could not make up for it. */
function tiltRatio(degrees: number, limit: number, gazeRatio = Infinity): number {
  return Math.min(degrees / limit, Math.max(gazeRatio / AGREEING_RATIO, degrees / SLOUCH_DEGREES));
}

function headCues({ head, gaze, eyesShut }: Look, seen: Ratios | undefined, rules: Rules): Cue[] {
  const { turnedDegrees, raisedDegrees, deskDegrees } = HEAD_LIMITS;
  const side = head.yaw > 0 ? 'right' : 'left';
  const bent = gaze && eyesShut ? LAP_DEGREES : deskDegrees;
  return [
    cueAt(Math.abs(head.yaw) / turnedDegrees, headBehaviour(side, `Turned their head to their ${side}`, turnedDegrees)),
    cueAt(
      tiltRatio(head.pitch, raisedDegrees, seen?.top),
      headBehaviour('up', 'Raised their head above the screen', raisedDegrees),
    ),
    rules.paperAllowed
      ? CLEAR
      : cueAt(
          tiltRatio(-head.pitch, bent, seen?.bottom),
          headBehaviour('down', 'Bent their head toward the desk or lap', bent),
        ),
  ];
}

function gazeCues(seen: Ratios, boundary: Boundary, rules: Rules): Cue[] {
  const desk = rules.paperAllowed
    ? CLEAR
    : cueAt(seen.desk, gazeBehaviour('down', 'Looked at the desk or lap', boundary.desk));
  const aside = Math.max(seen.left, seen.right);
  // Papers lie to either side on a desk, and lowered lids hide which way the eyes point.
  if (seen.bottom > 1 && (rules.paperAllowed || seen.bottom > aside)) return [desk];
  if (seen.top > aside) return [cueAt(seen.top, gazeBehaviour('up', 'Looked above the screen', boundary.top))];
  const side = seen.left > seen.right ? 'left' : 'right';
  return [cueAt(aside, gazeBehaviour(side, `Looked off the screen to their ${side}`, boundary[side])), desk];
}

/** The `away` track is for looks that are flagged after two seconds, `down` for those that may be at the keyboard. */
export function attentionCues(look: Look, baseline: Baseline, rules: Rules): { away: Cue; down: Cue } {
  const { head, gaze, eyesShut, eyesAside } = look;
  const boundary = (Math.abs(eyesAside) > SIDELONG_DEGREES && baseline.sidelong) || baseline.boundary;
  const seen = gaze && !eyesShut ? gazeRatios(gaze, boundary) : undefined;
  const cues = [...headCues(look, seen, rules), ...(seen ? gazeCues(seen, boundary, rules) : [])];
  const away = strongest(cues.filter((cue) => isWatched(cue, rules)));
  if (away.level === 'over') return { away, down: CLEAR };
  const lowered = tiltRatio(-head.pitch, HEAD_LIMITS.keyboardDegrees, seen?.bottom);
  // Eyes that stay shut cannot be told from eyes that look far down.
  const down = gaze && eyesShut ? Infinity : Math.max(lowered, seen?.bottom ?? 0);
  return {
    away: eyesShut && away.level === 'clear' ? UNKNOWN : away,
    down: rules.paperAllowed ? CLEAR : cueAt(down, DOWN_FOR_LONG),
  };
}
