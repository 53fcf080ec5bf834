import { searchable } from '../../protocol/staff.ts';
import { type RosterFilter, type RosterView, rosterPageSize } from '../../protocol/staff-checkin.ts';
import { minutesOf } from '../day/timing.ts';
import { enrolledSeats, freeSeats, summaryOf } from '../day/views.ts';
import type { Records } from '../records.ts';
import { attendanceOf } from '../reports/attendance.ts';
import { groupBy } from '../reports/reporter.ts';

type Entry = RosterView['entries'][number];

const filters = new Map<RosterFilter, (entry: Entry) => boolean>([
  ['absent', ({ attendance }) => attendance !== 'seated' && attendance !== 'finished'],
  [
    'arranged',
    ({ extraMinutes, grantedMinutes, detectorsOff }) => extraMinutes + grantedMinutes + detectorsOff.length > 0,
  ],
  ['no-photo', ({ onFile }) => onFile === 'none'],
]);

export function rosterView(records: Records, id: string, query: Record<string, string | undefined>): RosterView {
  const { sittings, rosters, log } = records;
  const [wanted, onFile, declined] = [
    searchable(query.search ?? ''),
    new Set(sittings.photographedIn(id)),
    new Set(rosters.declined()),
  ];
  const sitting = summaryOf(records, sittings.get(id));
  const attempts = groupBy(sittings.attemptsIn(id), ({ candidate }) => candidate);
  const logged = groupBy(log.inSitting(id), ({ person }) => person?.id);
  const forAll = minutesOf(log.bearingOn(id), 'extra-time');
  const found = rosters
    .entries(id)
    .filter(({ name, studentId, seat }) => !wanted || searchable(`${name} ${studentId} ${seat ?? ''}`).includes(wanted))
    .map((entry): Entry => {
      const theirs = attempts.get(entry.id) ?? [];
      const photo = onFile.has(entry.id) ? 'photo' : 'none';
      return Object.assign(entry, {
        onFile: declined.has(entry.id) ? 'declined' : photo,
        attendance: attendanceOf(theirs, logged.get(entry.id) ?? []),
        grantedMinutes: forAll + minutesOf(logged.get(entry.id) ?? [], 'extra-time'),
        seatedAt: theirs.find(({ finishedMs }) => finishedMs === null)?.seat ?? null,
      } as const);
    })
    .filter(filters.get(query.filter as RosterFilter) ?? Boolean);
  const lastPage = Math.max(0, Math.ceil(found.length / rosterPageSize) - 1);
  const page = Math.min(lastPage, Math.max(0, Math.trunc(Number(query.page)) || 0));
  return {
    sitting,
    found: found.length,
    page,
    entries: found.slice(page * rosterPageSize, (page + 1) * rosterPageSize),
    enrolledSeats: enrolledSeats(records),
    assignedSeats: rosters.seated(id).flatMap(({ seat }) => seat ?? []),
    freeSeats: freeSeats(records, id),
  };
}
