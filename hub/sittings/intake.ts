import { z } from 'zod';
import { unpack } from '../../protocol/envelope.ts';
import { type Receipt, type Refusal, type SeatMessage, seatMessageSchemas } from '../../protocol/seat-messages.ts';
import type { ChannelFromSeat } from '../../protocol/topics.ts';
import { cleanMp4 } from '../feed/clean-mp4.ts';
import type { Feed } from '../feed/feed.ts';
import type { Room, Stores } from './room.ts';

const deliverySchema = z.object({ delivery: z.uuid() });

export interface IntakeOptions {
  stores: Stores;
  room: Room;
  feed: Feed;
  scratchDirectory: string;
  sendReceipt(seat: string, receipt: Receipt): void;
  onFault(doing: string, error: unknown): void;
}

/** Takes what seats send. A receipt follows the commit; after a fault there is none, so the seat sends again. */
export class Intake {
  readonly #options: IntakeOptions;
  readonly #closing = new AbortController();
  /** Clips are cleaned one at a time, and a seat has at most one waiting. */
  #clipQueue: Promise<void> = Promise.resolve();
  readonly #seatsInQueue = new Set<string>();

  constructor(options: IntakeOptions) {
    this.#options = options;
  }

  take(seat: string, channel: ChannelFromSeat, payload: Buffer): void {
    if (this.#closing.signal.aborted) return;
    try {
      if (!this.#dispatch(seat, channel, payload)) this.#refuseMalformed(seat, payload);
    } catch (error) {
      this.#options.onFault(`take a ${channel} from seat ${seat}`, error);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#clipQueue;
  }

  /** False when the payload is not the channel's message. */
  #dispatch(seat: string, channel: ChannelFromSeat, payload: Buffer): boolean {
    const { room, sendReceipt } = this.#options;
    const read = <Header>(schema: z.ZodType<Header>, handle: (header: Header, body: Buffer) => void): boolean => {
      const message = unpack(schema, payload);
      if (message) handle(message.header, message.body);
      return message !== null;
    };
    switch (channel) {
      case 'status':
        return read(seatMessageSchemas.status, (header) => room.takeStatus(seat, header));
      case 'offline':
        return read(seatMessageSchemas.offline, () => room.takeOffline(seat));
      case 'frame':
        return read(seatMessageSchemas.frame, (header, jpeg) => room.takeFrame(seat, header, jpeg));
      case 'flag':
        return read(seatMessageSchemas.flag, (header) =>
          sendReceipt(seat, { delivery: header.delivery, refused: this.#storeFlag(seat, header) }),
        );
      case 'clip':
        return read(seatMessageSchemas.clip, (header, mp4) => this.#queueClip(seat, header, mp4));
    }
  }

  /** Without an answer, one bad message would block the seat's outbox for ever. */
  #refuseMalformed(seat: string, payload: Buffer): void {
    const message = unpack(deliverySchema, payload);
    if (message) this.#options.sendReceipt(seat, { delivery: message.header.delivery, refused: 'malformed' });
  }

  #storeFlag(seat: string, { attempt, flag }: SeatMessage<'flag'>): Refusal | null {
    const { stores, feed } = this.#options;
    // A flag stays with the candidate who raised it, even if it ends after the next one has sat down.
    const owner = stores.sittings.attempt(stores.flags.fromSeat(seat, flag.id)?.attempt ?? attempt ?? '');
    if (owner?.seat !== seat) return 'unknown-attempt';
    feed.flags(stores.flags.save(owner.id, flag));
    return null;
  }

  #queueClip(seat: string, header: SeatMessage<'clip'>, mp4: Buffer): void {
    if (this.#seatsInQueue.has(seat)) return;
    this.#seatsInQueue.add(seat);
    this.#clipQueue = this.#clipQueue.then(async () => {
      try {
        const refused = await this.#storeClip(seat, header, mp4);
        this.#options.sendReceipt(seat, { delivery: header.delivery, refused });
      } catch (error) {
        if (!this.#closing.signal.aborted) this.#options.onFault(`store a clip from seat ${seat}`, error);
      } finally {
        this.#seatsInQueue.delete(seat);
      }
    });
  }

  async #storeClip(seat: string, { clip }: SeatMessage<'clip'>, sent: Buffer): Promise<Refusal | null> {
    const { stores, feed, scratchDirectory } = this.#options;
    this.#closing.signal.throwIfAborted();
    const flag = stores.flags.fromSeat(seat, clip.flagId);
    if (!flag) return 'unknown-flag';
    if (clip.mode !== stores.sittings.get(flag.sitting).hiding) return 'wrong-mode';
    const mp4 = await cleanMp4(sent, scratchDirectory, this.#closing.signal);
    if (!mp4) return 'not-h264';
    feed.flags(stores.flags.saveClip(flag.id, { ...clip, mp4 }));
    return null;
  }
}
