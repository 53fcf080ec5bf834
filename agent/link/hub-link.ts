import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readSeatClock } from '../../protocol/clock.ts';
import { pack, unpack } from '../../protocol/envelope.ts';
import { type AnswerOf, type AskOptions, Exchange, type Handler, type RequestOf } from '../../protocol/exchange.ts';
import type { Flag } from '../../protocol/flag.ts';
import { type HubRequests, hubRequests, type SeatRequests, seatRequests } from '../../protocol/requests.ts';
import type { SealedClip } from '../../protocol/sealing.ts';
import {
  type Assignment,
  type ClipHeader,
  type ClockReading,
  clipHeaderSchema,
  type HiddenClip,
  liveFlagSchema,
  maxFrameBytes,
  type Receipt,
  type SeatCredentials,
  type SeatMessage,
  type SeatStatus,
  seatMessageSchemas,
} from '../../protocol/seat-messages.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { type Amendment, storable } from './amendments.ts';
import { type ChannelToSeat, Connection } from './connection.ts';
import { Dispatch } from './dispatch.ts';
import { type OpenSeat, Orders } from './orders.ts';
import { refusals } from './refusals.ts';

const clockReportMs = 5000;

export interface HubLinkOptions {
  credentials: SeatCredentials;
  /** Holds the outbox and the last assignment. With the same folder, a restarted agent carries on, hub or no hub. */
  directory: string;
  /** The clock that flags' and clips' times are on. The default is `readSeatClock`. */
  clock?: () => ClockReading;
}

export interface HubLinkEvents {
  /** On each change of it or of the vacancy, and on starting with a saved one. Null means an empty seat. */
  assignment: [Assignment | null];
  connection: [connected: boolean];
  /** A flag, clip or submission has left the outbox. */
  receipt: [Receipt];
  /** One line for the seat's log. The link carries on by itself. */
  problem: [message: string];
}

/** All that a seat tells its hub and hears from it, whether the hub is there just now or not. */
export class HubLink extends EventEmitter<HubLinkEvents> {
  readonly #orders: Orders;
  readonly #dispatch: Dispatch;
  readonly #clock: () => ClockReading;
  readonly #connection: Connection;
  readonly #exchange: Exchange<SeatRequests, HubRequests, 'hub'>;
  readonly #clockReports: NodeJS.Timeout;
  #wantsSmallFrames = false;

