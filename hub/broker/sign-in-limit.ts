const windowMs = 60_000;
/** Several proctors behind one address can each mistype a link; nobody can guess one at this rate. */
const failuresPerWindow = 10;

/** Counts failed sign-ins by address. All counts lapse together, which bounds their memory. */
export class SignInLimit {
  readonly #failures = new Map<string, number>();
  #windowEndMs = 0;

  /** Seconds until the address may try again, or 0. */
  wait(address: string, nowMs: number): number {
    if (nowMs >= this.#windowEndMs) {
      this.#failures.clear();
      this.#windowEndMs = nowMs + windowMs;
    }
    const isBlocked = (this.#failures.get(address) ?? 0) >= failuresPerWindow;
    return isBlocked ? Math.ceil((this.#windowEndMs - nowMs) / 1000) : 0;
  }

  fail(address: string): void {
    this.#failures.set(address, (this.#failures.get(address) ?? 0) + 1);
  }
}
