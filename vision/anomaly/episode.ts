/**
 * What one frame says of one behaviour. `near` is the band just inside the limit: it keeps an episode going but
 * starts none. `unknown` (a blink) neither adds to one nor, unless it lasts, ends it.
 */
export type Level = 'over' | 'near' | 'clear' | 'unknown';

export interface Timing {
  /** How long the behaviour must last to be flagged. */
  readonly minSeconds: number;
  /** How long it must stay away for the episode to end. */
  readonly gapSeconds: number;
  /** The same before it is flagged, where a detector's misses call for more than the usual. */
  readonly pendingGapSeconds?: number;
}

export interface Episode {
  readonly start: number;
  /** The latest frame that showed the behaviour. */
  readonly last: number;
  /** The time spent over the limit, which gaps do not add to. */
  readonly overSeconds: number;
  readonly raised: boolean;
}

export interface Step {
  readonly episode: Episode | null;
  /** `lapsed` is the end of an episode that was too short to raise. */
  readonly event?: 'raised' | 'ended' | 'lapsed';
}

/** An episode that is not yet a flag ends sooner, so that two quick glances do not add up to one long one. */
const PENDING_GAP_SECONDS = 0.5;
/** Frame times are multiples of a period that floating point cannot hold exactly. */
const ROUNDING_SECONDS = 1e-3;

/** Advances an episode by the frame at `t`, which came `elapsed` seconds after the one before. */
export function stepEpisode(episode: Episode | null, level: Level, t: number, elapsed: number, timing: Timing): Step {
  if (!episode) return { episode: level === 'over' ? { start: t, last: t, overSeconds: 0, raised: false } : null };
  const { pendingGapSeconds = PENDING_GAP_SECONDS } = timing;
  if (level === 'clear' || level === 'unknown') {
    const gap = episode.raised ? timing.gapSeconds : pendingGapSeconds;
    if (t - episode.last + ROUNDING_SECONDS < gap) return { episode };
    return { episode: null, event: episode.raised ? 'ended' : 'lapsed' };
  }
  const overSeconds = episode.overSeconds + (level === 'over' ? elapsed : 0);
  // Hovering just inside the limit must not keep an old, brief look waiting for ever.
  if (!episode.raised && t - episode.start > 2 * (overSeconds + pendingGapSeconds)) {
    return { episode: null, event: 'lapsed' };
  }
  const raising = !episode.raised && overSeconds + ROUNDING_SECONDS >= timing.minSeconds;
  return {
    episode: { start: episode.start, last: t, overSeconds, raised: episode.raised || raising },
    event: raising ? 'raised' : undefined,
  };
}
