import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import mqtt, { type MqttClient } from 'mqtt';
import { pack, unpack } from '../../protocol/envelope.ts';
import type { Flag } from '../../protocol/flag.ts';
import { type Delivery, Outbox } from '../../protocol/outbox.ts';
import {
  type Assignment,
  clipHeaderSchema,
  type HiddenClip,
  liveFlagSchema,
  maxClipBytes,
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

/** Ample for a hub under load to commit. Sending again is harmless, since the hub never doubles. */
const receiptTimeoutMs = 10_000;
/** A cut cable is noticed after one and a half of these. */
const keepaliveSeconds = 10;
const reconnectMs = 1000;

export interface HubLinkOptions {
  credentials: SeatCredentials;
  /** Holds the outbox. With the same folder, a restarted agent delivers what the last one could not. */
  directory: string;
}

export interface HubLinkEvents {
  /** On each change, and not again on reconnecting. Null means that the seat has been emptied. */
  assignment: [Assignment | null];
  connection: [connected: boolean];
  /** A flag or clip has left the outbox. */
  receipt: [Receipt];
  /** One line for the seat's log. The link carries on by itself. */
  problem: [message: string];
}

/** A seat's connection to its hub. It connects at once, and again whenever it is cut. */
export class HubLink extends EventEmitter<HubLinkEvents> {
  readonly #seat: string;
  readonly #outbox: Outbox;
  readonly #client: MqttClient;
  /** The one delivery of each channel that awaits its receipt, so that a slow clip never holds back a flag. */
  readonly #inFlight = new Map<Delivery['channel'], { id: string; timer: NodeJS.Timeout }>();
  #assignment: Assignment | null | undefined;
  #connected = false;
  #lastProblem = '';

  constructor({ credentials: { seat, url, ca, cert, key }, directory }: HubLinkOptions) {
    super();
    this.#seat = seat;
    this.#outbox = new Outbox(join(directory, 'outbox.sqlite'));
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
    return this.#assignment ?? null;
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** Flags and clips that still await a receipt. */
  get pending(): number {
    return this.#outbox.size;
  }

  /**
   * Send two to five a second: a seat without frames shows as not monitored. Returns false when the frame was
   * dropped, as it is with the hub away or the connection busy, and whenever it is not an avatar.
   */
  sendFrame({ mode, jpeg }: HiddenJpeg): boolean {
    if (!this.#assignment || mode !== 'avatar' || this.#client.stream.writableLength > maxFrameBytes) return false;
    const header: SeatMessage<'frame'> = { attempt: this.#assignment.attempt, mode };
    return this.#publish('frame', pack(header, jpeg));
  }

  /** Call it every second. The link never repeats it unasked, so a hung agent shows as not monitored. */
  sendStatus(status: SeatStatus): void {
    const header: SeatMessage<'status'> = { attempt: this.assignment?.attempt ?? null, status };
    this.#publish('status', pack(header));
  }

  /** Call it when the flag is raised and again when it ends, with times in seconds since 1970. */
  sendFlag(flag: Flag): void {
    const attempt = this.assignment?.attempt ?? null;
    const header: SeatMessage<'flag'> = { delivery: randomUUID(), attempt, flag: liveFlagSchema.parse(flag) };
    this.#enqueue({ id: header.delivery, channel: 'flag', payload: pack(header) });
  }

  /** Call it after `sendFlag`. A flag has one clip: of several, the hub keeps the longest. */
  sendClip({ mp4, ...clip }: HiddenClip): void {
    if (mp4.length > maxClipBytes) {
      this.emit('problem', `A clip of ${mp4.length} bytes was not sent: the limit is ${maxClipBytes}.`);
      return;
    }
    const header: SeatMessage<'clip'> = { delivery: randomUUID(), clip: clipHeaderSchema.parse(clip) };
    this.#enqueue({ id: header.delivery, channel: 'clip', payload: pack(header, mp4) });
  }

  /** Leaves without a goodbye, so that the last will tells the hub. What is pending stays in the outbox. */
  async close(): Promise<void> {
    this.#client.removeAllListeners('message');
    this.#setConnected(false);
    await this.#client.endAsync(true);
    this.#outbox.close();
  }

  #subscribe(): void {
    const topics = channelsToSeat.map((channel) => seatTopic(this.#seat, channel));
    this.#client.subscribe(topics, { qos: 0 }, (error) => this.#setConnected(!error));
  }

  #setConnected(connected: boolean): void {
    if (connected === this.#connected) return;
    this.#connected = connected;
    this.#lastProblem = '';
    for (const channel of this.#inFlight.keys()) this.#land(channel);
    this.emit('connection', connected);
    this.#deliver();
  }

  #receive(topic: string, payload: Buffer): void {
    if (topic === seatTopic(this.#seat, 'receipt')) {
      const receipt = unpack(seatMessageSchemas.receipt, payload);
      if (receipt) this.#settle(receipt.header);
      return;
    }
    const assignment = unpack(seatMessageSchemas.assignment, payload);
    if (!assignment || isDeepStrictEqual(assignment.header, this.#assignment)) return;
    this.#assignment = assignment.header;
    this.emit('assignment', assignment.header);
  }

  #settle(receipt: Receipt): void {
    if (!this.#outbox.remove(receipt.delivery)) return;
    for (const [channel, { id }] of this.#inFlight) if (id === receipt.delivery) this.#land(channel);
    if (receipt.refused) this.emit('problem', `The hub refused ${refusals[receipt.refused]}.`);
    this.emit('receipt', receipt);
    this.#deliver();
  }

  #enqueue(delivery: Delivery): void {
    this.#outbox.add(delivery);
    this.#deliver();
  }

  #deliver(): void {
    const delivery = this.#connected ? this.#outbox.next() : undefined;
    if (!delivery || this.#inFlight.has(delivery.channel)) return;
    const timer = setTimeout(() => {
      this.#land(delivery.channel);
      this.#outbox.postpone(delivery.id);
      this.#deliver();
    }, receiptTimeoutMs);
    this.#inFlight.set(delivery.channel, { id: delivery.id, timer });
    this.#publish(delivery.channel, delivery.payload);
  }

  #land(channel: Delivery['channel']): void {
    clearTimeout(this.#inFlight.get(channel)?.timer);
    this.#inFlight.delete(channel);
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
};
