import { type Delivery, Outbox } from '../../protocol/outbox.ts';

/** Most urgent first. */
const channels = ['flag', 'submission', 'clip'] as const;
export type DurableChannel = (typeof channels)[number];

/** Ample for a hub under load to commit. Sending again is harmless, since the hub never doubles. */
const receiptTimeoutMs = 10_000;
/** Keeps a backlog of small messages well under the rate at which the hub takes a seat to be flooding. */
const gapMs = 40;

/** Sends what is in a seat's outbox, in order of urgency, until each has its receipt. */
export class Courier {
  readonly #outbox: Outbox<DurableChannel>;
  readonly #publish: (channel: DurableChannel, payload: Buffer) => void;
  /** The one delivery of each channel that awaits its receipt, so that a slow clip never holds back a flag. */
  readonly #inFlight = new Map<DurableChannel, { id: string; timer: NodeJS.Timeout }>();
  #gap: NodeJS.Timeout | undefined;
  #running = false;

  constructor(file: string, publish: (channel: DurableChannel, payload: Buffer) => void) {
    this.#outbox = new Outbox(file, channels);
    this.#publish = publish;
  }

  get pending(): number {
    return this.#outbox.size;
  }

  add(delivery: Delivery<DurableChannel>): void {
    this.#outbox.add(delivery);
    this.#deliver();
  }

  /** False for a receipt that has come before. */
  settle(delivery: string): boolean {
    if (!this.#outbox.remove(delivery)) return false;
    for (const [channel, { id }] of this.#inFlight) if (id === delivery) this.#land(channel);
    this.#deliver();
    return true;
  }

  /** Follows the connection. Whatever was in flight is sent again. */
  setRunning(running: boolean): void {
    this.#running = running;
    for (const channel of this.#inFlight.keys()) this.#land(channel);
    this.#deliver();
  }

  close(): void {
    this.setRunning(false);
    clearTimeout(this.#gap);
    this.#outbox.close();
  }

  #deliver(): void {
    const delivery = this.#running && !this.#gap ? this.#outbox.next() : undefined;
    if (!delivery || this.#inFlight.has(delivery.channel)) return;
    const timer = setTimeout(() => {
      this.#land(delivery.channel);
      this.#outbox.postpone(delivery.id);
      this.#deliver();
    }, receiptTimeoutMs);
    this.#inFlight.set(delivery.channel, { id: delivery.id, timer });
    this.#gap = setTimeout(() => {
      this.#gap = undefined;
      this.#deliver();
    }, gapMs);
    this.#publish(delivery.channel, delivery.payload);
  }

  #land(channel: DurableChannel): void {
    clearTimeout(this.#inFlight.get(channel)?.timer);
    this.#inFlight.delete(channel);
  }
}
