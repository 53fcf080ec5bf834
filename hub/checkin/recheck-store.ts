import type { RecheckCause } from '../../protocol/checkin.ts';
import type { Database } from '../../protocol/database.ts';
import type { Recheck } from './rules.ts';

export interface StoredRecheck extends Recheck {
  id: string;
  attempt: string;
  atMs: number;
  cause: RecheckCause;
  score: number | null;
  /** By the seat's ids, as is `proxyFlag`. */
  flags: readonly string[];
  proxyFlag: string | null;
}

/** The outcome of every identity re-check, and no picture. */
export class RecheckStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add({ flags, digests, ...recheck }: StoredRecheck): void {
    this.#database
      .prepare(
        `INSERT INTO rechecks
         VALUES (NULL, @id, @attempt, @atMs, @cause, @result, @score, @flags, @digests, @proxyFlag, @proxyFlag NOT NULL)`,
      )
      .run({ ...recheck, flags: JSON.stringify(flags), digests: JSON.stringify(digests) });
  }

  get(attempt: string, id: string): StoredRecheck | undefined {
    return this.#select('attempt = ? AND id = ?', attempt, id)[0];
  }

  ofAttempt(attempt: string): StoredRecheck[] {
    return this.#select('attempt = ?', attempt);
  }

  sinceLastMatch(attempt: string): StoredRecheck[] {
    const lastMatch = "SELECT coalesce(max(position), 0) FROM rechecks WHERE attempt = ? AND result = 'match'";
    return this.#select(`attempt = ? AND position > (${lastMatch})`, attempt, attempt);
  }

  /** Those that opened a proxy case, and whose seat has yet to say whether it has the clip. */
  owingClips(): StoredRecheck[] {
    return this.#select('clip_owed');
  }

  settleClip({ attempt, id }: StoredRecheck): void {
    this.#database.prepare('UPDATE rechecks SET clip_owed = 0 WHERE attempt = ? AND id = ?').run(attempt, id);
  }

  /** Oldest first. */
  #select(condition: string, ...values: string[]): StoredRecheck[] {
    return this.#database
      .prepare<string[], Omit<StoredRecheck, 'flags' | 'digests'> & Record<'flags' | 'digests', string>>(
        `SELECT id, attempt, at_ms AS atMs, cause, result, score, flags, digests, proxy_flag AS proxyFlag FROM rechecks
         WHERE ${condition} ORDER BY +position`,
      )
      .all(...values)
      .map((row) => ({ ...row, flags: JSON.parse(row.flags), digests: JSON.parse(row.digests) }));
  }
}
