import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import mqtt, { type MqttClient } from 'mqtt';
import { readSeatClock } from '../../protocol/clock.ts';
import { pack, unpack } from '../../protocol/envelope.ts';
import { type AnswerOf, type AskOptions, Exchange, type Handler, type RequestOf } from '../../protocol/exchange.ts';
import type { Flag } from '../../protocol/flag.ts';
import { type HubRequests, hubRequests, type SeatRequests, seatRequests } from '../../protocol/requests.ts';
import { type SealedClip, seal } from '../../protocol/sealing.ts';
import {
  type Assignment,
  type ClipHeader,
  type ClockReading,
  clipHeaderSchema,
  type HiddenClip,
  liveFlagSchema,
  maxBodyBytes,
  maxFrameBytes,
  type Receipt,
  type SeatCredentials,
  type SeatMessage,
  type SeatStatus,
  seatMessageSchemas,
} from '../../protocol/seat-messages.ts';
import { type ChannelFromSeat, channelsToSeat, seatTopic } from '../../protocol/topics.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { Backlog, type Lane } from './backlog.ts';
import { Courier } from './courier.ts';
import { type Amendment, type OpenSeat, Orders } from './orders.ts';
import { refusals } from './refusals.ts';

/** A cut cable is noticed after one and a half of these. */
const keepaliveSeconds = 10;
const reconnectMs = 1000;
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

/** A seat's connection to its hub. It connects at once, and again whenever it is cut. */
export class HubLink extends EventEmitter<HubLinkEvents> {
  readonly #seat: string;
  readonly #orders: Orders;
  readonly #backlog: Backlog;
  readonly #clock: () => ClockReading;
  readonly #courier: Courier;
  readonly #client: MqttClient;
  readonly #exchange: Exchange<SeatRequests, HubRequests, 'hub'>;
  readonly #clockReports: NodeJS.Timeout;
  /** What is being sealed on its way into the outbox. */
  readonly #sealing = new Set<Promise<void>>();
  #connected = false;
  #lastProblem = '';

