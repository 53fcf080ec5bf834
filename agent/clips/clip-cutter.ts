import type { Flag } from '../../protocol/flag.ts';

/** Seconds that show what led up to a flag, and what followed it. */
const BEFORE_SECONDS = 3;
const AFTER_SECONDS = 2;
/** The longest that a proctor waits for a clip once its flag is raised. A longer episode is shown from its start. */
const WAIT_SECONDS = 8;
/** Repeated glances are flagged up to 20 s after the first; this holds all of them, and a flag by hand's 30 s. */
const RING_SECONDS = 35;

export interface Cut<Frame> {
  readonly flagId: string;
  /** At least one, in time order. */
  readonly frames: readonly Frame[];
}

interface Wanted {
  readonly from: number;
  until: number;
}

/** Holds the last seconds of frames, and gives each flag one cut of them. All times are on the frames' clock. */
export class ClipCutter<Frame extends { readonly t: number }> {
  readonly #ring: Frame[] = [];
  readonly #wanted = new Map<string, Wanted>();
  /** Flags that are open, whether or not they have had their cut. */
  readonly #open = new Set<string>();

  /** Takes what happened at time `t`, and returns the cuts that are complete by then. */
  step(t: number, frame: Frame | null, flags: readonly Pick<Flag, 'id' | 'start' | 'end'>[]): Cut<Frame>[] {
    if (frame) this.#ring.push(frame);
    for (const { id, start, end } of flags) {
      if (!this.#open.has(id)) this.#wanted.set(id, { from: start - BEFORE_SECONDS, until: t + WAIT_SECONDS });
      const wanted = this.#wanted.get(id);
      if (wanted && end !== null) wanted.until = Math.min(wanted.until, end + AFTER_SECONDS);
      if (end === null) this.#open.add(id);
      else this.#open.delete(id);
    }
    const cuts = this.#cutUpTo(t);
    while (this.#ring.length > 0 && this.#ring[0].t < t - RING_SECONDS) this.#ring.shift();
    return cuts;
  }

  between(from: number, until: number): Frame[] {
    return this.#ring.filter(({ t }) => t >= from && t <= until);
  }

  /** Cuts whatever is still wanted from the frames there are, and forgets them. */
  finish(): Cut<Frame>[] {
    const cuts = this.#cutUpTo(Number.POSITIVE_INFINITY);
    this.#ring.length = 0;
    this.#open.clear();
    return cuts;
  }

  #cutUpTo(t: number): Cut<Frame>[] {
    const cuts: Cut<Frame>[] = [];
    for (const [flagId, { from, until }] of this.#wanted) {
      if (until > t) continue;
      this.#wanted.delete(flagId);
      const frames = this.between(from, until);
      if (frames.length > 0) cuts.push({ flagId, frames });
    }
    return cuts;
  }
}
