import type { Box } from '../geometry.ts';
import type { Thumbnail } from './thumbnail.ts';

/** How often a costly model looks, in seconds. */
export interface Pace {
  /** After a look found something, so that the finding is confirmed or dropped soon. */
  readonly following: number;
  /** While the picture differs from what it last saw. */
  readonly changing: number;
  /** Otherwise, in case a change was too small to notice. */
  readonly still: number;
}

/** About an eighth of a phone held at arm's length. */
const CHANGED_SHARE = 0.004;

/** A detector misses now and then, so it goes on following for this long after its last finding. */
const FOLLOW_SECONDS = 1.2;

/** Keeps a model's last answer until time and change make it stale. */
export class OnChange<Answer> {
  private last: { answer: Answer; thumbnail: Thumbnail; t: number } | undefined;
  private foundAt = -Infinity;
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
      const stale =
        age >= (this.last.t - this.foundAt < FOLLOW_SECONDS ? this.pace.following : this.pace.still) ||
        (age >= this.pace.changing && thumbnail.noveltySince(this.last.thumbnail, ignored) > CHANGED_SHARE);
      if (!stale) return this.last.answer;
    }
    this.last = { answer: await look(), thumbnail, t };
    if (this.foundSomething(this.last.answer)) this.foundAt = t;
    return this.last.answer;
  }
}
