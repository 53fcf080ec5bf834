import type { ReactiveController, ReactiveControllerHost } from 'lit';
import {
  type Action,
  type Claims,
  type FeedFlag,
  type Reply,
  type Wall,
  wallIntervalMs,
} from '../../protocol/feed-messages.ts';
import { BrokerLine, textOf } from './broker-line.ts';
import { ClipShelf } from './clip-shelf.ts';
import type { Session } from './session.ts';

/** Two and a half missed walls. */
export const staleAfterMs = 2.5 * wallIntervalMs;
/** Long enough for a restarted hub to send a large sitting's flags again. */
const replayMs = 60_000;
/** A sitting's flags all arrive at once on connecting, and are drawn in a few goes rather than one by one. */
const gatherMs = 60;

/** `refused` is the broker's word, and `not-invited` the hub's. */
export type Ending = 'refused' | 'not-invited';

export interface LiveFeedOptions {
  broker: string;
  session: Session;
  /** The feed pauses in a hidden tab unless this holds it open. */
  isBusy(): boolean;
  onAdmitted(): void;
  onEnded(why: Ending): void;
}

/** The sitting's feed, for as long as its host is on the page and the tab is in view. */
export class LiveFeed implements ReactiveController {
  wall: Wall | null = null;
  readonly flags = new Map<string, FeedFlag>();
  claims: Claims = [];
  readonly clips = new ClipShelf();
  /** While `stale`, what is known is out of date and must not be shown as the present. */
  connection: 'connecting' | 'live' | 'stale' = 'connecting';
  /** Dispatches a MessageEvent named by the pseudonym, with the JPEG, without rendering the host. */
  readonly frames = new EventTarget();
  readonly #host: ReactiveControllerHost;
  readonly #options: LiveFeedOptions;
  #line: BrokerLine | undefined;
  #timer: number | undefined;
  #gathering: number | undefined;
  /** The flags that this connection has not repeated. They may have been withdrawn while the page was away. */
  #unconfirmed = new Set<string>();
  #openedAtMs = 0;
  /** The least that a wall has taken to arrive on this connection, plus the difference between the clocks. */
  #leastLagMs = Infinity;

  constructor(host: ReactiveControllerHost, options: LiveFeedOptions) {
    this.#host = host;
    this.#options = options;
    host.addController(this);
  }

  hostConnected(): void {
    document.addEventListener('visibilitychange', this.#followTab);
    this.#followTab();
  }

  hostDisconnected(): void {
    document.removeEventListener('visibilitychange', this.#followTab);
    this.#close();
    this.clips.drop();
  }

  /** Null when the hub did not answer. */
  async ask(action: Action, id?: string, desk?: string): Promise<Reply | null> {
    const reply = (await this.#line?.ask(action, id, desk)) ?? null;
    if (reply?.refused !== 'not-invited') return reply;
    this.#end('not-invited');
    return null;
  }

  readonly #followTab = (): void => {
    if (document.hidden && this.#line && this.#options.isBusy()) return;
    this.#close();
    this.#set('connecting');
    if (!document.hidden) this.#open();
  };

  #open(): void {
    const { broker, session, onAdmitted } = this.#options;
    this.#unconfirmed = new Set(this.flags.keys());
    this.#openedAtMs = performance.now();
    this.#leastLagMs = Infinity;
    this.#line = new BrokerLine(broker, session, {
      onOpen: () => void this.ask({ action: 'check' }).then((reply) => reply && onAdmitted()),
      onMessage: (path, payload, retained) => this.#take(path, payload, retained),
      onLost: () => this.#lost(),
      onRefused: () => this.#end('refused'),
    });
    this.#expectWall();
  }

  #take([topic, ...rest]: string[], payload: Uint8Array<ArrayBuffer>, retained: boolean): void {
    // An empty message takes back the one before it.
    const json = <Message>(): Message | null => (payload.length > 0 ? JSON.parse(textOf(payload)) : null);
    // A long sitting's retained flags can hold up the first wall for longer than silence is borne.
    if (retained && this.connection !== 'live') this.#expectWall();
    if (topic === 'frames') {
      this.frames.dispatchEvent(new MessageEvent(rest[0], { data: payload }));
      return;
    }
    if (topic === 'wall') this.#takeWall(json(), retained);
    else if (topic === 'claims') this.claims = json() ?? [];
    else if (topic === 'flags') this.#takeFlag(rest[1], json());
    else if (topic === 'gaze') this.clips.takeGaze(rest[0], json() ?? []);
    else if (topic === 'clips') {
      const flag = this.flags.get(rest[0]);
      if (!flag || !this.clips.take(flag, Number(rest[1]), Number(rest[2]), payload, performance.now())) return;
    }
    this.#gathering ??= window.setTimeout(() => {
      this.#gathering = undefined;
      this.#host.requestUpdate();
    }, gatherMs);
  }

  #takeWall(wall: Wall | null, retained: boolean): void {
    if (!wall) {
      void this.ask({ action: 'check' });
      return;
    }
    this.wall = wall;
    if (retained) return;
    const nowMs = performance.now();
    const lagMs = nowMs - wall.at * 1000;
    this.#leastLagMs = Math.min(this.#leastLagMs, lagMs);
    // On a line that is too slow, walls keep coming while all that it carries falls behind.
    if (lagMs - this.#leastLagMs > staleAfterMs) {
      this.#lost();
      return;
    }
    if (nowMs - this.#openedAtMs > replayMs) for (const id of this.#unconfirmed) this.#takeFlag(id, null);
    this.connection = 'live';
    this.#expectWall();
  }

  /** Copies can cross on the way, so a flag is replaced only by a later revision. */
  #takeFlag(id: string, flag: FeedFlag | null): void {
    this.#unconfirmed.delete(id);
    if (!flag) {
      this.flags.delete(id);
      this.clips.drop(id);
    } else if (flag.revision > (this.flags.get(id)?.revision ?? 0)) this.flags.set(id, flag);
  }

  /** A link can die without closing, and a relay outlives its hub, so silence counts as loss. */
  #expectWall(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#lost(), staleAfterMs);
  }

  #lost(): void {
    this.#close();
    this.#set('stale');
    this.#timer = window.setTimeout(() => this.#open(), wallIntervalMs);
  }

  #end(why: Ending): void {
    this.#close();
    this.#options.onEnded(why);
  }

  #close(): void {
    clearTimeout(this.#timer);
    this.#line?.close();
    this.#line = undefined;
  }

  #set(connection: LiveFeed['connection']): void {
    this.connection = connection;
    this.#host.requestUpdate();
  }
}
