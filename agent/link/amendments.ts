import { z } from 'zod';
import { type Assignment, assignmentSchema } from '../../protocol/seat-messages.ts';

/** What a seat has decided by itself. It travels in its submission's header, so that one commit saves both. */
export const amendmentSchema = z.object({
  kind: z.enum(['admit-offline', 'withdraw-consent', 'raise-hand', 'finish-attempt']),
  amends: z.object({ assignment: assignmentSchema, savedMs: z.number() }),
});
export type Amendment = z.infer<typeof amendmentSchema>;

/** Each kind takes only its own part from the amendment, so what the hub says of the rest still comes through. */
export function amended(told: Assignment | null, { kind, amends: { assignment: own } }: Amendment): Assignment | null {
  const same = told?.attempt === own.attempt ? told : null;
  if (kind === 'admit-offline') return same?.exam ? { ...own, exam: same.exam } : own;
  // Nothing else brings back an attempt that the hub has ended.
  if (!same) return told;
  if (kind === 'finish-attempt') return null;
  if (kind === 'withdraw-consent') return { ...same, identity: own.identity, rules: own.rules };
  return same.exam && own.exam ? { ...same, exam: { ...same.exam, handRaised: own.exam.handRaised } } : same;
}

/** What may lie on a seat's disk: no quiz password, and no message, since one could name somebody. */
export function storable(assignment: Assignment): Assignment {
  const { exam } = assignment;
  return exam ? { ...assignment, exam: { ...exam, quizPassword: null, messages: [] } } : assignment;
}
