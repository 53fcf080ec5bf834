import { z } from 'zod';
import { calibrationGradeSchema } from './calibration.ts';
import { materialSchema, maxMessageLength } from './exam.ts';
import { reviewFlagSchema } from './flag.ts';
import { hidingModeSchema } from './rules.ts';

export const pseudonymSchema = z.string().regex(/^[a-z]+(-[a-z]+)+$/);

export const presenceSchema = z.object({
  /** `paused` is a break or a pause of the room. Proctors are not told which. */
  state: z.enum(['monitoring', 'calibrating', 'paused', 'not-monitored', 'finished']),
  /** Why the state is `not-monitored`. */
  cause: z.enum(['no-signal', 'no-picture', 'camera-fault', 'starting']).nullable(),
  calibration: calibrationGradeSchema.nullable(),
});
export type Presence = z.infer<typeof presenceSchema>;

/** The wall is repeated this often, changed or not, so that a proctor can tell a quiet room from a dead feed. */
export const wallIntervalMs = 2000;

export const wallSchema = z.object({
  title: z.string(),
  hiding: hidingModeSchema,
  paperAllowed: z.boolean(),
  /** The same for everyone: one candidate's accommodations would single them out. */
  materials: z.array(materialSchema),
  /** No live frames are sent. */
  clipsOnly: z.boolean(),
  /** The hub's clock, in seconds since 1970. */
  at: z.number(),
  /** In alphabetical order, which says nothing of the room. */
  candidates: z.array(presenceSchema.extend({ pseudonym: pseudonymSchema })),
});
export type Wall = z.infer<typeof wallSchema>;
export type WallCandidate = Wall['candidates'][number];

export const verdictSchema = z.enum(['confirmed', 'dismissed', 'cannot-tell']);
export type Verdict = z.infer<typeof verdictSchema>;

export type VerdictRefusal = 'unknown-flag' | 'technical-fault' | 'already-reviewed';

/** A flag as proctors see it. Its `id` and `group` are the hub's own, never the seat's. */
export const feedFlagSchema = reviewFlagSchema.extend({
  pseudonym: pseudonymSchema,
  /** Grows with each change. Of two copies of a flag, the higher one is current. */
  revision: z.int(),
  /** The seat fell silent while the flag was open, so it may have ended unseen. */
  interrupted: z.boolean(),
  clip: z.object({ mode: hidingModeSchema, start: z.number(), end: z.number() }).nullable(),
  verdict: verdictSchema.nullable(),
});
export type FeedFlag = z.infer<typeof feedFlagSchema>;

export const maxFlagsPerVerdict = 500;

/** `seen` is the verdict that the proctor had before them, so that nobody overrules another unknowingly. */
export const verdictRequestSchema = z.object({
  /** Null takes a verdict back, so that the flags are to be reviewed again. */
  verdict: verdictSchema.nullable(),
  flags: z
    .array(z.object({ id: z.uuid(), seen: verdictSchema.nullable() }))
    .min(1)
    .max(maxFlagsPerVerdict),
});
export type VerdictRequest = z.infer<typeof verdictRequestSchema>;

/** A claim lapses after this unless it is made again, so a proctor who walks away holds nothing up. */
export const claimLifeMs = 30_000;

/** Which desk has which group of flags open. */
export const claimsSchema = z.array(z.object({ group: z.uuid(), desk: z.string() }));
export type Claims = z.infer<typeof claimsSchema>;

/** The largest request is a verdict on `maxFlagsPerVerdict` flags. */
export const maxRequestBytes = 64 * 1024;

/** Control characters, and those that reverse the writing, could make a message look like something else to staff. */
export const messageTextSchema = z
  .string()
  .trim()
  .min(1)
  .max(maxMessageLength)
  .regex(/^(\n|[^\p{Cc}\u202a-\u202e\u2066-\u2069])*$/u);

const actionSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('check') }),
  z.object({ action: z.literal('clip'), flag: z.uuid() }),
  z.object({ action: z.literal('claim'), flag: z.uuid(), takeOver: z.boolean().default(false) }),
  z.object({ action: z.literal('release') }),
  z.object({ action: z.literal('flag'), pseudonym: pseudonymSchema }),
  z.object({ action: z.literal('message'), pseudonym: pseudonymSchema, text: messageTextSchema }),
  verdictRequestSchema.extend({ action: z.literal('verdict') }),
]);
export type Action = z.input<typeof actionSchema>;

/** It may become a topic level. */
const labelSchema = z.string().regex(/^[A-Za-z0-9_-]{1,64}$/);

/** A relay does not tell the hub who published, so each request carries its invitation. */
export const requestHeadSchema = z.object({ id: labelSchema, invitation: labelSchema, password: z.string().max(100) });

/** `desk` tells apart the proctors, or the browser tabs, that share an invitation. */
export const requestBodySchema = z.object({ desk: labelSchema.default('default') }).and(actionSchema);
export type RequestBody = z.infer<typeof requestBodySchema>;

export type RequestRefusal =
  VerdictRefusal | 'not-invited' | 'malformed' | 'claimed' | 'no-clip' | 'not-seated' | 'too-often';

/** Sent after the commit. With no reply, send the same request again. */
export interface Reply {
  id: string;
  refused: RequestRefusal | null;
}

/** Where proctors send requests. It lies outside the feed's tree, so that none can read another's password. */
export function requestTopic(centre: string, sitting: string): string {
  return `invigil/v1/requests/${centre}/${sitting}`;
}

/** What a proctor's link holds after its `#`, as a query string. */
export const linkSchema = z.object({
  centre: labelSchema,
  sitting: labelSchema,
  invitation: labelSchema,
  password: z.string().min(1).max(100),
});
export type Link = z.infer<typeof linkSchema>;

/** `/feed.json`, beside the proctor page. The link cannot name a broker, so a forged one cannot phish for an account. */
export const pageSettingsSchema = z.object({
  /** A WebSocket address, or a path on the page's own server. */
  broker: z.string(),
  /** Whether the broker admits by the invitation, as the hub's does, or by an account of its own. */
  account: z.enum(['invitation', 'relay']),
});
export type PageSettings = z.infer<typeof pageSettingsSchema>;