  constructor({ credentials: { seat, url, ca, cert, key }, directory, clock = readSeatClock }: HubLinkOptions) {
    super();
    this.#seat = seat;
    this.#clock = clock;
    // The first reading fixes the clock's origin, which processes started after this inherit.
    clock();
    const backlog = new Backlog(join(directory, 'outbox.sqlite'), {
      onProblem: (message) => this.emit('problem', message),
      onClipShed: (payload) => this.#reportShedClip(payload),
    });
    this.#backlog = backlog;
    this.#courier = new Courier(backlog, (channel, payload) => this.#publish(channel, payload));
    const amendments = backlog.idsIn('amendment').map((id) => ({ id, payload: backlog.payloadOf(id) }));
    this.#orders = new Orders(join(directory, 'assignment.json'), amendments);
    if (this.assignment || this.vacancy) process.nextTick(() => this.emit('assignment', this.assignment));
    this.#exchange = new Exchange({
      asks: seatRequests,
      answers: hubRequests,
      send: (payload) => this.#publish('to-hub', payload),
      onFault: (kind, error) => this.emit('problem', `Could not answer the hub's ${kind}: ${error}`),
    });
    this.#clockReports = setInterval(() => this.#keepUp(), clockReportMs);
    this.#client = mqtt.connect(url, {
      ca,
      cert,
      key,
      clientId: seat,
      protocolVersion: 4,
      keepalive: keepaliveSeconds,
      reconnectPeriod: reconnectMs,
      reconnectOnConnackError: true,
      resubscribe: false,
      queueQoSZero: false,
      will: { topic: seatTopic(seat, 'offline'), payload: pack({}), qos: 0, retain: false },
    });
    this.#client.on('connect', () => this.#subscribe());
    this.#client.on('close', () => this.#setConnected(false));
    this.#client.on('message', (topic, payload) => this.#receive(topic, payload));
    this.#client.on('error', ({ message }) => {
      if (message !== this.#lastProblem) this.emit('problem', `Cannot reach the hub at ${url}: ${message}`);
      this.#lastProblem = message;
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
    return this.#connected;
  }

  /** Flags, clips and submissions that still await a receipt. */
  get pending(): number {
    return this.#backlog.size + this.#sealing.size;
  }

  /**
   * Send two to five a second: a seat without frames shows as not monitored. Returns false when the frame was
   * dropped, as it is with the hub away or the connection busy, and whenever it is not an avatar.
   */
  sendFrame({ mode, jpeg }: HiddenJpeg): boolean {
    if (!this.assignment || mode !== 'avatar' || this.#client.stream.writableLength > maxFrameBytes) return false;
    const header: SeatMessage<'frame'> = { attempt: this.assignment.attempt, mode };
    return this.#publish('frame', pack(header, jpeg));
  }

  /** Call it every second. The link never repeats it unasked, so a hung agent shows as not monitored. */
  sendStatus(status: SeatStatus): void {
    const header: SeatMessage<'status'> = { attempt: this.assignment?.attempt ?? null, status };
    this.#publish('status', pack(header));
  }

  /** Call it when the flag is raised and again when it ends, with times from `readSeatClock`. */
  sendFlag(flag: Flag): void {
    const attempt = this.assignment?.attempt ?? null;
    this.#enqueue('flag', { clock: this.#clock(), attempt, flag: liveFlagSchema.parse(flag) });
  }

  /**
   * Call it after `sendFlag`. Of a flag's hidden clips, the hub keeps the longest. A mask or blur clip shows real
   * eyes, so it is sealed to the hub's key first. Resolves once it is in the outbox.
   */
  async sendClip({ mp4, ...clip }: HiddenClip): Promise<void> {
    if (clip.mode === 'avatar') this.#enqueueClip(clip, mp4);
    else await this.#sealForHub(mp4, (sealed) => this.#enqueueClip(clip, sealed));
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
    return this.#sealForHub(body, (sealed) => this.#enqueue('submission', { kind, content }, sealed));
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
    const [id, amendment] = [randomUUID(), { kind, amends: { assignment, savedMs: Date.now() } }];
    const saved = this.#courier.holdFor(() =>
      this.#sealForHub(body, (sealed) => {
        this.#enqueue('amendment', { ...amendment, content }, sealed, id);
        if (kind === 'withdraw-consent') this.#dropRechecks(assignment.attempt);
      }),
    );
    this.#changeOrders(() => this.#orders.amend(id, amendment));
    return saved;
  }

  answer<Kind extends keyof HubRequests>(kind: Kind, handler: Handler<HubRequests, Kind, 'hub'>): void {
    this.#exchange.answer(kind, handler);
  }

  /** Connects again with a renewed certificate. Save it first: the hub then retires the old one. */
  useCertificate({ cert, key }: Pick<SeatCredentials, 'cert' | 'key'>): void {
    Object.assign(this.#client.options, { cert, key });
    this.#client.stream.destroy();
  }

  /** Leaves without a goodbye, so that the last will tells the hub. What is pending stays in the outbox. */
  async close(): Promise<void> {
    clearInterval(this.#clockReports);
    this.#client.removeAllListeners('message');
    this.#setConnected(false);
    await Promise.allSettled([this.#client.endAsync(true), ...this.#sealing]);
    this.#courier.close();
    this.#backlog.close();
  }

  #subscribe(): void {
    const topics = channelsToSeat.map((channel) => seatTopic(this.#seat, channel));
    this.#client.subscribe(topics, { qos: 0 }, (error) => this.#setConnected(!error));
  }

  #setConnected(connected: boolean): void {
    if (connected === this.#connected) return;
    this.#connected = connected;
    this.#lastProblem = '';
    // The hub must know this clock before it takes any time read from it.
    this.#publish('clock', pack(this.#clock()));
    if (!connected) this.#exchange.abandon();
    this.#courier.setRunning(connected);
    this.emit('connection', connected);
  }

  #keepUp(): void {
    this.#publish('clock', pack(this.#clock()));
    this.#backlog.save();
    if (this.#connected) this.#changeOrders(() => this.#orders.confirm());
  }

  #receive(topic: string, payload: Buffer): void {
    if (topic === seatTopic(this.#seat, 'to-seat')) this.#exchange.take('hub', payload);
    else if (topic === seatTopic(this.#seat, 'receipt'))
      this.#settle(unpack(seatMessageSchemas.receipt, payload)?.header);
    else {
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
    if (!receipt || !this.#courier.settle(receipt.delivery)) return;
    this.#changeOrders(() => this.#orders.settle(receipt.delivery));
    if (receipt.refused) this.emit('problem', `The hub refused ${refusals[receipt.refused]}.`);
    this.emit('receipt', receipt);
  }

  #dropRechecks(attempt: string): void {
    for (const id of this.#backlog.idsIn('submission')) {
      const { kind, content } = unpack(seatMessageSchemas.submission, this.#backlog.payloadOf(id))?.header ?? {};
      if (kind === 'recheck' && (content as RequestOf<SeatRequests, 'recheck'>).attempt === attempt)
        this.#backlog.remove(id);
    }
  }

  #reportShedClip(payload: Buffer): void {
    const flagId = unpack(seatMessageSchemas.clip, payload)?.header.clip.flagId;
    this.emit('problem', 'Dropped the oldest clip, since the disk is full.');
    if (flagId && this.#orders.hubKey) void this.submit('clips-lost', { flags: [flagId], cause: 'disk-full' });
  }

  /** Enqueues in the order of the calls, however long each takes to seal. */
  async #sealForHub(body: Uint8Array, enqueue: (sealed: Uint8Array) => void): Promise<void> {
    const { hubKey } = this.#orders;
    if (!hubKey) throw new Error('This seat has never reached its hub, so it has no key to seal to');
    const sealing = Promise.allSettled(this.#sealing)
      .then(() => seal(hubKey, body))
      .then(enqueue);
    this.#sealing.add(sealing);
    await sealing.finally(() => this.#sealing.delete(sealing));
  }

  #enqueueClip(clip: ClipHeader, body: Uint8Array): void {
    this.#enqueue('clip', { clock: this.#clock(), clip: clipHeaderSchema.parse(clip) }, body);
  }

  #enqueue<Channel extends Lane>(
    channel: Channel,
    header: Omit<SeatMessage<Channel extends 'amendment' ? 'submission' : Channel>, 'delivery'>,
    body: Uint8Array = new Uint8Array(),
    id: string = randomUUID(),
  ): void {
    if (body.length <= maxBodyBytes)
      this.#backlog.add({ id, channel, payload: pack({ delivery: id, ...header }, body) });
    else this.emit('problem', `A ${channel} of ${body.length} bytes was not sent: the limit is ${maxBodyBytes}.`);
    this.#courier.deliver();
  }

  /** Always QoS 0: the broker's own acknowledgement precedes the commit, so only a receipt counts. */
  #publish(channel: ChannelFromSeat, payload: Buffer): boolean {
    if (this.#connected) this.#client.publish(seatTopic(this.#seat, channel), payload, { qos: 0 });
    return this.#connected;
  }
}
