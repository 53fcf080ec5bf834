import { type ExamMessage, type ExamStanding, latestBeginning } from '../../protocol/exam.ts';
import type { Attempt } from '../../protocol/staff.ts';
import type { Hold } from '../../protocol/staff-checkin.ts';
import type { LogEntry } from '../../protocol/staff-day.ts';
import type { Records } from '../records.ts';
import { endOf, hasBegun, hasStarted, pauseOf } from './timing.ts';

const messagesSent = 20;
/** A seat admitted them without the hub, and neither an invigilator nor the roster vouches for them yet. */
const unvouched: readonly (Hold | null | undefined)[] = ['wrong-code', 'unknown-id'];

/** A grant's note is for staff, so only its minutes go to the seat. */
function messageIn({ id, kind, atMs, text, minutes, person }: LogEntry): ExamMessage[] {
  const addressed = { id, at: atMs / 1000, to: person ? 'candidate' : 'room' } as const;
  if (kind === 'message') return [{ ...addressed, text }];
  return minutes && (kind === 'extra-time' || kind === 'time-arranged') ? [{ ...addressed, minutes }] : [];
}

export function examStandingOf({ sittings, rosters, checkIns, log }: Records, attempt: Attempt): ExamStanding {
  const sitting = sittings.get(attempt.sitting);
  const { id, title, startsAt, site, materials } = sitting;
  const entries = log.bearingOn(id, attempt.candidate);
  const mayKnowPassword = hasStarted(sitting) && !unvouched.includes(checkIns.get(attempt.id)?.hold);
  return {
    ...{ title, startsAt, site, materials },
    endsAt: endOf(sitting, entries, rosters.entries(id, attempt.candidate)[0]?.extraMinutes),
    pause: pauseOf(entries),
    beginsBy: hasBegun(entries) ? 0 : latestBeginning(sitting, attempt.startedMs / 1000),
    quizPassword: mayKnowPassword ? sittings.quizPassword(id) : null,
    messages: entries.flatMap(messageIn).slice(-messagesSent),
    handRaised: entries.some(({ kind, untilMs }) => kind === 'hand' && untilMs === null),
  };
}
