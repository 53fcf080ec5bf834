import { z } from 'zod';
import type { Material } from '../../protocol/exam.ts';
import type { FeedFlag, VerdictRefusal, VerdictRequest } from '../../protocol/feed-messages.ts';
import type { ReviewFlag } from '../../protocol/flag.ts';
import type { GazeTrace } from '../../protocol/gaze-trace.ts';
import type { HidingMode } from '../../protocol/rules.ts';

/** A broker outside the centre that the hub dials out to. The hub's account there is named by the centre's id. */
export const uplinkSchema = z.strictObject({
  url: z.url({ protocol: /^(mqtts|wss)$/ }),
  password: z.string().min(1),
  /** PEM text, for a relay whose certificate is not from a public authority. */
  ca: z.string().optional(),
  /** Where the provider serves the proctor page. */
  pageUrl: z.url({ protocol: /^https$/ }),
});
export type Uplink = z.infer<typeof uplinkSchema>;

/** The part of the hub's settings that belongs to the feed. */
export const feedSettingsSchema = z.strictObject({
  /** For one sitting's feed, and so for each of its proctors, on the wire. */
  budgetKbitPerSecond: z.number().min(200).max(100_000).default(2000),
  /** With an uplink, the hub opens no port to proctors. */
  uplink: uplinkSchema.optional(),
});
export type FeedSettings = z.input<typeof feedSettingsSchema>;

export interface FeedSitting {
  id: string;
  title: string;
  hiding: HidingMode;
  paperAllowed: boolean;
  materials: Material[];
  /** Proctors get flags and clips, and no live frames. */
  clipsOnly: boolean;
}

/** A flag as the hub holds it. `revision` must grow with every change. */
export interface SourceFlag
  extends Pick<FeedFlag, 'id' | 'group' | 'pseudonym' | 'revision' | 'clip' | 'verdict' | 'interrupted'> {
  sitting: string;
  /** As it was raised, and so not fit for proctors. */
  reported: ReviewFlag;
}

/** A proctor whose invitation to the sitting has just been checked. */
export interface Proctor {
  invitation: string;
  sitting: string;
}

/**
 * All that the proctors' side may ask of the centre. It never learns a seat, a name or a number.
 *
 * The three writes are called inside a transaction on the hub's database, which also records the request, so each runs
 * at most once and its receipt follows the commit. They report what changed through `ProctorSide.flags`.
 * Claims are kept on the proctors' side: see `ProctorSide.isClaimed`.
 */
export interface CentrePort {
  /** Whether the password is this invitation's. */
  checkPassword(invitation: string, password: string): boolean;
  /** None once it has expired or been revoked. Asked several times a second, which is what cuts a live connection. */
  sittingsOf(invitation: string): string[];
  /** The sittings with a live invitation. Any other's messages are taken off the broker. */
  watchedSittings(): string[];

  /** These four give only what proctors may see: no proxy's flag, and nothing erased. */
  flagsIn(sitting: string): SourceFlag[];
  flag(sitting: string, id: string): SourceFlag | undefined;
  hiddenClip(sitting: string, flag: string): Uint8Array | undefined;
  gazeTrace(sitting: string, flag: string): GazeTrace | undefined;

  /** All or nothing. `seen` is the verdict that the proctor had before them. Null when it is stored. */
  giveVerdict(proctor: Proctor, request: VerdictRequest): VerdictRefusal | null;
  /** Raises a flag and has the seat seal its last seconds. False when nobody of that pseudonym is seated. */
  flagByHand(proctor: Proctor, pseudonym: string): boolean;
  /** Stores a message for the room's staff. It returns nothing, so that the reply can tell nothing. */
  tellInvigilator(proctor: Proctor, pseudonym: string, text: string): void;
}

/** One of the hub's migrations. It refers to no other table. */
export const feedMigration = `
  -- The requests that changed something, so that a repeat gets the same answer and changes nothing.
  CREATE TABLE feed_requests (
    invitation TEXT NOT NULL,
    id TEXT NOT NULL,
    sitting TEXT NOT NULL,
    refused TEXT,
    PRIMARY KEY (invitation, id)
  ) STRICT;

  -- What may be retained on the broker, so that it can be taken off again even after a restart.
  CREATE TABLE feed_retained (
    sitting TEXT NOT NULL,
    subject TEXT NOT NULL,
    path TEXT NOT NULL,
    clip TEXT,
    PRIMARY KEY (sitting, subject)
  ) STRICT;`;
