import { createHmac } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { Database } from '../../protocol/database.ts';
import type { AuditEntry } from '../../protocol/staff.ts';
import { writeWhole } from '../../protocol/write-whole.ts';
import { newSecret, sha256 } from '../access/secrets.ts';
import type { AuditEvent } from './events.ts';

export const auditHeadFile = 'audit-head';

export interface AuditDetails {
  subject?: string;
  /** Set it on every entry about a candidate: erasing them removes the notes of these entries. */
  candidate?: string;
  /** The only place for free text or personal data. */
  note?: string;
}

export interface AuditHead {
  position: number;
  hash: string;
}

export type AuditCheck = { intact: true; head: AuditHead } | { intact: false; problem: string };

type Row = AuditEntry & { noteSalt: string | null; noteDigest: string | null; hash: string };
const entryColumns = 'position, at_ms AS atMs, actor, event, subject, candidate, note';
const start: AuditHead = { position: 0, hash: '' };

/**
 * Each entry's hash covers the one before and is keyed, so the database alone is not enough to rewrite the chain.
 * A file beside the database names the latest entry, which gives away a cut of the tail.
 */
export class AuditLog {
  readonly #database: Database;
  readonly #key: Buffer;
  readonly #headFile: string;

  constructor(database: Database, key: Buffer, headFile: string) {
    this.#database = database;
    this.#key = key;
    this.#headFile = headFile;
  }

  /** Call it inside the transaction that does the deed. Outside one, the entry has committed when this returns. */
  record(actor: string, event: AuditEvent, { subject, candidate, note }: AuditDetails = {}): void {
    const append = this.#database.transaction(() => {
      const [marked, stored] = [this.#markedHead(), this.head()];
      // After a cut, the chain goes on from the marked entry, so that the gap stays for good.
      const previous = marked && marked.position > stored.position ? marked : stored;
      const noteSalt = note ? newSecret() : null;
      const entry = {
        ...{ position: previous.position + 1, atMs: Date.now(), actor, event },
        ...{ subject: subject ?? null, candidate: candidate ?? null, note: note || null, noteSalt },
        noteDigest: note ? sha256(`${noteSalt}${note}`) : null,
      };
      this.#database
        .prepare(
          `INSERT INTO audit
           VALUES (@position, @atMs, @actor, @event, @subject, @candidate, @note, @noteSalt, @noteDigest, @hash)`,
        )
        .run({ ...entry, hash: this.#hash(previous.hash, entry) });
    });
    append.immediate();
    if (this.#database.inTransaction) queueMicrotask(() => this.mark());
    else this.mark();
  }

  /** Brings the head file up to the last entry. It never goes back, nor replaces a file that has been tampered with. */
  mark(): void {
    if (!this.#database.open) return;
    const [marked, stored] = [this.#markedHead(), this.head()];
    if (!marked || marked.position >= stored.position) return;
    try {
      this.restartMark(stored);
    } catch {
      // The entry has committed. On a full disk the mark lags, and catches up with a later entry.
    }
  }

  /** Only for a new or restored centre. */
  restartMark(head: AuditHead = this.head()): void {
    writeWhole(this.#headFile, this.markOf(head));
  }

  markOf({ position, hash }: AuditHead): string {
    return `${position} ${hash} ${this.#mac(['head', position, hash])}\n`;
  }

  head(): AuditHead {
    return this.#database.prepare<[], AuditHead>('SELECT position, hash FROM audit ORDER BY 1 DESC').get() ?? start;
  }

  /** Newest first. */
  entries(before: number, limit: number): AuditEntry[] {
    return this.#select('position < ? ORDER BY position DESC LIMIT ?', before, limit);
  }

  about(column: 'subject' | 'candidate', id: string): AuditEntry[] {
    return this.#select(`${column} = ? ORDER BY position`, id);
  }

  /** Must be followed by the `case-expired` or `candidate-erased` entry that accounts for it. */
  eraseNotes(column: 'subject' | 'candidate', id: string): void {
    this.#database.prepare(`UPDATE audit SET note = NULL, note_salt = NULL WHERE ${column} = ?`).run(id);
  }

  /** `expected` is a head noted earlier and kept elsewhere. It finds a rollback of the whole folder. */
  verify(expected?: AuditHead): AuditCheck {
    const broken = (problem: string): AuditCheck => ({ intact: false, problem });
    const marked = this.#markedHead();
    if (!marked) return broken(`the file ${auditHeadFile} is missing or has been edited`);
    const witnesses = expected ? [marked, expected] : [marked];
    // Entries whose note is gone, until a later erasure accounts for it.
    const unexplained = new Map<number, Row>();
    let previous = start;
    const rows = this.#database.prepare<[], Row>(
      `SELECT ${entryColumns}, note_salt AS noteSalt, note_digest AS noteDigest, hash FROM audit ORDER BY position`,
    );
    for (const row of rows.iterate()) {
      if (row.position !== previous.position + 1) return broken(`entry ${previous.position + 1} has been cut`);
      const isNoteTrue = row.note === null || sha256(`${row.noteSalt}${row.note}`) === row.noteDigest;
      const isDisputed = witnesses.some(({ position, hash }) => position === row.position && hash !== row.hash);
      if (!isNoteTrue || isDisputed || row.hash !== this.#hash(previous.hash, row)) {
        return broken(`entry ${row.position} has been edited`);
      }
      const scope = row.event === 'candidate-erased' ? 'candidate' : row.event === 'case-expired' && 'subject';
      if (scope)
        for (const [position, gone] of unexplained) if (gone[scope] === row[scope]) unexplained.delete(position);
      if (row.note === null && row.noteDigest !== null) unexplained.set(row.position, row);
      previous = { position: row.position, hash: row.hash };
    }
    if (witnesses.some(({ position }) => position > previous.position)) {
      return broken(`the entries after ${previous.position} have been cut`);
    }
    const [blanked] = unexplained.keys();
    return blanked ? broken(`the note of entry ${blanked} has been removed`) : { intact: true, head: previous };
  }

  #markedHead(): AuditHead | null {
    const text = existsSync(this.#headFile) ? readFileSync(this.#headFile, 'utf8') : '';
    const [position, hash = ''] = text.split(' ');
    const head = { position: Number(position), hash };
    return text === this.markOf(head) ? head : null;
  }

  #hash(previous: string, entry: Omit<Row, 'hash'>): string {
    const { position, atMs, actor, event, subject, candidate, noteDigest } = entry;
    return this.#mac([previous, position, atMs, actor, event, subject, candidate, noteDigest]);
  }

  #mac(fields: unknown[]): string {
    return createHmac('sha256', this.#key).update(JSON.stringify(fields)).digest('hex');
  }

  #select(clause: string, ...values: unknown[]): AuditEntry[] {
    return this.#database
      .prepare<unknown[], AuditEntry>(`SELECT ${entryColumns} FROM audit WHERE ${clause}`)
      .all(...values);
  }
}
