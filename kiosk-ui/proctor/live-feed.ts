import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { type FeedFlag, type ProctorEvents, type Wall, wallIntervalMs } from '../../protocol/feed-messages.ts';
import { withFlags } from './queue.ts';
import { checkSession } from './requests.ts';

/** Two and a half missed walls. */
export const staleAfterMs = 2.5 * wallIntervalMs;

/** The sitting's feed, for as long as its host is on the page and the tab is in view. */
export class LiveFeed implements ReactiveController {
  wall: Wall | null = null;
  flags: ReadonlyMap<string, FeedFlag> = new Map();
  /** While `stale`, what is known is out of date and must not be shown as the present. */
  connection: 'connecting' | 'live' | 'stale' = 'connecting';
  /** Dispatches a MessageEvent named by the pseudonym, with the JPEG in base64, without rendering the host. */
  readonly frames = new EventTarget();
  readonly #host: ReactiveControllerHost;
  readonly #onExpired: () => void;
  #source: EventSource | undefined;
  #timer: number | undefined;

  constructor(host: ReactiveControllerHost, onExpired: () => void) {
    this.#host = host;
    this.#onExpired = onExpired;
    host.addController(this);
  }

  hostConnected(): void {
    document.addEventListener('visibilitychange', this.#followTab);
    this.#followTab();
  }

  hostDisconnected(): void {
    document.removeEventListener('visibilitychange', this.#followTab);
    this.#close();
  }

  takeFlags(flags: FeedFlag[]): void {
    this.flags = withFlags(this.flags, flags);
    this.#host.requestUpdate();
  }

  readonly #followTab = (): void => {
    this.#close();
    this.#set('connecting');
    if (!document.hidden) this.#open();
  };

  #open(): void {
    const source = new EventSource('/api/events');
    const on = <Name extends keyof ProctorEvents>(name: Name, take: (data: ProctorEvents[Name]) => void): void =>
      source.addEventListener(name, ({ data }) => take(JSON.parse(data)));
    // A stream starts with all of its sitting's flags, and another tab may have signed in to another sitting.
    source.addEventListener('flags', () => (this.flags = new Map()), { once: true });
    on('flags', (flags) => this.takeFlags(flags));
    on('frame', ({ pseudonym, jpeg }) => this.frames.dispatchEvent(new MessageEvent(pseudonym, { data: jpeg })));
    on('wall', (wall) => {
      this.wall = wall;
      this.#set('live');
      this.#expectWall();
    });
    source.addEventListener('error', () => this.#lost());
    this.#source = source;
    this.#expectWall();
  }

  /** A link can die without closing, so silence counts as loss. */
  #expectWall(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#lost(), staleAfterMs);
  }

  async #lost(): Promise<void> {
    this.#close();
    this.#set('stale');
    this.#timer = window.setTimeout(() => this.#open(), wallIntervalMs);
    if ((await checkSession())?.status === 401) this.#onExpired();
  }

  #close(): void {
    clearTimeout(this.#timer);
    this.#source?.close();
  }

  #set(connection: LiveFeed['connection']): void {
    this.connection = connection;
    this.#host.requestUpdate();
  }
}
