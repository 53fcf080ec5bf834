import type { RecheckCause } from '../../protocol/checkin.ts';

/** Why a face is to be read, and since when on the steady clock. */
export interface Errand {
  purpose: RecheckCause | 'check-in' | 'filing';
  sinceMs: number;
}

/** A proctor waits for a flag's re-check, and a candidate for their check-in. Nobody waits for the rest. */
const ranks: Record<Errand['purpose'], number> = {
  flag: 0,
  'check-in': 1,
  'follow-up': 2,
  return: 3,
  random: 4,
  filing: 5,
};

/** Three crops from each of 300 seats: about a minute's work. */
const waitingAtMost = 900;

/** About a second's work. */
const behindFrom = 10;
/** After this a flag has gone to the proctor without its re-check. */
const flagWaitsMs = 3000;

function rankOf({ purpose, sinceMs }: Errand, nowMs: number): number {
  return purpose === 'flag' && nowMs - sinceMs > flagWaitsMs ? ranks.return : ranks[purpose];
}

/** Gives the face reader one picture at a time, the most urgent first, so that a flag never joins a queue. */
export class ReadingOrder {
  readonly #waiting: (Errand & { go(): void })[] = [];
  #isBusy = false;

  get isBehind(): boolean {
    return this.#waiting.length >= behindFrom;
  }

  async inTurn<Result>(errand: Errand, read: () => Promise<Result>): Promise<Result | 'busy'> {
    if (this.#waiting.length >= waitingAtMost) return 'busy';
    if (this.#isBusy) await new Promise<void>((go) => this.#waiting.push({ ...errand, go }));
    this.#isBusy = true;
    try {
      return await read();
    } finally {
      // By then the errand that has just been served has asked for its next picture, if it needs one.
      setImmediate(() => this.#callNext());
    }
  }

  #callNext(): void {
    const nowMs = performance.now();
    const next = this.#waiting.sort((a, b) => rankOf(a, nowMs) - rankOf(b, nowMs) || a.sinceMs - b.sinceMs).shift();
    this.#isBusy = next !== undefined;
    next?.go();
  }
}
