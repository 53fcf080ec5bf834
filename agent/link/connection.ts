import { X509Certificate } from 'node:crypto';
import type { Socket } from 'node:net';
import mqtt, { type MqttClient } from 'mqtt';
import { pack } from '../../protocol/envelope.ts';
import type { SeatCredentials } from '../../protocol/seat-messages.ts';
import { type ChannelFromSeat, channelsToSeat, seatTopic } from '../../protocol/topics.ts';

/** A cut cable is noticed after one and a half of these. */
const keepaliveSeconds = 10;
const reconnectMs = 1000;

/** MQTT 3.1.1's return code for a client that is not authorised. */
const notAuthorised = 5;

const enrolAgain = 'Enrol it again with "invigil enrol".';

function hasExpired(cert: string): boolean {
  try {
    return Date.parse(new X509Certificate(cert).validTo) < Date.now();
  } catch {
    return false;
  }
}

/** The hub drops an expired certificate without a word, so only the seat can tell. Null when there is nothing to say. */
function explain(url: string, cert: string, error?: Error & { code?: unknown }): string | null {
  if (error?.code === notAuthorised) return `The hub refuses this box: it was revoked or replaced. ${enrolAgain}`;
  if (hasExpired(cert)) return `This box's certificate has expired, unless its clock is wrong. ${enrolAgain}`;
  return error ? `Cannot reach the hub at ${url}: ${error.message}` : null;
}

export type ChannelToSeat = (typeof channelsToSeat)[number];

export interface ConnectionEvents {
  onChange(connected: boolean): void;
  onMessage(channel: ChannelToSeat, payload: Buffer): void;
  onProblem(message: string): void;
}

/** A seat's MQTT connection. It connects at once, and again whenever it is cut. */
export class Connection {
  readonly #seat: string;
  readonly #events: ConnectionEvents;
  readonly #client: MqttClient;
  #connected = false;
  #lastProblem = '';

  constructor({ seat, url, ca, cert, key }: SeatCredentials, events: ConnectionEvents) {
    this.#seat = seat;
    this.#events = events;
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
      // It would hold a Buffer for each of the 65,536 two-byte numbers.
      writeCache: false,
      will: { topic: seatTopic(seat, 'offline'), payload: pack({}), qos: 0, retain: false },
    });
    const topics = channelsToSeat.map((channel) => seatTopic(seat, channel));
    this.#client.on('connect', () => {
      // Or a flag would wait for the frame before it to be acknowledged.
      (this.#client.stream as Socket).setNoDelay(true);
      this.#client.subscribe(topics, { qos: 0 }, (error) => this.#setConnected(!error));
    });
    this.#client.on('close', () => this.#setConnected(false));
    this.#client.on('message', (topic, payload) => events.onMessage(channelsToSeat[topics.indexOf(topic)], payload));
    const report = (error?: Error): void => {
      const message = explain(url, String(this.#client.options.cert), error);
      if (!message || message === this.#lastProblem || this.#client.disconnecting) return;
      this.#lastProblem = message;
      events.onProblem(message);
    };
    this.#client.on('error', report);
    this.#client.on('close', () => report());
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** Published, and not yet on the wire. */
  get unsentBytes(): number {
    return this.#client.stream.writableLength;
  }

  /** Always QoS 0: the broker's own acknowledgement precedes the commit, so only a receipt counts. */
  publish(channel: ChannelFromSeat, payload: Buffer): boolean {
    if (this.#connected) this.#client.publish(seatTopic(this.#seat, channel), payload, { qos: 0 });
    return this.#connected;
  }

  useCertificate({ cert, key }: Pick<SeatCredentials, 'cert' | 'key'>): void {
    Object.assign(this.#client.options, { cert, key });
    this.#client.stream.destroy();
  }

  /** Leaves without a goodbye, so that the last will tells the hub. */
  async close(): Promise<void> {
    this.#client.removeAllListeners('message');
    this.#setConnected(false);
    await this.#client.endAsync(true);
  }

  #setConnected(connected: boolean): void {
    if (connected === this.#connected) return;
    this.#connected = connected;
    this.#lastProblem = '';
    this.#events.onChange(connected);
  }
}
