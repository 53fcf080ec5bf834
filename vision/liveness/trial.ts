import type { LivenessCue } from '../../protocol/kiosk.ts';
import { medianFields } from '../statistics.ts';
import type { Move, Step } from './challenge.ts';
import { type Bearing, isNear, moveShown } from './moves.ts';

/** Time to read or hear a cue and act on it. */
const ANSWER_SECONDS = 4;
/** Time to come back and settle, besides the step's own rest. */
const SETTLE_SECONDS = 5;
/**
 * The first move that is held this long is the answer, right or wrong, so a recording cannot try them all. A look
 * must outlast the eyes' lead on a turn, and shut eyes any blink.
 */
const HOLD_SECONDS: Record<Move, number> = {
  'turn-left': 0.15,
  'turn-right': 0.15,
  'look-left': 0.35,
  'look-right': 0.35,
  'close-eyes': 0.45,
};
/** Long enough to swap one photo for another. */
const UNSEEN_SECONDS = 0.7;
/** After a stall one frame stands for at most this long, so a slow seat fails nobody. */
const LONGEST_FRAME_SECONDS = 0.25;

export type Failure = 'no-answer' | 'wrong-move' | 'restless' | 'face-lost';

/** One go at a challenge. Its clock counts only time that the camera saw. */
export class Trial {
  readonly #steps: readonly Step[];
  #result: 'passed' | Failure | undefined;
  #done = 0;
  #asking = false;
  #clock = 0;
  #lastT: number | undefined;
  #phaseFrom = 0;
  #seenAt = 0;
  /** How the face rested before the latest cue. */
  #rest: Bearing | undefined;
  #still: { at: number; bearing: Bearing }[] = [];
  #shown: { move: Move | null; from: number } = { move: null, from: 0 };
  /** The move last asked for has not been let go of yet. */
  #holding = false;

  constructor(steps: readonly Step[]) {
    this.#steps = steps;
  }

  get result(): 'passed' | Failure | undefined {
    return this.#result;
  }

  get cue(): LivenessCue {
    return this.#asking ? this.#steps[this.#done].move : 'rest';
  }

  get progress(): { done: number; count: number } {
    return { done: this.#done, count: this.#steps.length };
  }

  /** Takes the face at `t` seconds, or null where there is none. */
  step(t: number, seen: Bearing | null): void {
    if (this.#result) return;
    this.#clock += Math.min(t - (this.#lastT ?? t), LONGEST_FRAME_SECONDS);
    this.#lastT = t;
    if (!seen) {
      if (this.#clock - this.#seenAt >= UNSEEN_SECONDS) this.#result = 'face-lost';
      return;
    }
    this.#seenAt = this.#clock;
    // One who cannot see the screen, or hold their eyes still, is asked for no look and judged on none.
    const bearing = this.#steps.some(({ move }) => move.startsWith('look')) ? seen : { ...seen, gaze: seen.head };
    const move = this.#rest ? moveShown(bearing, this.#rest) : null;
    if (move !== this.#shown.move) this.#shown = { move, from: this.#clock };
    if (this.#asking) this.#awaitMove();
    else this.#awaitRest(bearing);
  }

  #awaitMove(): void {
    const { move, from } = this.#shown;
    if (move && this.#clock - from >= HOLD_SECONDS[move]) {
      if (move !== this.#steps[this.#done].move) this.#result = 'wrong-move';
      else if (++this.#done === this.#steps.length) this.#result = 'passed';
      this.#holding = true;
      this.#enter(false);
    } else if (this.#clock - this.#phaseFrom >= ANSWER_SECONDS) {
      this.#result = 'no-answer';
    }
  }

  #awaitRest(bearing: Bearing): void {
    const { restSeconds } = this.#steps[this.#done];
    this.#holding &&= this.#shown.move !== null;
    const still = [...this.#still, { at: this.#clock, bearing }];
    const usual = medianFields(still.map((each) => each.bearing));
    const steady = isNear(bearing, usual);
    this.#still = this.#holding ? [] : steady ? still : still.slice(-1);
    if (this.#still.length > 2 && this.#clock - this.#still[0].at >= restSeconds) {
      this.#rest = usual;
      this.#shown = { move: null, from: this.#clock };
      this.#enter(true);
    } else if (this.#clock - this.#phaseFrom >= restSeconds + SETTLE_SECONDS) {
      this.#result = 'restless';
    }
  }

  #enter(asking: boolean): void {
    this.#asking = asking;
    this.#phaseFrom = this.#clock;
    this.#still = [];
  }
}
