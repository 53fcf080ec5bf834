import { UserError } from '../../protocol/user-error.ts';
import { theHub } from '../audit/events.ts';
import { dayMs } from '../cases/machine.ts';
import type { Records } from '../records.ts';
import { scrub } from '../store/scrub.ts';

/** Keeps one sweep short. */
const erasedAtOnce = 100;

/** The attempt has a case whose evidence is still kept. */
const hasLiveCase = `EXISTS (SELECT 1 FROM flags JOIN cases ON flag = flags.id WHERE attempt = attempts.id AND state != 'expired')`;

/** Removes a candidate and all that cascades from them. Returns the sittings that they were in. */
export function eraseCandidate(records: Records, actor: string, candidate: string): string[] {
  const { database, candidates, sittings, flags, audit } = records;
  candidates.get(candidate);
  const attempts = sittings.attemptsOf(candidate);
  if (attempts.some(({ finishedMs }) => finishedMs === null)) {
    throw new UserError('This candidate is seated now. Finish their attempt first.');
  }
  const isOpen = flags
    .ofCandidate(candidate)
    .some(({ standing }) => standing.held || ['rechecking', 'review', 'referred'].includes(standing.state));
  if (isOpen) throw new UserError('This candidate has a case that is undecided or held for appeal. Close it first.');
  database.transaction(() => {
    database.prepare('DELETE FROM candidates WHERE id = ?').run(candidate);
    audit.eraseNotes('candidate', candidate);
    audit.record(actor, 'candidate-erased', { candidate });
  })();
  scrub(database);
  return [...new Set(attempts.map(({ sitting }) => sitting))];
}

/** Applies the schedule to captures and records. Cases expire by themselves, and hold both back until they have. */
export function applyRetention(records: Records): void {
  const { database, settings } = records;
  const { captureDays, recordDays } = settings.retention;
  const ago = (days: number): number => Date.now() - days * dayMs;
  const over = `FROM attempts WHERE finished_ms < ? AND NOT ${hasLiveCase}`;
  database.prepare(`DELETE FROM blobs WHERE attempt IN (SELECT id ${over})`).run(ago(captureDays));
  database.prepare(`DELETE ${over}`).run(ago(recordDays));
  // An entry about a person goes with them. This takes those about a room or an empty seat.
  const impersonal = 'attempt IS NULL AND candidate IS NULL AND until_ms < ?';
  database.prepare(`DELETE FROM sitting_log WHERE ${impersonal}`).run(ago(recordDays));
  const forgotten = database.prepare<[number], string>(
    `SELECT id FROM candidates WHERE seen_ms < ? AND id NOT IN (SELECT candidate FROM attempts) LIMIT ${erasedAtOnce}`,
  );
  for (const candidate of forgotten.pluck().all(ago(recordDays))) eraseCandidate(records, theHub, candidate);
  scrub(database);
}
