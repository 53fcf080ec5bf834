import type { Flag } from '../../protocol/flag.ts';

/** Time to put a phone away as the exam begins. It is longer than any flag stays open once its behaviour is over. */
export const SETTLING_SECONDS = 5;

/**
 * Keeps what a candidate did before their exam began from becoming a flag. What they go on doing is flagged from
 * the moment that it began, and a camera's fault always is. Times are on the frames' clock.
 */
export class FlagGate {
  /** Infinite while the candidate waits. */
  #beganAt = -Infinity;
  readonly #held = new Map<string, Flag>();
  /** The start under which each open flag was let through, so that its end always follows it. */
  readonly #starts = new Map<string, number>();

  get isWaiting(): boolean {
    return this.#beganAt === Infinity;
  }

  setWaiting(waiting: boolean, now: number): void {
    if (waiting !== this.isWaiting) this.#beganAt = waiting ? Infinity : now;
  }

  /** Takes the flags that the frame at `t` raised or ended, and returns those to send. */
  step(t: number, flags: readonly Flag[]): Flag[] {
    const passed = flags.flatMap((flag) => {
      const start = this.#starts.get(flag.id);
      this.#held.delete(flag.id);
      if (start !== undefined) return this.#pass(flag, start);
      if (flag.priority === 'technical' || flag.start >= this.#beganAt) return this.#pass(flag, flag.start);
      if (flag.end === null) this.#held.set(flag.id, flag);
      return [];
    });
    for (const flag of this.#held.values()) {
      if (t - this.#beganAt < Math.max(SETTLING_SECONDS, flag.thresholds.minSeconds ?? 0)) continue;
      this.#held.delete(flag.id);
      passed.push(this.#pass(flag, this.#beganAt));
    }
    return passed;
  }

  /** For when the camera process has gone, and will end none of its flags. */
  forget(): void {
    this.#held.clear();
    this.#starts.clear();
  }

  #pass(flag: Flag, start: number): Flag {
    if (flag.end === null) this.#starts.set(flag.id, start);
    else this.#starts.delete(flag.id);
    return { ...flag, start, end: flag.end === null ? null : Math.max(start, flag.end) };
  }
}
