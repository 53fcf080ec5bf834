import { z } from 'zod';
import { maxHeaderBytes, unpack } from '../../protocol/envelope.ts';
import { looksSealed, unseal } from '../../protocol/sealing.ts';
import { type Receipt, type Refusal, type SeatMessage, seatMessageSchemas } from '../../protocol/seat-messages.ts';
import type { ChannelFromSeat } from '../../protocol/topics.ts';
import { theHub } from '../audit/events.ts';
import { cleanMp4 } from '../feed/clean-mp4.ts';
import type { Records } from '../records.ts';
import type { Room } from '../sittings/room.ts';
import type { SeatClocks } from './clocks.ts';
import type { SeatExchange } from './handlers.ts';
import { WaitingRoom } from './waiting-room.ts';

/** A flag every ten seconds for a whole three-hour exam. Only a faulty seat sends more. */
export const maxFlagsPerAttempt = 1000;
/** Hours of video. It keeps one seat from filling the disk that all share. */
const maxClipBytesPerAttempt = 1024 ** 3;
/** Of each kind, in memory until it is stored. A proctor waits for a flag's re-check, so nothing else takes its place. */
const maxWaitingBytes = { clip: 16 * 1024 ** 2, submission: 4 * 1024 ** 2, "flag's re-check": 8 * 1024 ** 2 };
const forFlagSchema = z.object({ cause: z.literal('flag') });
const deliverySchema = z.object({ delivery: z.uuid() });

export interface IntakeOptions {
  records: Records;
  room: Room;
  clocks: SeatClocks;
  exchange: SeatExchange;
  /** While it is false, clips get no receipt, and so wait at their seats. */
  hasRoomForClips(): boolean;
  sendReceipt(seat: string, receipt: Receipt): void;
  askForFrames(seat: string, size: SeatMessage<'frame-size'>): void;
  onFault(doing: string, error: unknown): void;
}

