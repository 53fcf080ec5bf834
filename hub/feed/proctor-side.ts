import type { Database } from '../../protocol/database.ts';
import type { WallCandidate } from '../../protocol/feed-messages.ts';
import type { Identity } from '../../provisioning/certificates.ts';
import type { CentrePort, FeedSettings, FeedSitting, SourceFlag } from './port.ts';

export * from './port.ts';

export interface ProctorSideOptions {
  centre: string;
  port: CentrePort;
  /** The hub's own, with `feedMigration` applied. */
  database: Database;
  /** The feed keeps its outbox here. */
  directory: string;
  settings?: FeedSettings;
  /** The hub's second broker and the proctor page. Unused with an uplink. */
  listen: {
    host: string;
    publicName: string;
    ports: { feed: number; proctors: number };
    identity: Identity;
    caFile: string;
    pagesDirectory: string;
  };
  onFault(doing: string, error: unknown): void;
}

/** How one proctor reaches one sitting. */
export interface ProctorAccess {
  /** The secret is in the fragment, which browsers never send in a request line. */
  link: string;
  /** For any MQTT client. `topic` is the filter that covers the whole sitting. */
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
  /** Offers an avatar frame, which the budget or a clips-only sitting may hold back. False when it is unfit to show. */
  frame(sitting: string, pseudonym: string, jpeg: Buffer): boolean;
  /** Brings the broker into line with the centre's records. Call after erasing or expiring a sitting's flags. */
  refresh(sitting: string): void;
  /** Whether a proctor has this group of flags open now. */
  isClaimed(sitting: string, group: string): boolean;
  access(invitation: { invitation: string; password: string; sitting: string }): ProctorAccess;
  /** For staff: whether the broker is reachable, and how many flags and clips wait for it. */
  health(): { connected: boolean; waiting: number };
  close(): Promise<void>;
}

/** Starts all that faces proctors. It does not wait for an uplink, and leaves nothing open if it cannot start. */
export declare function startProctorSide(options: ProctorSideOptions): Promise<ProctorSide>;
