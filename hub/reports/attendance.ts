import type { Attempt } from '../../protocol/staff.ts';
import type { Attendance } from '../../protocol/staff-checkin.ts';
import type { LogEntry } from '../../protocol/staff-day.ts';
import { minutesOf } from '../day/timing.ts';
import { groupBy, minutesSpent, type Reporter } from './reporter.ts';

const words: Record<Attendance, string> = {
  expected: 'Not arrived',
  arrived: 'Arrived, not seated',
  'no-show': 'No-show',
  seated: 'Seated',
  finished: 'Finished',
};

/** A queue at check-in is not lateness. */
const graceMinutes = 5;

/** From one candidate's attempts and log entries in a sitting. */
export function attendanceOf(attempts: readonly Attempt[], entries: readonly LogEntry[]): Attendance {
  if (attempts.length > 0) return attempts.some(({ finishedMs }) => finishedMs === null) ? 'seated' : 'finished';
  if (entries.some(({ kind, untilMs }) => kind === 'no-show' && untilMs === null)) return 'no-show';
  return entries.some(({ kind }) => kind === 'late-arrival') ? 'arrived' : 'expected';
}

/** A line for everyone who was listed or who sat. */
export const attendanceReport: Reporter = ({ rosters, sittings, candidates, log }, { id, startsAt }, timeOf) => {
  const listed = new Map(rosters.entries(id).map((entry) => [entry.id, entry]));
  const attempts = groupBy(sittings.attemptsIn(id), ({ candidate }) => candidate);
  const entries = groupBy(log.inSitting(id), ({ person, seat }) => person?.id ?? seat);
  const unlisted = [...attempts.keys()].filter((candidate) => !listed.has(candidate));
  const people = [...listed.values(), ...unlisted.map((candidate) => candidates.get(candidate))].map((person) => {
    const sat = (attempts.get(person.id) ?? []).sort((a, b) => a.startedMs - b.startedMs);
    const own = entries.get(person.id) ?? [];
    const theirs = sat.length > 0 ? [...own, ...(entries.get(null) ?? [])] : own;
    const minutesLate = startsAt && sat[0] ? Math.floor((sat[0].startedMs / 1000 - startsAt) / 60) : 0;
    const isLate = minutesLate > graceMinutes || own.some(({ kind }) => kind === 'late-arrival');
    return { person, sat, theirs, minutesLate, isLate, attendance: attendanceOf(sat, own) };
  });
  const counted = (...states: Attendance[]): number => people.filter((each) => states.includes(each.attendance)).length;
  return {
    figures: [
      ['On the roster', listed.size],
      ['Sat', counted('seated', 'finished')],
      ['Late', people.filter(({ isLate }) => isLate).length],
      ['No-shows', counted('no-show')],
      ['Not accounted for', counted('expected', 'arrived')],
    ],
    headings: [
      ...['Student number', 'Name', 'Attendance', 'Seat', 'Admitted', 'Finished'],
      ...['Late (min)', 'Extra (min)', 'Breaks (min)', 'Lost (min)', 'Unmonitored (min)'],
    ],
    rows: people.map(({ person, sat, theirs, minutesLate, isLate, attendance }) => [
      person.studentId ?? '',
      person.name,
      [
        words[attendance],
        isLate && 'late',
        !listed.has(person.id) && 'not on the roster',
        ...sat
          .slice(1)
          .map(
            ({ startedMs }, at) => `away from ${timeOf(sat[at].finishedMs)} and sat again from ${timeOf(startedMs)}`,
          ),
      ]
        .filter(Boolean)
        .join(', '),
      sat.at(-1)?.seat ?? listed.get(person.id)?.seat ?? '',
      timeOf(sat[0]?.startedMs),
      timeOf(sat.at(-1)?.finishedMs),
      isLate && minutesLate > 0 ? minutesLate : '',
      (listed.get(person.id)?.extraMinutes ?? 0) + minutesOf(theirs, 'extra-time') || '',
      minutesSpent(theirs, 'break') || '',
      minutesOf(theirs, 'time-lost') || '',
      minutesSpent(theirs, 'outage') || '',
    ]),
    footnote: `Late is over ${graceMinutes} minutes after the start, or as recorded. Lost time is what invigilators recorded. Unmonitored time is what the hub measured; the exam may have gone on meanwhile.`,
  };
};
