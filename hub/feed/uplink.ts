import { randomUUID } from 'node:crypto';
import mqtt, { type MqttClient } from 'mqtt';
import { maxRequestBytes, requestTopic } from '../../protocol/feed-messages.ts';
import { type Manner, type Outlet, type OutletEvents, publishOptions } from './outlet.ts';
import type { Uplink } from './port.ts';

/** A cut line is noticed after one and a half of these. */
const keepaliveSeconds = 10;
const connectTimeoutMs = 10_000;
const redialMs = 1000;
/** The relay forgets by itself what a hub that never came back left there. A live hub renews it daily. */
const retainedSeconds = 2 * 24 * 3600;

export interface UplinkOptions extends OutletEvents {
  centre: string;
  uplink: Uplink;
  onFault(doing: string, error: unknown): void;
}

/**
 * Dials out to a relay, and again whenever it is cut. It speaks MQTT 5, in which a refused message is not
 * acknowledged as taken. Each connection is a new client, so that nothing stale is queued or sent again.
 */
export class UplinkOutlet implements Outlet {
  readonly #options: UplinkOptions;
  #client: MqttClient;
  #redial: NodeJS.Timeout | undefined;
  #lastProblem = '';
  readonly #unanswered = new Set<(error: Error) => void>();
  connected = false;

  constructor(options: UplinkOptions) {
    this.#options = options;
    this.#client = this.#dial();
  }

  publish(topic: string, payload: Buffer, manner: Manner): Promise<void> {
    if (!this.connected) return Promise.reject(new Error('The uplink is down'));
    const properties = manner === 'retained' ? { messageExpiryInterval: retainedSeconds } : {};
    return new Promise((resolve, reject) => {
      this.#unanswered.add(reject);
      this.#client.publish(topic, payload, { ...publishOptions[manner], properties }, (error) => {
        this.#unanswered.delete(reject);
        if (error) reject(error);
        else resolve();
      });
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.#redial);
    this.#hangUp();
  }

  #dial(): MqttClient {
    const { centre, uplink, onConnect, onRequest } = this.#options;
    const client = mqtt.connect(uplink.url, {
      username: centre,
      password: uplink.password,
      ca: uplink.ca,
      // Reusing an id evicts its holder, so the relay's other users must not be able to guess this one.
      clientId: randomUUID(),
      protocolVersion: 5,
      properties: { maximumPacketSize: maxRequestBytes },
      keepalive: keepaliveSeconds,
      connectTimeout: connectTimeoutMs,
      reconnectPeriod: 0,
      queueQoSZero: false,
    });
    client.on('connect', () =>
      // `rh: 2` leaves out a request that someone retained.
      client.subscribe(requestTopic(centre, '+'), { qos: 0, rh: 2 }, (error) => {
        if (client !== this.#client || !client.connected) return;
        if (error) return void client.stream.destroy(error);
        this.connected = true;
        this.#lastProblem = '';
        onConnect();
      }),
    );
    client.on('message', (topic, payload) => onRequest(topic.slice(topic.lastIndexOf('/') + 1), payload));
    client.on('error', ({ message }) => this.#report(message));
    client.on('close', () => {
      if (this.connected) this.#report('the connection was lost');
      this.#hangUp();
      this.#redial = setTimeout(() => (this.#client = this.#dial()), redialMs);
    });
    return client;
  }

  #hangUp(): void {
    this.connected = false;
    this.#client.removeAllListeners('close').removeAllListeners('message').end(true);
    for (const reject of this.#unanswered) reject(new Error('The uplink is down'));
    this.#unanswered.clear();
  }

  #report(problem: string): void {
    const { uplink, onFault } = this.#options;
    if (problem !== this.#lastProblem) onFault(`reach the relay at ${new URL(uplink.url).host}`, problem);
    this.#lastProblem = problem;
  }
}