  constructor({ credentials, directory, clock = readSeatClock }: HubLinkOptions) {
    super();
    this.#clock = clock;
    // The first reading fixes the clock's origin, which processes started after this inherit.
    clock();
    this.#dispatch = new Dispatch(join(directory, 'outbox.sqlite'), {
      hubKey: () => this.#orders.hubKey,
      publish: (channel, payload) => this.#connection.publish(channel, payload),
      onProblem: (message) => this.emit('problem', message),
      onClipShed: (payload) => this.#reportShedClip(payload),
    });
    const { backlog } = this.#dispatch;
    const amendments = backlog.idsIn('amendment').map((id) => ({ id, payload: backlog.payloadOf(id) }));
    this.#orders = new Orders(join(directory, 'assignment.json'), amendments);
    if (this.assignment || this.vacancy) process.nextTick(() => this.emit('assignment', this.assignment));
    this.#exchange = new Exchange({
      asks: seatRequests,
      answers: hubRequests,
      send: (payload) => this.#connection.publish('to-hub', payload),
      onFault: (kind, error) => this.emit('problem', `Could not answer the hub's ${kind}: ${error}`),
    });
    this.#clockReports = setInterval(() => this.#keepUp(), clockReportMs);
    this.#connection = new Connection(credentials, {
      onChange: (connected) => this.#followConnection(connected),
      onMessage: (channel, payload) => this.#receive(channel, payload),
      onProblem: (message) => this.emit('problem', message),
    });
  }

  get assignment(): Assignment | null {
    return this.#orders.current?.assignment ?? null;
  }

  /** Null unless the box is empty and open for check-in. */
  get vacancy(): OpenSeat | null {
    return this.#orders.current?.vacancy ?? null;
  }

  get connected(): boolean {
    return this.#connection.connected;
  }

  /** Seconds since 1970 on the hub's clock, counted on from its last assignment. */
  get hubTime(): number {
    return this.#orders.hubTime;
  }

  /** Whether the hub has given an assignment, or none, since the agent started. */
  get hasHeardHub(): boolean {
    return this.#orders.hasHeardHub;
  }

  /** The hub asks for them when a sitting is too crowded for its feed. */
  get wantsSmallFrames(): boolean {
    return this.#wantsSmallFrames;
  }

  /** Flags, clips and submissions that still await a receipt. */
  get pending(): number {
    return this.#dispatch.pending;
  }

  /**
   * Send two to five a second: a seat without frames shows as not monitored. Returns false when the frame was
   * dropped, as it is with the hub away or the connection busy, and whenever it is not an avatar.
   */
  sendFrame({ mode, jpeg }: HiddenJpeg): boolean {
    if (!this.assignment || mode !== 'avatar' || this.#connection.unsentBytes > maxFrameBytes) return false;
    const header: SeatMessage<'frame'> = { attempt: this.assignment.attempt, mode };
    return this.#connection.publish('frame', pack(header, jpeg));
  }

  /** Call it every second. The link never repeats it unasked, so a hung agent shows as not monitored. */
  sendStatus(status: SeatStatus): void {
    const header: SeatMessage<'status'> = { attempt: this.assignment?.attempt ?? null, status };
    this.#connection.publish('status', pack(header));
  }

  /** Call it when the flag is raised and again when it ends, with times from `readSeatClock`. */
  sendFlag(flag: Flag): void {
    const attempt = this.assignment?.attempt ?? null;
    this.#dispatch.enqueue('flag', { clock: this.#clock(), attempt, flag: liveFlagSchema.parse(flag) });
  }

  /**
   * Call it after `sendFlag`. Of a flag's hidden clips, the hub keeps the longest. A mask or blur clip shows real
   * eyes, so it is sealed to the hub's key first. Resolves once it is in the outbox.
   */
  async sendClip({ mp4, ...clip }: HiddenClip): Promise<void> {
    if (clip.mode === 'avatar') this.#enqueueClip(clip, mp4);
    else await this.#dispatch.sealForHub(mp4, (sealed) => this.#enqueueClip(clip, sealed));
  }

  /** Call it after `sendFlag`, or in answer to `seal-recent`. Of a flag's sealed clips, the hub keeps the longest. */
  sendSealedClip({ sealed, ...span }: SealedClip): void {
    this.#enqueueClip({ ...span, mode: 'plain' }, sealed);
  }

  /** Null when the hub is away, fails or takes too long. Nothing is stored or sent again. */
  ask<Kind extends keyof SeatRequests>(
    kind: Kind,
    request: RequestOf<SeatRequests, Kind>,
    options?: AskOptions,
  ): Promise<AnswerOf<SeatRequests, Kind> | null> {
    return this.#exchange.ask('hub', kind, request, options);
  }

  /**
   * A request that must arrive, and whose answer is not wanted. It waits in the outbox, with its body sealed to the
   * hub's key. The hub may handle it twice, so it needs an id of its own. Resolves once it is on disk.
   */
  submit<Kind extends keyof SeatRequests>(
    kind: Kind,
    content: RequestOf<SeatRequests, Kind>,
    body: Uint8Array = new Uint8Array(),
  ): Promise<void> {
    return this.#dispatch.sealForHub(body, (sealed) => this.#dispatch.enqueue('submission', { kind, content }, sealed));
  }

  /**
   * Changes the assignment at once, on the seat's own word, and submits the reason ahead of all else. The change holds,
   * through a restart too and whatever the hub says meanwhile, until the hub has handled that.
   */
  amendAssignment<Kind extends Amendment['kind']>(
    assignment: Assignment,
    kind: Kind,
    content: RequestOf<SeatRequests, Kind>,
    body: Uint8Array = new Uint8Array(),
  ): Promise<void> {
    const [id, amendment] = [randomUUID(), { kind, amends: { assignment: storable(assignment), savedMs: Date.now() } }];
    const saved = this.#dispatch.courier.holdFor(() =>
      this.#dispatch.sealForHub(body, (sealed) => {
        this.#dispatch.enqueue('amendment', { ...amendment, content }, sealed, id);
        if (kind === 'withdraw-consent') this.#dispatch.dropRechecks(assignment.attempt);
      }),
    );
    this.#changeOrders(() => this.#orders.amend(id, amendment));
    return saved;
  }

  answer<Kind extends keyof HubRequests>(kind: Kind, handler: Handler<HubRequests, Kind, 'hub'>): void {
    this.#exchange.answer(kind, handler);
  }

  /** Connects again with a renewed certificate. Save it first: the hub then retires the old one. */
  useCertificate(renewed: Pick<SeatCredentials, 'cert' | 'key'>): void {
    this.#connection.useCertificate(renewed);
  }

  /** What is pending stays in the outbox. */
  async close(): Promise<void> {
    clearInterval(this.#clockReports);
    await Promise.allSettled([this.#connection.close()]);
    await this.#dispatch.close();
  }

  #followConnection(connected: boolean): void {
    // The hub must know this clock before it takes any time read from it.
    this.#connection.publish('clock', pack(this.#clock()));
    this.#wantsSmallFrames = false;
    if (!connected) this.#exchange.abandon();
    this.#dispatch.courier.setRunning(connected);
    this.emit('connection', connected);
  }

  #keepUp(): void {
    this.#connection.publish('clock', pack(this.#clock()));
    this.#dispatch.backlog.save();
    if (this.connected) this.#changeOrders(() => this.#orders.confirm());
  }

  #receive(channel: ChannelToSeat, payload: Buffer): void {
    if (channel === 'to-seat') this.#exchange.take('hub', payload);
    else if (channel === 'receipt') this.#settle(unpack(seatMessageSchemas.receipt, payload)?.header);
    else if (channel === 'frame-size') {
      this.#wantsSmallFrames = unpack(seatMessageSchemas['frame-size'], payload)?.header.small ?? false;
    } else {
      const told = unpack(seatMessageSchemas.assignment, payload)?.header;
      if (told) this.#changeOrders(() => this.#orders.hear(told));
    }
  }

  #changeOrders(change: () => void): void {
    const before = this.#orders.current;
    try {
      change();
    } catch (error) {
      this.emit('problem', `Could not save the assignment, so a restart will need the hub: ${error}`);
    }
    if (!isDeepStrictEqual(this.#orders.current, before)) this.emit('assignment', this.assignment);
  }

  #settle(receipt: Receipt | undefined): void {
    if (!receipt || !this.#dispatch.courier.settle(receipt.delivery)) return;
    this.#changeOrders(() => this.#orders.settle(receipt.delivery));
    if (receipt.refused) this.emit('problem', `The hub refused ${refusals[receipt.refused]}.`);
    this.emit('receipt', receipt);
  }

  #reportShedClip(payload: Buffer): void {
    const flagId = unpack(seatMessageSchemas.clip, payload)?.header.clip.flagId;
    this.emit('problem', 'Dropped the oldest clip, since the disk is full.');
    if (flagId && this.#orders.hubKey) void this.submit('clips-lost', { flags: [flagId], cause: 'disk-full' });
  }

  #enqueueClip(clip: ClipHeader, body: Uint8Array): void {
    this.#dispatch.enqueue('clip', { clock: this.#clock(), clip: clipHeaderSchema.parse(clip) }, body);
  }
}
