import type { Box } from '../geometry.ts';
import type { Thumbnail } from './thumbnail.ts';

/** How often a costly model looks, in seconds. */
export interface Pace {
  /** After a look found something, so that the finding is confirmed or dropped soon. */
  readonly following: number;
  /** While the picture differs from what it last saw. */
  readonly changing: number;
  /** Otherwise, in case the last look missed something. Each such look that finds nothing doubles the wait. */
  readonly still: number;
}

/** About an eighth of a phone held at arm's length. */
const CHANGED_SHARE = 0.004;

/** A detector misses now and then, so it goes on following for this long after its last finding. */
const FOLLOW_SECONDS = 1.2;

/** The longest wait, in multiples of `still`. */
const LONGEST_WAIT = 4;

/** Keeps a model's last answer until time and change make it stale. */
export class OnChange<Answer> {
  private last: { answer: Answer; thumbnail: Thumbnail; t: number } | undefined;
  private foundAt = -Infinity;
  private wait = 1;
  private readonly pace: Pace;
  private readonly foundSomething: (answer: Answer) => boolean;

  constructor(pace: Pace, foundSomething: (answer: Answer) => boolean) {
    this.pace = pace;
    this.foundSomething = foundSomething;
  }

  forget(): void {
    this.last = undefined;
  }

  /** Change inside `ignored` is already explained, and does not count. */
  async get(t: number, thumbnail: Thumbnail, ignored: Box | undefined, look: () => Promise<Answer>): Promise<Answer> {
    if (this.last) {
      // Frame times are multiples of a period that floating point cannot hold exactly.
      const age = t - this.last.t + 1e-3;
      const following = this.last.t - this.foundAt < FOLLOW_SECONDS;
      const changed = age >= this.pace.changing && thumbnail.noveltySince(this.last.thumbnail, ignored) > CHANGED_SHARE;
      if (!changed && age < (following ? this.pace.following : this.wait * this.pace.still)) return this.last.answer;
      this.wait = changed || following ? 1 : Math.min(2 * this.wait, LONGEST_WAIT);
    }
    this.last = { answer: await look(), thumbnail, t };
    if (this.foundSomething(this.last.answer)) this.foundAt = t;
    return this.last.answer;
  }
}
