import type { Backlog, Lane } from './backlog.ts';

export type DurableChannel = Exclude<Lane, 'amendment'>;

/** Ample for a hub under load to commit. Sending again is harmless, since the hub never doubles. */
const receiptTimeoutMs = 10_000;
/** Keeps a backlog of small messages under the rate at which the hub takes a seat to be flooding. */
const gapMs = 25;

/** Sends a seat's backlog, in order of urgency, until each message has its receipt. */
export class Courier {
  readonly #backlog: Backlog;
  readonly #publish: (channel: DurableChannel, payload: Buffer) => void;
  /** The one delivery of each channel that awaits its receipt, so that a slow clip never holds back a flag. */
  readonly #inFlight = new Map<DurableChannel, { id: string; timer: NodeJS.Timeout }>();
  #gap: NodeJS.Timeout | undefined;
  #running = false;
  #holds = 0;

  constructor(backlog: Backlog, publish: (channel: DurableChannel, payload: Buffer) => void) {
    this.#backlog = backlog;
    this.#publish = publish;
  }

  /** False for a receipt that has come before. */
  settle(delivery: string): boolean {
    for (const [channel, { id }] of this.#inFlight) if (id === delivery) this.#land(channel);
    const isNews = this.#backlog.remove(delivery);
    this.deliver();
    return isNews;
  }

  /** Follows the connection. Whatever was in flight is sent again. */
  setRunning(running: boolean): void {
    this.#running = running;
    for (const channel of this.#inFlight.keys()) this.#land(channel);
    this.deliver();
  }

  /** Sends nothing until the work is done, so that nothing overtakes what it adds. */
  async holdFor(work: () => Promise<void>): Promise<void> {
    this.#holds++;
    try {
      await work();
    } finally {
      this.#holds--;
      this.deliver();
    }
  }

  close(): void {
    this.setRunning(false);
    clearTimeout(this.#gap);
  }

  /** Call it when the backlog has grown. */
  deliver(): void {
    const next = this.#running && this.#holds === 0 && !this.#gap ? this.#backlog.next() : undefined;
    if (!next) return;
    const { id, lane } = next;
    const channel = lane === 'amendment' ? 'submission' : lane;
    if (this.#inFlight.has(channel)) return;
    const timer = setTimeout(() => {
      this.#land(channel);
      // A withdrawal that overtook its admission would find no attempt.
      if (lane !== 'amendment') this.#backlog.postpone(id, lane);
      this.deliver();
    }, receiptTimeoutMs);
    this.#inFlight.set(channel, { id, timer });
    this.#gap = setTimeout(() => {
      this.#gap = undefined;
      this.deliver();
    }, gapMs);
    this.#publish(channel, this.#backlog.payloadOf(id));
  }

  #land(channel: DurableChannel): void {
    clearTimeout(this.#inFlight.get(channel)?.timer);
    this.#inFlight.delete(channel);
  }
}
