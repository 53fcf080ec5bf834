import type { ExamPlan, ExamStanding } from '../../protocol/exam.ts';
import type { LogEntry } from '../../protocol/staff-day.ts';

type Entry = Pick<LogEntry, 'kind' | 'atMs' | 'untilMs' | 'minutes'>;

export function minutesOf(entries: readonly Entry[], kind: Entry['kind']): number {
  return entries.reduce((sum, entry) => sum + (entry.kind === kind ? (entry.minutes ?? 0) : 0), 0);
}

/**
 * When someone's time is up, in seconds since 1970. `entries` are the room's and their own, oldest first. A pause gives
 * back only what it took, so none that was over before the start or began after their end.
 */
export function endOf(
  { startsAt, endsAt }: Pick<ExamPlan, 'startsAt' | 'endsAt'>,
  entries: readonly Entry[],
  plannedMinutes = 0,
): number | null {
  if (endsAt === null) return null;
  let end = Math.max(startsAt ?? 0, endsAt + 60 * (plannedMinutes + minutesOf(entries, 'extra-time')));
  for (const { kind, atMs, untilMs } of entries) {
    const since = Math.max(atMs / 1000, startsAt ?? 0);
    if (kind === 'pause' && untilMs !== null && since < end) end += Math.max(0, untilMs / 1000 - since);
  }
  return end;
}

/** A pause of the room comes before a break, because only it stops the clock. */
export function pauseOf(entries: readonly Entry[]): ExamStanding['pause'] {
  const open = (kind: Entry['kind']): Entry | undefined =>
    entries.find((entry) => entry.kind === kind && entry.untilMs === null);
  const entry = open('pause') ?? open('break');
  return entry ? { kind: entry.kind === 'pause' ? 'room' : 'break', since: entry.atMs / 1000 } : null;
}

/** Whether the candidate whose entries these are has opened the exam, in this attempt or an earlier one. */
export const hasBegun = (entries: readonly Entry[]): boolean => entries.some(({ kind }) => kind === 'exam-begun');

export const hasStarted = ({ startsAt }: Pick<ExamPlan, 'startsAt'>): boolean => (startsAt ?? 0) * 1000 <= Date.now();
