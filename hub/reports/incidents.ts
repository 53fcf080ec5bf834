import { type LogKind, titleOf } from '../../protocol/staff-day.ts';
import { minutesOf } from '../day/timing.ts';
import { minutesSpent, type Reporter } from './reporter.ts';

/** The attendance report has the no-shows, and neither a raised hand nor opening the exam is an incident. */
const leftOut: readonly LogKind[] = ['hand', 'no-show', 'exam-begun'];
const timed: readonly LogKind[] = ['break', 'pause', 'outage'];

/** The sitting's log, oldest first. */
export const incidentReport: Reporter = ({ log }, { id }, timeOf) => {
  const entries = log.inSitting(id).filter(({ kind }) => !leftOut.includes(kind));
  const counted = (wanted: LogKind): number => entries.filter(({ kind }) => kind === wanted).length;
  return {
    figures: [
      ['Incident notes', counted('incident')],
      ['Seat moves', counted('move')],
      ['Breaks', counted('break')],
      ['Room paused (min)', minutesSpent(entries, 'pause')],
      ['Time lost (min)', minutesOf(entries, 'time-lost')],
      ['Unmonitored (min)', minutesSpent(entries, 'outage')],
    ],
    headings: ['When', 'What', 'Seat', 'Student number', 'Name', 'Minutes', 'Note', 'By'],
    rows: entries.map((entry) => [
      timeOf(entry.atMs),
      titleOf(entry),
      entry.seat ?? (entry.person ? '' : 'Room'),
      entry.person?.studentId ?? '',
      entry.person?.name ?? '',
      entry.minutes ?? (timed.includes(entry.kind) ? minutesSpent([entry], entry.kind) : ''),
      entry.text,
      entry.actor,
    ]),
    footnote: "Extra time and pauses changed the time shown at the seats. The exam platform's own timer is separate.",
  };
};
