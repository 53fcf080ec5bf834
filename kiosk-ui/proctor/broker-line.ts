import mqtt, { type MqttClient } from 'mqtt';
import { type Action, type Reply, requestTopic } from '../../protocol/feed-messages.ts';
import { feedRoot } from '../../protocol/topics.ts';
import type { Session } from './session.ts';

/** Past this a request counts as unanswered. Sending it again is harmless. */
const replyTimeoutMs = 4000;
/** MQTT's "bad user name or password" and "not authorised". */
const refusalCodes = [4, 5];

export interface LineEvents {
  onOpen(): void;
  /** `path` is the topic's levels below the sitting. A retained message may be of any age. */
  onMessage(path: string[], payload: Uint8Array<ArrayBuffer>, retained: boolean): void;
  onLost(): void;
  onRefused(): void;
}

export const textOf = (payload: Uint8Array): string => new TextDecoder().decode(payload);

/** One MQTT connection over WebSocket, to the hub's broker or to a relay. It never reconnects, and queues nothing. */
export class BrokerLine {
  readonly #session: Session;
  readonly #client: MqttClient;
  readonly #awaited = new Map<string, (reply: Reply | null) => void>();
  #isOpen = false;

  constructor(url: string, session: Session, events: LineEvents) {
    const { link, account = { username: link.invitation, password: link.password } } = session;
    const root = feedRoot(link.centre, link.sitting);
    this.#session = session;
    // The other timers run in a worker, which the content security policy forbids.
    const options = { ...account, clientId: crypto.randomUUID(), reconnectPeriod: 0, timerVariant: 'native' } as const;
    this.#client = mqtt.connect(url, options);
    this.#client.on('connect', () =>
      this.#client.subscribe(`${root}/#`, { qos: 1 }, (error) => {
        this.#isOpen = !error;
        if (this.#isOpen) events.onOpen();
      }),
    );
    this.#client.on('message', (topic, payload, { retain }) => {
      const path = topic.slice(root.length + 1).split('/');
      if (path[0] === 'replies') this.#awaited.get(path[1])?.(JSON.parse(textOf(payload)));
      else events.onMessage(path, payload as Uint8Array<ArrayBuffer>, retain);
    });
    this.#client.on('error', (error) => {
      if ('code' in error && refusalCodes.includes(error.code)) events.onRefused();
    });
    this.#client.on('close', events.onLost);
  }

  /** Null when the hub did not answer, and so may or may not have acted. */
  ask(action: Action, id: string = crypto.randomUUID(), desk = this.#session.desk): Promise<Reply | null> {
    if (!this.#isOpen) return Promise.resolve(null);
    const { centre, sitting, invitation, password } = this.#session.link;
    this.#client.publish(requestTopic(centre, sitting), JSON.stringify({ id, invitation, password, desk, ...action }));
    return new Promise((resolve) => {
      const settle = (reply: Reply | null): void => {
        clearTimeout(timer);
        this.#awaited.delete(id);
        resolve(reply);
      };
      const timer = setTimeout(() => settle(null), replyTimeoutMs);
      this.#awaited.set(id, settle);
    });
  }

  close(): void {
    this.#isOpen = false;
    for (const event of ['connect', 'message', 'error', 'close'] as const) this.#client.removeAllListeners(event);
    this.#client.on('error', () => {}).end(true);
    for (const settle of this.#awaited.values()) settle(null);
  }
}
