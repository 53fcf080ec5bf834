/** A token bucket that may go into debt, for costs that are known only once they are spent. */
export class Allowance {
  readonly #perMs: number;
  readonly #burst: number;
  #balance: number;
  #atMs = -Infinity;

  constructor(perSecond: number, burst: number) {
    this.#perMs = perSecond / 1000;
    this.#burst = burst;
    this.#balance = burst;
  }

  balance(nowMs: number): number {
    this.#balance = Math.min(this.#burst, this.#balance + (nowMs - this.#atMs) * this.#perMs);
    this.#atMs = nowMs;
    return this.#balance;
  }

  spend(cost: number, nowMs: number): void {
    this.#balance = this.balance(nowMs) - cost;
  }

  /** Spends one if there is one. */
  admits(nowMs: number): boolean {
    if (this.balance(nowMs) < 1) return false;
    this.spend(1, nowMs);
    return true;
  }

  msUntilOutOfDebt(nowMs: number): number {
    return Math.max(0, -this.balance(nowMs) / this.#perMs);
  }
}
