import type { ModelName } from '../../models/manifest.ts';
import type { FlagKind, Priority } from '../../protocol/flag.ts';
import type { Rules } from '../../protocol/rules.ts';
import type { Level, Timing } from './episode.ts';

export type Direction = 'left' | 'right' | 'up' | 'down';

/** One thing that a candidate, or the camera, can be seen doing. */
export interface Behaviour {
  readonly kind: FlagKind;
  /** Plain words that say nothing of who the candidate is. Flags with one reason are repeats of each other. */
  readonly reason: string;
  readonly priority: Priority;
  /** For a look. One that swings another way and stays there is a new act. */
  readonly toward?: Direction;
  readonly timing: Timing;
  readonly thresholds: Readonly<Record<string, number>>;
  readonly models: readonly ModelName[];
}

/** What one frame says on one track. */
export type Cue =
  | { readonly level: 'over' | 'near'; readonly behaviour: Behaviour }
  | { readonly level: Exclude<Level, 'over' | 'near'> };

export const CLEAR: Cue = { level: 'clear' };
export const UNKNOWN: Cue = { level: 'unknown' };

/** An episode goes on until the measure falls this far back inside its limit. */
const RELEASE_SHARE = 0.85;

/** `ratio` is the measure over its limit. */
export function cueAt(ratio: number, behaviour: Behaviour): Cue {
  if (ratio > 1) return { level: 'over', behaviour };
  return ratio > RELEASE_SHARE ? { level: 'near', behaviour } : CLEAR;
}

/** The first cue that is over its limit, else the first that is near it. */
export function strongest(cues: readonly Cue[]): Cue {
  return cues.find((cue) => cue.level === 'over') ?? cues.find((cue) => cue.level === 'near') ?? CLEAR;
}

/** False for the cue of a detector that an accommodation has switched off. */
export function isWatched(cue: Cue, rules: Rules): boolean {
  return !('behaviour' in cue && rules.detectorsOff.some((off) => off === cue.behaviour.kind));
}

/** Behaviours on one track exclude each other, so one act makes one flag. */
export const tracks = ['away', 'down', 'absent', 'movement', 'second-person', 'phone', 'book', 'camera'] as const;
export type Track = (typeof tracks)[number];
export type Cues = Partial<Record<Track, Cue>>;
