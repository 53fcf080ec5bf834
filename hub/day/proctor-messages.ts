import type { Attempt } from '../../protocol/staff.ts';
import type { Records } from '../records.ts';
import { subjectOf } from './log-store.ts';

/** Puts a proctor's words about a pseudonym before invigilators, with the seat. Call it in a transaction. */
export function passOnProctorMessage(
  { invitations, log, audit }: Records,
  invitation: string,
  attempt: Attempt,
  text: string,
): void {
  log.add(invitations.nameOf(invitation), 'proctor-message', subjectOf(attempt), { text });
  audit.record(invitation, 'proctor-message-sent', { subject: attempt.id, candidate: attempt.candidate });
}
