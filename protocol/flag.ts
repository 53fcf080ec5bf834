import { z } from 'zod';

export const flagKinds = [
  'gaze-off-screen',
  'head-turned',
  'movement',
  'absent',
  'second-person',
  'phone',
  'book',
  'camera-fault',
] as const;

export const flagKindSchema = z.enum(flagKinds);
export type FlagKind = z.infer<typeof flagKindSchema>;

/** `technical` is for faults of the equipment, which are never misconduct. */
export const prioritySchema = z.enum(['high', 'medium', 'low', 'technical']);
export type Priority = z.infer<typeof prioritySchema>;

/** One episode of one behaviour. It is sent when raised, with `end` null, and again when it ends. */
export const flagSchema = z.object({
  id: z.uuid(),
  /** Repeats of one behaviour share the id of the first flag among them. */
  group: z.uuid(),
  kind: flagKindSchema,
  /** Seconds on the frames' clock: from the start of a video, or since 1970 on a live seat. */
  start: z.number(),
  end: z.number().nullable(),
  reason: z.string().max(200),
  priority: prioritySchema,
  /** The limits that were crossed, each name ending in its unit. */
  thresholds: z.record(z.string().max(40), z.number()),
  /** Model name to version, for the models that the flag rests on. */
  models: z.record(z.string().max(40), z.string().max(60)),
});
export type Flag = z.infer<typeof flagSchema>;

/** What a proctor may see: a seat's flag, or one raised by hand. */
export const reviewFlagSchema = flagSchema.extend({ kind: z.enum([...flagKinds, 'manual']) });
export type ReviewFlag = z.infer<typeof reviewFlagSchema>;

/** Whatever opens a case. A `proxy` flag is for staff alone. */
export type CaseFlag = Omit<Flag, 'kind'> & { kind: ReviewFlag['kind'] | 'proxy' };
