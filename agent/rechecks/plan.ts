import { type RecheckCause, type RecheckResult, usualRoundSeconds } from '../../protocol/checkin.ts';
import type { Flag } from '../../protocol/flag.ts';
import type { FaceCrop } from '../../vision/identity/crop.ts';

const CROPS = 3;
/** A random check comes up to this share of a round early or late: 40 to 68 s, as a rule. */
const ROUND_SPREAD = 14 / usualRoundSeconds;
/** Without sight of the face for this long, someone else could have sat down. */
const UNSEEN_SECONDS = 1;
/** How long a check waits for all its crops, and how long before it tells the hub that there are none. */
const PATIENCE_SECONDS = { some: 8, none: 60 };
/** How far back a flag's crops may come from. The flag itself is often a face turned away. */
const FLAG_REACH_SECONDS = 10;
const FOLLOW_UP_SECONDS = { mismatch: 0, review: 10, 'not-possible': 10 };
/** In a row. More would tell the hub nothing new of a face that it is always unsure about. */
const FOLLOW_UPS_AT_MOST = 5;

export interface Glimpse {
  readonly t: number;
  readonly flags: readonly Pick<Flag, 'id' | 'end'>[];
  readonly faceFound: boolean;
  /** From a good frame only. */
  readonly crop?: FaceCrop;
}

export interface Recheck {
  readonly cause: RecheckCause;
  readonly flags: string[];
  readonly at: number;
  readonly crops: FaceCrop[];
}

export interface Answer {
  /** Null when the hub has put the check off. */
  readonly result: RecheckResult | null;
  readonly proxyFlag: string | null;
  readonly roundSeconds?: number;
}

/** Decides when one candidate's identity is re-checked, and on which crops. Times are on the frames' clock. */
export class RecheckPlan {
  readonly #random: () => number;
  /** All of one unbroken sight of one face. */
  #crops: { t: number; crop: FaceCrop }[] = [];
  /** The next check takes only crops from `from` on. */
  #due: { cause: RecheckCause; from: number } | undefined;
  #seenAt = Number.NEGATIVE_INFINITY;
  #now = 0;
  #followUps = 0;
  #roundSeconds = usualRoundSeconds;

  constructor(random: () => number) {
    this.#random = random;
  }

  step({ t, flags, faceFound, crop }: Glimpse): Recheck[] {
    this.#now = t;
    if (faceFound && t - this.#seenAt >= UNSEEN_SECONDS) {
      // This includes the first sight, as the camera was off between check-in and now.
      this.#crops = [];
      this.#due = { cause: 'return', from: t };
    }
    if (faceFound) this.#seenAt = t;
    if (crop) this.#crops = [...this.#crops, { t, crop }].slice(-CROPS);

    const raised = flags.filter(({ end }) => end === null).map(({ id }) => id);
    return [...(raised.length > 0 ? [this.forFlags(raised, t)] : []), ...this.#scheduled(t)];
  }

  /** `step` does this for the seat's own flags. */
  forFlags(flags: string[], t: number): Recheck {
    return { cause: 'flag', flags, at: t, crops: this.#since(t - FLAG_REACH_SECONDS) };
  }

  hear({ result, proxyFlag, roundSeconds = usualRoundSeconds }: Answer): void {
    if (this.#due?.cause === 'random') this.#due.from += roundSeconds - this.#roundSeconds;
    this.#roundSeconds = roundSeconds;
    if (result === null) {
      if (this.#due?.cause === 'random') this.#due.from = this.#now + this.#about(usualRoundSeconds);
      return;
    }
    if (result === 'match') this.#followUps = 0;
    if (proxyFlag) this.#followUps = FOLLOW_UPS_AT_MOST;
    if (result === 'match' || this.#followUps >= FOLLOW_UPS_AT_MOST) return;
    const from = this.#now + FOLLOW_UP_SECONDS[result];
    if (this.#due && this.#due.from <= from) return;
    this.#followUps++;
    this.#due = { cause: 'follow-up', from };
  }

  #scheduled(t: number): Recheck[] {
    if (!this.#due) return [];
    const { cause, from } = this.#due;
    const crops = this.#since(from);
    if (crops.length < CROPS && t - from < (crops.length > 0 ? PATIENCE_SECONDS.some : PATIENCE_SECONDS.none))
      return [];
    const wait = this.#about(this.#roundSeconds);
    // Keeping out of good frames must not put a check off.
    this.#due = crops.length > 0 ? { cause: 'random', from: t + wait } : { cause, from: t };
    return [{ cause, flags: [], at: t, crops }];
  }

  #about(seconds: number): number {
    return seconds * (1 + ROUND_SPREAD * (2 * this.#random() - 1));
  }

  #since(from: number): FaceCrop[] {
    return this.#crops.filter(({ t }) => t >= from).map(({ crop }) => crop);
  }
}
