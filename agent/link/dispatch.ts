import { randomUUID } from 'node:crypto';
import { pack, unpack } from '../../protocol/envelope.ts';
import { seal } from '../../protocol/sealing.ts';
import { maxBodyBytes, type SeatMessage, seatMessageSchemas } from '../../protocol/seat-messages.ts';
import { Backlog, type BacklogEvents, type Lane } from './backlog.ts';
import { Courier, type DurableChannel } from './courier.ts';

export interface DispatchOptions extends BacklogEvents {
  hubKey(): string | undefined;
  publish(channel: DurableChannel, payload: Buffer): void;
}

/** The way out for all that must arrive: sealed where need be, kept in the backlog, and sent by the courier. */
export class Dispatch {
  readonly backlog: Backlog;
  readonly courier: Courier;
  readonly #options: DispatchOptions;
  /** What is being sealed on its way into the outbox. */
  readonly #sealing = new Set<Promise<void>>();

  constructor(file: string, options: DispatchOptions) {
    this.#options = options;
    this.backlog = new Backlog(file, options);
    this.courier = new Courier(this.backlog, options.publish);
  }

  get pending(): number {
    return this.backlog.size + this.#sealing.size;
  }

  enqueue<Channel extends Lane>(
    channel: Channel,
    header: Omit<SeatMessage<Channel extends 'amendment' ? 'submission' : Channel>, 'delivery'>,
    body: Uint8Array = new Uint8Array(),
    id: string = randomUUID(),
  ): void {
    if (body.length <= maxBodyBytes)
      this.backlog.add({ id, channel, payload: pack({ delivery: id, ...header }, body) });
    else this.#options.onProblem(`A ${channel} of ${body.length} bytes was not sent: the limit is ${maxBodyBytes}.`);
    this.courier.deliver();
  }

  /** Enqueues in the order of the calls, however long each takes to seal. */
  async sealForHub(body: Uint8Array, enqueue: (sealed: Uint8Array) => void): Promise<void> {
    const hubKey = this.#options.hubKey();
    if (!hubKey) throw new Error('This seat has never reached its hub, so it has no key to seal to');
    const sealing = Promise.allSettled(this.#sealing)
      .then(() => seal(hubKey, body))
      .then(enqueue);
    this.#sealing.add(sealing);
    await sealing.finally(() => this.#sealing.delete(sealing));
  }

  dropRechecks(attempt: string): void {
    for (const id of this.backlog.idsIn('submission')) {
      const { kind, content } = unpack(seatMessageSchemas.submission, this.backlog.payloadOf(id))?.header ?? {};
      if (kind === 'recheck' && (content as { attempt: string }).attempt === attempt) this.backlog.remove(id);
    }
  }

  /** What is pending stays in the outbox. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#sealing);
    this.courier.close();
    this.backlog.close();
  }
}
