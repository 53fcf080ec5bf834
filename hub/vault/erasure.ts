import { setImmediate as breathe } from 'node:timers/promises';
import type { Retention } from '../../protocol/cases.ts';
import { UserError } from '../../protocol/user-error.ts';
import { theHub } from '../audit/events.ts';
import { dayMs } from '../cases/machine.ts';
import type { Records } from '../records.ts';
import { scrub } from '../store/scrub.ts';

/** What is deleted is overwritten, so a whole sitting's pictures at once would hold up the flags. */
const removedAtOnce = 20;

/** Removes a candidate and all that cascades from them. Returns the sittings that they were in. */
export function eraseCandidate(records: Records, actor: string, candidate: string): string[] {
  const { database, candidates, sittings, flags } = records;
  candidates.get(candidate);
  const attempts = sittings.attemptsOf(candidate);
  if (attempts.some(({ finishedMs }) => finishedMs === null)) {
    throw new UserError('This candidate is seated now. Finish their attempt first.');
  }
  const isOpen = flags
    .ofCandidate(candidate)
    .some(({ standing }) => standing.held || ['rechecking', 'review', 'referred'].includes(standing.state));
  if (isOpen) throw new UserError('This candidate has a case that is undecided or held for appeal. Close it first.');
  records.atomically(() => deleteCandidate(records, actor, candidate));
  scrub(database);
  return [...new Set(attempts.map(({ sitting }) => sitting))];
}

/** Call it in a transaction, and scrub afterwards. */
function deleteCandidate({ database, audit }: Records, actor: string, candidate: string): void {
  database.prepare('DELETE FROM candidates WHERE id = ?').run(candidate);
  audit.eraseNotes('candidate', candidate);
  audit.record(actor, 'candidate-erased', { candidate });
}

/** The attempt is over, and has no case whose evidence is still kept. */
const isOver = `finished_ms < ? AND NOT EXISTS (
  SELECT 1 FROM flags CROSS JOIN cases ON flag = flags.id WHERE attempt = attempts.id AND state != 'expired')`;

interface Expiry {
  period: keyof Retention;
  /** Selects what is older than its one parameter. */
  due: string;
  remove(records: Records, id: string): unknown;
}

const expiries: Expiry[] = [
  {
    period: 'captureDays',
    // From the few attempts that still have captures, and not from all that are old enough.
    due: `SELECT id FROM (SELECT DISTINCT attempt AS captured FROM blobs WHERE attempt NOT NULL)
          CROSS JOIN attempts ON id = captured WHERE ${isOver}`,
    remove: ({ database }, id) => database.prepare('DELETE FROM blobs WHERE attempt = ?').run(id),
  },
  {
    period: 'recordDays',
    due: `SELECT id FROM attempts WHERE ${isOver}`,
    remove: ({ database }, id) => database.prepare('DELETE FROM attempts WHERE id = ?').run(id),
  },
  {
    period: 'recordDays',
    // An entry about a person goes with them. This takes those about a room or an empty seat.
    due: 'SELECT id FROM sitting_log WHERE attempt IS NULL AND candidate IS NULL AND until_ms < ?',
    remove: ({ database }, id) => database.prepare('DELETE FROM sitting_log WHERE id = ?').run(id),
  },
  {
    period: 'recordDays',
    due: `SELECT id FROM candidates WHERE seen_ms < ?
          AND NOT EXISTS (SELECT 1 FROM attempts WHERE candidate = candidates.id)`,
    remove: (records, id) => deleteCandidate(records, theHub, id),
  },
];

/**
 * Applies the schedule to captures and records. Cases expire by themselves, and hold both back until they have.
 * It lets the hub work between batches, and each batch reads the schedule afresh.
 */
export async function applyRetention(records: Records): Promise<void> {
  const { database, settings } = records;
  const removeBatch = ({ period, due, remove }: Expiry): number => {
    const select = database.prepare<[number], string>(`${due} LIMIT ${removedAtOnce}`).pluck();
    const ids = select.all(Date.now() - settings.retention[period] * dayMs);
    for (const id of ids) remove(records, id);
    return ids.length;
  };
  for (const expiry of expiries) {
    for (let removed = removedAtOnce; removed === removedAtOnce; await breathe()) {
      if (!database.open) return;
      removed = records.atomically(() => removeBatch(expiry));
    }
  }
  if (database.open) scrub(database);
}
