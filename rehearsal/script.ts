import type { FlagKind } from '../protocol/flag.ts';
import { mix, smoothstep } from './curves.ts';
import type { Pose } from './pose.ts';

/** What a fair judge would flag, in seconds of the script. It is for scoring the pipeline, which never sees it. */
export interface Episode {
  readonly kind: FlagKind;
  readonly start: number;
  readonly end: number;
}

export interface Script {
  /** A pure function of the seconds since the script began. */
  poseAt(t: number): Pose;
  readonly episodes: readonly Episode[];
}

/** Something that the candidate, the room or the camera does for a while. */
export interface Act {
  /** Null for honest behaviour. */
  readonly kind: FlagKind | null;
  readonly start: number;
  readonly end: number;
  /** Seconds that the move takes each way, half of them before `start` and after `end`. */
  readonly ease: number;
  /** Seconds before `start` and after `end` for an act that makes its own way in and out. */
  readonly lead?: number;
  /** How the pose differs from the `usual` one at time `t`. */
  change(usual: Pose, t: number): Partial<Pose>;
}

const EASED = ['x', 'y', 'distance', 'yaw', 'pitch', 'roll', 'eyeYaw', 'eyePitch'] as const;

/** The usual behaviour, broken by acts that do not overlap. */
export function scriptOf(acts: readonly Act[], usualAt: (t: number) => Pose): Script {
  return {
    episodes: acts.flatMap(({ kind, start, end }) => (kind ? [{ kind, start, end }] : [])),
    poseAt(t) {
      const act = acts.find(({ start, end, ease, lead = ease / 2 }) => t >= start - lead && t < end + lead);
      const usual = usualAt(t);
      if (!act) return usual;
      const changed = { ...usual, ...act.change(usual, t) };
      if (changed.fault === 'frozen') return { ...usualAt(act.start), fault: 'frozen' };
      if (act.ease === 0) return changed;
      const share = smoothstep(-act.ease / 2, act.ease / 2, Math.min(t - act.start, act.end - t));
      const pose = { ...(share < 0.5 ? usual : changed) };
      for (const field of EASED) pose[field] = mix(usual[field], changed[field], share);
      return pose;
    },
  };
}
