import type { LivenessCue } from '../protocol/kiosk.ts';
import { chance } from './chance.ts';
import { mix, smoothstep } from './curves.ts';
import { lookingAt, type Pose, restingPose, SCREEN_MIDDLE } from './pose.ts';

export interface GivenCue {
  readonly cue: LivenessCue;
  readonly at: number;
}

/** People read a cue before they act on it, and differ in how far they go. */
const REACTION_SECONDS = [0.4, 0.9] as const;
const TURN_DEGREES = [22, 40] as const;
const HEAD_SHARE_OF_LOOK = [0, 0.3] as const;
const MOVE_SECONDS = { head: 0.5, eyes: 0.1 };
/** Where the kiosk draws its dot, from the screen's edge. */
const DOT_MARGIN = 0.04;

function poseFor({ cue, at }: GivenCue): Pose {
  const rest = { ...restingPose, ...lookingAt(SCREEN_MIDDLE) };
  const manner = chance(Math.round(at * 1000), 1);
  const side = cue.endsWith('left') ? -1 : 1;
  if (cue === 'rest') return rest;
  if (cue === 'close-eyes') return { ...rest, blink: 1 };
  if (cue.startsWith('turn')) return { ...rest, yaw: side * mix(...TURN_DEGREES, manner) };
  const dot = { x: 0.5 + side * (0.5 - DOT_MARGIN), y: 0.5 };
  return { ...rest, ...lookingAt(dot, { headShare: mix(...HEAD_SHARE_OF_LOOK, manner) }) };
}

/** Someone going from one cue of the face check to the next, and blinking as they would have. */
export function cuedPose(cues: readonly GivenCue[], t: number, { blink, neighbour }: Pose): Pose {
  const latest = cues[cues.length - 1];
  const [from, to] = [poseFor(cues[0]), poseFor(latest)];
  const start = latest.at + mix(...REACTION_SECONDS, chance(Math.round(latest.at * 1000)));
  const [head, eyes] = [MOVE_SECONDS.head, MOVE_SECONDS.eyes].map((seconds) => smoothstep(start, start + seconds, t));
  return {
    ...to,
    neighbour,
    yaw: mix(from.yaw, to.yaw, head),
    eyeYaw: mix(from.eyeYaw, to.eyeYaw, eyes),
    blink: Math.max(blink, mix(from.blink, to.blink, eyes)),
  };
}
