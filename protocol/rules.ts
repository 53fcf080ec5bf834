import { z } from 'zod';
import { flagKindSchema } from './flag.ts';

export const hidingModes = ['avatar', 'mask', 'blur'] as const;
export const hidingModeSchema = z.enum(hidingModes);
export type HidingMode = z.infer<typeof hidingModeSchema>;

/** What a sitting, and one candidate's accommodations, ask of a seat. */
export const rulesSchema = z.object({
  /** For flagged clips. Live frames are always `avatar`. */
  hiding: hidingModeSchema.default('avatar'),
  /** With paper allowed, looking at the desk and showing a book raise nothing. */
  paperAllowed: z.boolean().default(false),
  /** Accommodations. A camera fault says nothing of the candidate, so it is always reported. */
  detectorsOff: z.array(flagKindSchema.exclude(['camera-fault'])).default([]),
});
export type Rules = z.infer<typeof rulesSchema>;
