import type { Parting } from '../../protocol/exam.ts';
import type { Records } from '../records.ts';

/** Later than this, whoever is at the seat is not the candidate who left it. */
const recentMs = 5 * 60_000;

/** Why an attempt is no longer at a seat. Null unless it left that very seat a moment ago. */
export function partingFrom({ sittings }: Records, id: string, seat: string): Parting | null {
  const [attempt, sinceMs] = [sittings.attempt(id), Date.now() - recentMs];
  if (!attempt || !sittings.wasAt(attempt, seat, sinceMs)) return null;
  if (attempt.finishedMs !== null) return attempt.finishedMs >= sinceMs ? { why: 'ended' } : null;
  return attempt.seat === seat ? null : { why: 'moved', seat: attempt.seat };
}
