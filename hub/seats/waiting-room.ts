/** A seat has at most one delivery here. Whatever finds no place gets no receipt, so it waits at its seat. */
export class WaitingRoom {
  readonly #maxBytes: number;
  readonly #waiting = new Map<string, Promise<void>>();
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** `work` must not reject. An empty room takes a delivery of any size. */
  admit(seat: string, bytes: number, work: () => Promise<void>): void {
    if (this.#waiting.has(seat) || (this.#waiting.size > 0 && this.#bytes + bytes > this.#maxBytes)) return;
    this.#bytes += bytes;
    const done = work().finally(() => {
      this.#bytes -= bytes;
      this.#waiting.delete(seat);
    });
    this.#waiting.set(seat, done);
  }

  async emptied(): Promise<void> {
    await Promise.all(this.#waiting.values());
  }
}
