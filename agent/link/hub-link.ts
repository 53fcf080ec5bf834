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
  type Refusal,
  type SeatCredentials,
  type SeatMessage,
  type SeatStatus,
  seatMessageSchemas,
} from '../../protocol/seat-messages.ts';
import { type ChannelFromSeat, channelsToSeat, seatTopic } from '../../protocol/topics.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { Courier, type DurableChannel } from './courier.ts';
import { loadAssignment, saveAssignment } from './saved-assignment.ts';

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
  /** On each change, and on starting with a saved one. Null means that the seat has been emptied. */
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
  readonly #assignmentFile: string;
  readonly #clock: () => ClockReading;
  readonly #courier: Courier;
  readonly #client: MqttClient;
  readonly #exchange: Exchange<SeatRequests, HubRequests, 'hub'>;
  readonly #clockReports: NodeJS.Timeout;
  /** What is being sealed on its way into the outbox. */
  readonly #sealing = new Set<Promise<void>>();
  #told: SeatMessage<'assignment'> | undefined;
  #connected = false;
  #lastProblem = '';

  constructor({ credentials: { seat, url, ca, cert, key }, directory, clock = readSeatClock }: HubLinkOptions) {
    super();
    this.#seat = seat;
    this.#clock = clock;
    // The first reading fixes the clock's origin, which processes started after this inherit.
    clock();
    this.#courier = new Courier(join(directory, 'outbox.sqlite'), (channel, payload) =>
      this.#publish(channel, payload),
    );
    this.#assignmentFile = join(directory, 'assignment.json');
    this.#told = loadAssignment(this.#assignmentFile);
    if (this.assignment) process.nextTick(() => this.emit('assignment', this.assignment));
    this.#exchange = new Exchange({
      asks: seatRequests,
      answers: hubRequests,
      send: (payload) => this.#publish('to-hub', payload),
      onFault: (kind, error) => this.emit('problem', `Could not answer the hub's ${kind}: ${error}`),
    });
    this.#clockReports = setInterval(() => this.#publish('clock', pack(clock())), clockReportMs);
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
    return this.#told?.assignment ?? null;
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** Flags, clips and submissions that still await a receipt. */
  get pending(): number {
    return this.#courier.pending + this.#sealing.size;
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

  #receive(topic: string, payload: Buffer): void {
    if (topic === seatTopic(this.#seat, 'to-seat')) this.#exchange.take('hub', payload);
    else if (topic === seatTopic(this.#seat, 'receipt'))
      this.#settle(unpack(seatMessageSchemas.receipt, payload)?.header);
    else this.#follow(unpack(seatMessageSchemas.assignment, payload)?.header);
  }

  #follow(told: SeatMessage<'assignment'> | undefined): void {
    if (!told || isDeepStrictEqual(told, this.#told)) return;
    this.#told = told;
    try {
      saveAssignment(this.#assignmentFile, told);
    } catch (error) {
      this.emit('problem', `Could not save the assignment, so a restart will need the hub: ${error}`);
    }
    this.emit('assignment', told.assignment);
  }

  #settle(receipt: Receipt | undefined): void {
    if (!receipt || !this.#courier.settle(receipt.delivery)) return;
    if (receipt.refused) this.emit('problem', `The hub refused ${refusals[receipt.refused]}.`);
    this.emit('receipt', receipt);
  }

  async #sealForHub(body: Uint8Array, enqueue: (sealed: Uint8Array) => void): Promise<void> {
    if (!this.#told) throw new Error('This seat has never reached its hub, so it has no key to seal to');
    const sealing = seal(this.#told.hubKey, body).then(enqueue);
    this.#sealing.add(sealing);
    await sealing.finally(() => this.#sealing.delete(sealing));
  }

  #enqueueClip(clip: ClipHeader, body: Uint8Array): void {
    this.#enqueue('clip', { clock: this.#clock(), clip: clipHeaderSchema.parse(clip) }, body);
  }

  #enqueue<Channel extends DurableChannel>(
    channel: Channel,
    header: Omit<SeatMessage<Channel>, 'delivery'>,
    body: Uint8Array = new Uint8Array(),
  ): void {
    const id = randomUUID();
    if (body.length <= maxBodyBytes)
      this.#courier.add({ id, channel, payload: pack({ delivery: id, ...header }, body) });
    else this.emit('problem', `A ${channel} of ${body.length} bytes was not sent: the limit is ${maxBodyBytes}.`);
  }

  /** Always QoS 0: the broker's own acknowledgement precedes the commit, so only a receipt counts. */
  #publish(channel: ChannelFromSeat, payload: Buffer): boolean {
    if (this.#connected) this.#client.publish(seatTopic(this.#seat, channel), payload, { qos: 0 });
    return this.#connected;
  }
}

const refusals: Record<Refusal, string> = {
  malformed: 'a message that it could not read; run the same version on seat and hub',
  'unknown-attempt': 'a flag raised with no candidate seated here',
  'unknown-flag': 'a clip of a flag that this seat has not sent',
  'wrong-mode': "a clip that is not hidden in the sitting's mode",
  'not-h264': 'a clip that is not H.264 in MP4',
  'not-sealed': 'a clip or submission that was not sealed to the right key',
  'over-limit': "a flag or clip past the attempt's limit",
};
