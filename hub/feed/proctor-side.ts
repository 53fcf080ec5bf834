import type { Link, WallCandidate } from '../../protocol/feed-messages.ts';
import { feedRoot } from '../../protocol/topics.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Identity } from '../../provisioning/certificates.ts';
import { isLoopback, urlOf } from '../addresses.ts';
import { startProctorBroker } from '../broker/proctor-broker.ts';
import { Dispatcher, type DispatcherOptions, type FrameRuling } from './dispatcher.ts';
import { type Outlet, type OutletEvents, publishOptions } from './outlet.ts';
import { startPageServer } from './page-server.ts';
import { type FeedSettings, type FeedSitting, feedSettingsSchema, type SourceFlag, type Uplink } from './port.ts';
import { UplinkOutlet } from './uplink.ts';

export * from './port.ts';
export type { FrameRuling };

/** How soon an ended invitation cuts its connections. */
const reviewMs = 250;
/** The most that pacing delays a frame. */
const tickMs = 50;

export interface ProctorSideOptions extends DispatcherOptions {
  settings?: FeedSettings;
  /** The hub's second broker and the proctor page. Unused with an uplink. */
  listen: {
    host: string;
    publicName: string;
    /** Whether the page is HTTPS. The default is everywhere but on loopback. */
    secure?: boolean;
    ports: { feed: number; proctors: number };
    identity: Identity;
    caFile: string;
    pagesDirectory: string;
  };
}

/** How one proctor reaches one sitting. */
export interface ProctorAccess {
  /** The secret is in the fragment, which browsers never send in a request line. */
  link: string;
  /**
   * For any MQTT client. `topic` is the filter that covers the whole sitting. A relay has its own accounts and
   * certificate, so there the user name and password serve only inside requests.
   */
  mqtt: { url: string; host: string; port: number; username: string; password: string; topic: string; caFile: string };
}

export interface ProctorSide {
  /** With an uplink, these are the relay's. */
  readonly urls: { feed: string; proctors: string };
  readonly ports: { feed: number; proctors: number };
  /** Call on each change and every `wallIntervalMs`. A sitting's frames go out only after its first wall. */
  wall(sitting: FeedSitting, candidates: WallCandidate[]): void;
  /** Call with flags that are new, changed, or no longer for proctors to see. A new clip follows its flag. */
  flags(flags: Pick<SourceFlag, 'sitting' | 'id'>[]): void;
  /** Offers an avatar frame, which the budget or a clips-only sitting may hold back. */
  frame(sitting: string, pseudonym: string, jpeg: Buffer): FrameRuling;
  /** Brings the broker into line with the centre's records. Call after erasing or expiring a sitting's flags. */
  refresh(sitting: string): void;
  /** Whether a proctor has this group of flags open now. */
  isClaimed(sitting: string, group: string): boolean;
  access(invitation: { invitation: string; password: string; sitting: string }): ProctorAccess;
  /** For staff: whether the broker is reachable, and how many flags and clips wait for it. */
  health(): { connected: boolean; waiting: number };
  close(): Promise<void>;
}

/** An outlet, and how proctors reach its broker. */
interface Door extends Pick<ProctorSide, 'urls' | 'ports'> {
  outlet: Outlet;
  host: string;
  review(): void;
}

function dialOut({ centre, onFault }: ProctorSideOptions, uplink: Uplink, events: OutletEvents): Door {
  const { protocol, host, hostname, port, pathname } = new URL(uplink.url);
  return {
    outlet: new UplinkOutlet({ centre, uplink, onFault, ...events }),
    urls: { feed: `${protocol}//${host}${pathname}`, proctors: uplink.pageUrl.replace(/\/$/, '') },
    ports: { feed: Number(port || (protocol === 'wss:' ? 443 : 8883)), proctors: 0 },
    host: hostname,
    review: () => {},
  };
}

async function openOwn(
  { centre, port, listen, onFault }: ProctorSideOptions,
  { onRequest }: OutletEvents,
): Promise<Door> {
  const { host, publicName, ports, identity, pagesDirectory, secure = !isLoopback(host) } = listen;
  const broker = await startProctorBroker({ endpoint: { host, port: ports.feed }, identity, centre, port, onRequest });
  const endpoint = { host, port: ports.proctors };
  const pages = await startPageServer({
    endpoint,
    identity: secure ? identity : null,
    pagesDirectory,
    broker,
    onFault,
  }).catch(async (error: unknown) => {
    await broker.close();
    throw error;
  });
  return {
    outlet: {
      connected: true,
      publish: (topic, payload, manner) => broker.publish(topic, payload, publishOptions[manner]),
      close: async () => void (await Promise.all([pages.close(), broker.close()])),
    },
    urls: {
      feed: urlOf('mqtts', publicName, broker.port),
      proctors: urlOf(secure ? 'https' : 'http', publicName, pages.port),
    },
    ports: { feed: broker.port, proctors: pages.port },
    host: publicName,
    review: broker.review,
  };
}

/** Starts all that faces proctors. It does not wait for an uplink, and leaves nothing open if it cannot start. */
export async function startProctorSide(options: ProctorSideOptions): Promise<ProctorSide> {
  const { centre, listen, onFault } = options;
  const { data: settings, error } = feedSettingsSchema.safeParse(options.settings ?? {});
  if (error)
    throw new UserError(
      `Correct the feed's ${error.issues[0].path.join('.') || 'settings'}. ${error.issues[0].message}.`,
    );
  const surviving = (doing: string, work: () => void): void => {
    try {
      work();
    } catch (fault) {
      onFault(doing, fault);
    }
  };
  let started: Dispatcher | undefined;
  const events: OutletEvents = {
    onConnect: () => surviving('catch the relay up', () => started?.reconnected()),
    onRequest: (sitting, payload) => surviving('answer a proctor', () => started?.answer(sitting, payload)),
  };
  const door = settings.uplink ? dialOut(options, settings.uplink, events) : await openOwn(options, events);
  const { outlet, urls, ports, host } = door;
  try {
    started = new Dispatcher(options, outlet, settings.budgetKbitPerSecond);
  } catch (fault) {
    await outlet.close();
    throw fault;
  }
  const dispatcher = started;
  // What the last run left in the outbox has to find its sittings watched.
  const review = (): void =>
    surviving('review the invitations', () => {
      door.review();
      dispatcher.review();
    });
  review();
  const timers = [
    setInterval(review, reviewMs),
    setInterval(() => surviving('send frames to proctors', () => dispatcher.tick()), tickMs),
  ];
  return {
    urls,
    ports,
    wall: (sitting, candidates) => dispatcher.wall(sitting, candidates),
    flags: (flags) => dispatcher.flags(flags),
    frame: (sitting, pseudonym, jpeg) => dispatcher.frame(sitting, pseudonym, jpeg),
    refresh: (sitting) => dispatcher.refresh(sitting),
    isClaimed: (sitting, group) => dispatcher.isClaimed(sitting, group),
    access({ invitation, password, sitting }): ProctorAccess {
      const link: Link = { centre, sitting, invitation, password };
      const topic = `${feedRoot(centre, sitting)}/#`;
      return {
        link: `${urls.proctors}/#${new URLSearchParams(link)}`,
        mqtt: { url: urls.feed, host, port: ports.feed, username: invitation, password, topic, caFile: listen.caFile },
      };
    },
    health: () => ({ connected: outlet.connected, waiting: dispatcher.waiting }),
    async close(): Promise<void> {
      for (const timer of timers) clearInterval(timer);
      started = undefined;
      await Promise.all([dispatcher.close(), outlet.close()]);
    },
  };
}
