import type { ExamStanding } from '../../protocol/exam.ts';
import type { Attempt } from '../../protocol/staff.ts';
import type { Hold } from '../../protocol/staff-checkin.ts';
import type { Records } from '../records.ts';
import { endOf, hasStarted, pauseOf } from './timing.ts';

const messagesSent = 20;
/** A seat admitted them without the hub, and neither an invigilator nor the roster vouches for them yet. */
const unvouched: readonly (Hold | null | undefined)[] = ['wrong-code', 'unknown-id'];

export function examStandingOf({ sittings, rosters, checkIns, log }: Records, attempt: Attempt): ExamStanding {
  const sitting = sittings.get(attempt.sitting);
  const { id, title, startsAt, site, materials } = sitting;
  const entries = log.bearingOn(id, attempt.candidate);
  const mayKnowPassword = hasStarted(sitting) && !unvouched.includes(checkIns.get(attempt.id)?.hold);
  return {
    ...{ title, startsAt, site, materials },
    endsAt: endOf(sitting, entries, rosters.entries(id, attempt.candidate)[0]?.extraMinutes),
    pause: pauseOf(entries),
    quizPassword: mayKnowPassword ? sittings.quizPassword(id) : null,
    messages: entries
      .filter(({ kind }) => kind === 'message')
      .slice(-messagesSent)
      .map(({ id, atMs, text, person }) => ({ id, at: atMs / 1000, text, to: person ? 'candidate' : 'room' })),
    handRaised: entries.some(({ kind, untilMs }) => kind === 'hand' && untilMs === null),
  };
}