/** Takes what seats send. A receipt follows the commit; after a fault there is none, so the seat sends again. */
export class Intake {
  readonly #options: IntakeOptions;
  #isClosing = false;
  readonly #waiting = {
    clip: new WaitingRoom(maxWaitingBytes.clip),
    submission: new WaitingRoom(maxWaitingBytes.submission),
    "flag's re-check": new WaitingRoom(maxWaitingBytes["flag's re-check"]),
  };
  /** Those of this turn of the event loop. They share one commit. */
  readonly #flags: { seat: string; message: SeatMessage<'flag'> }[] = [];

  constructor(options: IntakeOptions) {
    this.#options = options;
  }

  take(seat: string, channel: ChannelFromSeat, payload: Buffer): void {
    if (this.#isClosing) return;
    try {
      if (!this.#dispatch(seat, channel, payload)) this.#refuseMalformed(seat, payload);
    } catch (error) {
      this.#options.onFault(`take a ${channel} from seat ${seat}`, error);
    }
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    this.#commitFlags();
    await Promise.all(Object.values(this.#waiting).map((room) => room.emptied()));
  }

  /** False when the payload is not the channel's message. */
  #dispatch(seat: string, channel: ChannelFromSeat, payload: Buffer): boolean {
    const { room, clocks, exchange, askForFrames } = this.#options;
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
        return read(seatMessageSchemas.frame, (header, jpeg) => {
          const ruling = room.takeFrame(seat, header, jpeg);
          if (ruling === 'taken-but-large') askForFrames(seat, { small: true });
          if (ruling === 'taken-but-small') askForFrames(seat, { small: false });
        });
      case 'clock':
        return read(seatMessageSchemas.clock, (reading) => clocks.measure(seat, reading));
      case 'to-hub':
        return exchange.take(seat, payload);
      case 'flag':
        return read(seatMessageSchemas.flag, (message) => {
          if (this.#flags.push({ seat, message }) === 1) setImmediate(() => this.#commitFlags());
        });
      case 'clip':
        return read(seatMessageSchemas.clip, (header, body) => {
          if (!this.#options.hasRoomForClips()) return;
          this.#queue(seat, channel, header.delivery, body, () => this.#storeClip(seat, header, body));
        });
      case 'submission':
        return read(seatMessageSchemas.submission, (header, body) => {
          const kind = forFlagSchema.safeParse(header.content).success ? "flag's re-check" : channel;
          this.#queue(seat, kind, header.delivery, body, () => this.#submit(seat, header, body));
        });
    }
  }

  /** Without an answer, one bad message would block the seat's outbox for ever. */
  #refuseMalformed(seat: string, payload: Buffer): void {
    const message = unpack(deliverySchema, payload);
    if (message) this.#options.sendReceipt(seat, { delivery: message.header.delivery, refused: 'malformed' });
  }

  #commitFlags(): void {
    const { records, sendReceipt, onFault } = this.#options;
    const arrived = this.#flags.splice(0);
    const store = ({ seat, message }: (typeof arrived)[number]): { seat: string; receipt: Receipt }[] => {
      try {
        const refused = records.atomically(() => this.#storeFlag(seat, message));
        return [{ seat, receipt: { delivery: message.delivery, refused } }];
      } catch (error) {
        // On a full disk SQLite has undone the others too.
        if (!records.database.inTransaction) throw error;
        onFault(`take a flag from seat ${seat}`, error);
        return [];
      }
    };
    try {
      const stored = arrived.length > 0 ? records.atomically(() => arrived.flatMap(store)) : [];
      for (const { seat, receipt } of stored) sendReceipt(seat, receipt);
    } catch (error) {
      onFault('store flags', error);
    }
  }

  #storeFlag(seat: string, { attempt, flag, clock }: SeatMessage<'flag'>): Refusal | null {
    const { sittings, flags, cases, audit } = this.#options.records;
    const known = flags.fromSeat(seat, flag.id);
    // A flag stays with the candidate who raised it, even if it ends after the next one has sat down.
    const owner = sittings.attempt(known?.attempt ?? attempt ?? '');
    if (!owner) return 'unknown-attempt';
    const shift = this.#options.clocks.shiftOf(seat, clock, owner.startedMs);
    // A seat that was cut off when its candidate was moved goes on watching an empty chair.
    if (!known && !sittings.wasAt(owner, seat, 1000 * (flag.start + shift.seconds))) return 'unknown-attempt';
    if (!known && flags.count(owner.id) >= maxFlagsPerAttempt) {
      if (!audit.about('subject', owner.id).some(({ event }) => event === 'flag-limit-reached')) {
        audit.record(theHub, 'flag-limit-reached', { subject: owner.id, candidate: owner.candidate });
      }
      return 'over-limit';
    }
    cases.report({ ...owner, seat }, flag, shift);
    return null;
  }

  #queue(
    seat: string,
    kind: keyof typeof maxWaitingBytes,
    delivery: string,
    body: Buffer,
    store: () => Promise<Refusal | null>,
  ): void {
    // It may be about a flag that came just before it.
    this.#commitFlags();
    this.#waiting[kind].admit(seat, maxHeaderBytes + body.length, async () => {
      try {
        this.#options.sendReceipt(seat, { delivery, refused: await store() });
      } catch (error) {
        if (!this.#isClosing) this.#options.onFault(`store a ${kind} from seat ${seat}`, error);
      }
    });
  }

  async #submit(seat: string, { kind, content }: SeatMessage<'submission'>, sealed: Buffer): Promise<Refusal | null> {
    const body = await unseal(this.#options.records.hubKey.privateKey, sealed);
    if (!body) return 'not-sealed';
    return (await this.#options.exchange.handle(seat, kind, content, body)) ? null : 'malformed';
  }

  async #storeClip(seat: string, { clip, clock }: SeatMessage<'clip'>, sent: Buffer): Promise<Refusal | null> {
    const { sittings, flags, cases, vault } = this.#options.records;
    const attempt = sittings.attempt(flags.fromSeat(seat, clip.flagId)?.attempt ?? '');
    if (!attempt) return 'unknown-flag';
    if (clip.mode !== 'plain' && clip.mode !== attempt.rules.hiding) return 'wrong-mode';
    const bytes = await this.#checkedBytes(clip.mode, sent);
    if (typeof bytes === 'string') return bytes;
    // The case may have expired, or its candidate been erased, while the clip was being checked.
    const flag = flags.fromSeat(seat, clip.flagId);
    if (!flag) return 'unknown-flag';
    if (vault.clipBytes(attempt.id) + bytes.length > maxClipBytesPerAttempt) {
      cases.loseClip(flag, "the seat was past its attempt's limit on clips");
      return 'over-limit';
    }
    const { seconds } = this.#options.clocks.shiftOf(seat, clock, attempt.startedMs);
    cases.attachClip(flag, { ...clip, start: clip.start + seconds, end: clip.end + seconds }, bytes);
    return null;
  }

  async #checkedBytes(mode: SeatMessage<'clip'>['clip']['mode'], sent: Buffer): Promise<Uint8Array | Refusal> {
    if (mode === 'plain') return looksSealed(sent) ? sent : 'not-sealed';
    const mp4 = mode === 'avatar' ? sent : await unseal(this.#options.records.hubKey.privateKey, sent);
    if (!mp4) return 'not-sealed';
    return cleanMp4(mp4) ?? 'not-h264';
  }
}
