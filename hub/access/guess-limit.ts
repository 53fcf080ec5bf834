import { Allowance } from '../broker/allowance.ts';

/** A few slips of the finger, then a guess a minute. */
const failuresAtOnce = 5;
const secondsPerGuess = 60;
/** Colleagues may share an address. */
const failuresAtOnceByAddress = 20;
const maxRemembered = 10_000;

/** Limits failed guesses at a secret, by account and by address. */
export class GuessLimit {
  readonly #allowances = new Map<string, Allowance>();

  /**
   * Null when there have been too many. Otherwise the guess is charged at once, so that guesses made in parallel
   * count, and the returned function gives it back.
   */
  charge(account: string | null, address: string, nowMs: number = performance.now()): (() => void) | null {
    const allowances = [this.#allowance(`address ${address}`, failuresAtOnceByAddress)];
    // Counted apart for each address, so that nobody at a seat can lock an invigilator out of their own desk.
    if (account !== null) allowances.push(this.#allowance(`${account} at ${address}`, failuresAtOnce));
    if (account !== null) allowances.push(this.#allowance(`account ${account}`, 2 * failuresAtOnceByAddress));
    if (allowances.some((allowance) => allowance.balance(nowMs) < 1)) return null;
    for (const allowance of allowances) allowance.spend(1, nowMs);
    return () => {
      for (const allowance of allowances) allowance.spend(-1, nowMs);
    };
  }

  #allowance(key: string, burst: number): Allowance {
    const known = this.#allowances.get(key);
    if (known) return known;
    if (this.#allowances.size >= maxRemembered) this.#forgetRested();
    const allowance = new Allowance(1 / secondsPerGuess, burst);
    this.#allowances.set(key, allowance);
    return allowance;
  }

  #forgetRested(): void {
    for (const [key, allowance] of this.#allowances) {
      if (allowance.balance(performance.now()) >= failuresAtOnce) this.#allowances.delete(key);
    }
  }
}
