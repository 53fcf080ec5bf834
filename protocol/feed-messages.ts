import { z } from 'zod';
import { calibrationGradeSchema } from './calibration.ts';
import { flagSchema } from './flag.ts';
import { hidingModeSchema } from './rules.ts';

export const pseudonymSchema = z.string().regex(/^[a-z]+(-[a-z]+)+$/);

export const presenceSchema = z.object({
  state: z.enum(['monitoring', 'calibrating', 'not-monitored', 'finished']),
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
export const feedFlagSchema = flagSchema.extend({
  pseudonym: pseudonymSchema,
  /** Grows with each change. Of two copies of a flag, the higher one is current. */
  revision: z.int(),
  /** The seat fell silent while the flag was open, so it may have ended unseen. */
  interrupted: z.boolean(),
  clip: z.object({ mode: hidingModeSchema, start: z.number(), end: z.number() }).nullable(),
  verdict: verdictSchema.nullable(),
});
export type FeedFlag = z.infer<typeof feedFlagSchema>;

/** `seen` is the verdict that the proctor had before them, so that nobody overrules another unknowingly. */
export const verdictRequestSchema = z.object({
  verdict: verdictSchema,
  flags: z
    .array(z.object({ id: z.uuid(), seen: verdictSchema.nullable() }))
    .min(1)
    .max(500),
});
export type VerdictRequest = z.infer<typeof verdictRequestSchema>;

export const signInRequestSchema = z.object({ token: z.string().max(100) });

/** The events of the proctor page's stream, by name. A frame's `jpeg` is base64. */
export interface ProctorEvents {
  wall: Wall;
  flags: FeedFlag[];
  frame: { pseudonym: string; jpeg: string };
}
