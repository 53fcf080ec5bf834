import { randomUUID } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import type { Attempt } from '../../protocol/staff.ts';
import { type LogEntry, type LogKind, lastingKinds } from '../../protocol/staff-day.ts';

export const logMigration = `
  -- What happened in a sitting. An entry about someone has their attempt or, before they have one, the candidate.
  CREATE TABLE sitting_log (
    id TEXT PRIMARY KEY,
    sitting TEXT NOT NULL REFERENCES sittings ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    until_ms INTEGER,
    actor TEXT NOT NULL,
    text TEXT NOT NULL,
    minutes INTEGER,
    seat TEXT,
    attempt TEXT REFERENCES attempts ON DELETE CASCADE,
    candidate TEXT REFERENCES candidates ON DELETE CASCADE
  ) STRICT;
  CREATE INDEX log_by_sitting ON sitting_log (sitting, kind);
  CREATE INDEX log_by_attempt ON sitting_log (attempt);
  CREATE INDEX log_by_candidate ON sitting_log (candidate);
  CREATE INDEX log_of_room ON sitting_log (sitting) WHERE attempt IS NULL AND candidate IS NULL;
  CREATE INDEX log_still_open ON sitting_log (kind) WHERE until_ms IS NULL;

  -- However someone comes to be seated, they are no longer a no-show.
  CREATE TRIGGER no_show_came AFTER INSERT ON attempts BEGIN
    DELETE FROM sitting_log WHERE kind = 'no-show' AND sitting = new.sitting AND candidate = new.candidate;
  END;`;

const rowsOfRoom =
  'SELECT rowid FROM sitting_log INDEXED BY log_of_room WHERE sitting = ? AND attempt IS NULL AND candidate IS NULL';
const rowsOfCandidate =
  'SELECT rowid FROM sitting_log WHERE candidate = ? OR attempt IN (SELECT id FROM attempts WHERE candidate = ?)';

/** Whom an entry concerns: someone seated, someone expected, an empty seat, or the whole room. */
export interface Subject {
  sitting: string;
  seat?: string;
  attempt?: string;
  candidate?: string;
}

export type EntryDetails = Partial<Pick<LogEntry, 'id' | 'atMs' | 'untilMs' | 'text' | 'minutes'>>;

export const subjectOf = ({ sitting, seat, id, candidate }: Attempt): Subject => ({
  sitting,
  seat,
  attempt: id,
  candidate,
});

/** Each sitting's log. Pauses, extra time, messages and raised hands are read from it, and kept nowhere else. */
export class SittingLog {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** False when an entry has that id already. */
  add(actor: string, kind: LogKind, subject: Subject, details: EntryDetails = {}): boolean {
    const { sitting, seat = null, attempt = null, candidate = null } = subject;
    const { id = randomUUID(), atMs = Date.now(), text = '', minutes = null } = details;
    const { untilMs = lastingKinds.some((lasting) => lasting === kind) ? null : atMs } = details;
    const row = [id, sitting, kind, atMs, untilMs, actor, text, minutes, seat, attempt, attempt ? null : candidate];
    const insert = 'INSERT OR IGNORE INTO sitting_log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
    return this.#database.prepare(insert).run(row).changes > 0;
  }

  close(entries: readonly LogEntry[], atMs = Date.now()): void {
    const update = this.#database.prepare('UPDATE sitting_log SET until_ms = max(at_ms, ?) WHERE id = ?');
    for (const { id } of entries) update.run(atMs, id);
  }

  /** For what is of no use once it is over, such as a hand that has been answered. */
  forgetClosed(attempt: string, kind: LogKind): void {
    const remove = 'DELETE FROM sitting_log WHERE attempt = ? AND kind = ? AND until_ms NOT NULL';
    this.#database.prepare(remove).run(attempt, kind);
  }

  /** Nothing stays open about someone who has left, but for a proctor's message that nobody has read. */
  closeAllOf(attempt: string, atMs: number): void {
    this.close(this.#select("attempt = ? AND until_ms IS NULL AND kind != 'proctor-message'", attempt), atMs);
  }

  inSitting(sitting: string): LogEntry[] {
    return this.#select('log.sitting = ?', sitting);
  }

  /** The room's entries of the kinds that set someone's time and screen, and that candidate's if one is named. */
  bearingOn(sitting: string, candidate = ''): LogEntry[] {
    const kinds = "kind IN ('pause', 'break', 'exam-begun', 'extra-time', 'time-arranged', 'message', 'hand')";
    // By row, or each seat of a room would read all the others' entries. The plus keeps SQLite off the sitting's index.
    const rows = `log.rowid IN (${rowsOfRoom} UNION ALL ${rowsOfCandidate})`;
    return this.#select(`${rows} AND +log.sitting = ? AND ${kinds}`, sitting, candidate, candidate, sitting);
  }

  ofCandidate(candidate: string): LogEntry[] {
    return this.#select(`log.rowid IN (${rowsOfCandidate})`, candidate, candidate);
  }

  /** The open entries of a kind, of all sittings unless narrowed. */
  open(kind: LogKind, { sitting, attempt, candidate }: Partial<Subject> = {}): LogEntry[] {
    const [column, value] = attempt ? ['log.attempt', attempt] : ['log.sitting', sitting];
    const entries = value
      ? this.#select(`kind = ? AND until_ms IS NULL AND ${column} = ?`, kind, value)
      : this.#select('kind = ? AND until_ms IS NULL', kind);
    return candidate ? entries.filter(({ person }) => person?.id === candidate) : entries;
  }

  /** Oldest first. */
  #select(condition: string, ...values: string[]): LogEntry[] {
    return this.#database
      .prepare<string[], Omit<LogEntry, 'person'> & { person: string | null }>(
        `SELECT log.id, log.sitting, kind, at_ms AS atMs, until_ms AS untilMs, actor, text, minutes, log.seat, attempt,
           iif(candidates.id IS NULL, NULL, json_object('id', candidates.id, 'studentId', student_id, 'name', name)) AS person
         FROM sitting_log AS log LEFT JOIN attempts ON attempts.id = attempt
           LEFT JOIN candidates ON candidates.id = coalesce(attempts.candidate, log.candidate)
         WHERE ${condition} ORDER BY at_ms, log.rowid`,
      )
      .all(...values)
      .map((row) => ({ ...row, person: JSON.parse(row.person ?? 'null') }));
  }
}
