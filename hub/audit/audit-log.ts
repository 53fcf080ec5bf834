import { existsSync, readFileSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import type { AuditEntry, AuditFilter } from '../../protocol/audit.ts';
import type { Database } from '../../protocol/database.ts';
import { writeWhole } from '../../protocol/write-whole.ts';
import { newSecret, sha256 } from '../access/secrets.ts';
import { type AuditCheck, type AuditHead, chainStart, followChain, hashOf, type Link, macOf } from './chain.ts';
import type { AuditEvent } from './events.ts';

export type { AuditHead };

export const auditHeadFile = 'audit-head';

export interface AuditDetails {
  subject?: string;
  /** Set it on every entry about a candidate: erasing them removes the notes of these entries. */
  candidate?: string;
  /** The only place for free text or personal data. */
  note?: string;
}

const entryColumns = 'position, at_ms AS atMs, actor, event, subject, candidate, note';
/** A few milliseconds of hashing. */
const verifiedAtOnce = 500;

/**
 * Each entry's hash covers the one before and is keyed, so the database alone is not enough to rewrite the chain.
 * A file beside the database names the latest entry, which gives away a cut of the tail.
 */
export class AuditLog {
  readonly #database: Database;
  readonly #key: Buffer;
  readonly #headFile: string;
  /** The head file as it was read, until the entries made since have committed and it is brought up to them. */
  #due: { marked: AuditHead | null } | undefined;

  constructor(database: Database, key: Buffer, headFile: string) {
    this.#database = database;
    this.#key = key;
    this.#headFile = headFile;
  }

  /** Call it inside the transaction that does the deed. Outside one, the entry has committed when this returns. */
  record(actor: string, event: AuditEvent, { subject, candidate, note }: AuditDetails = {}): void {
    const { marked } = this.#due ?? { marked: this.#markedHead() };
    const append = this.#database.transaction(() => {
      const stored = this.head();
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
        .run({ ...entry, hash: hashOf(this.#key, previous.hash, entry) });
    });
    append.immediate();
    if (!this.#database.inTransaction) this.mark();
    else if (!this.#due) {
      this.#due = { marked };
      queueMicrotask(() => this.mark());
    }
  }

  /** Brings the head file up to the last entry. It never goes back, nor replaces a file that has been tampered with. */
  mark(): void {
    this.#due = undefined;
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
    return `${position} ${hash} ${macOf(this.#key, ['head', position, hash])}\n`;
  }

  head(): AuditHead {
    return (
      this.#database.prepare<[], AuditHead>('SELECT position, hash FROM audit ORDER BY 1 DESC LIMIT 1').get() ??
      chainStart
    );
  }

  /** Newest first, by the time that each entry states. */
  search(filter: Omit<AuditFilter, 'who'> & { actors?: readonly string[] }, limit: number): AuditEntry[] {
    const { actors, event, subject, before, fromMs = -Infinity, untilMs = Infinity } = filter;
    const [last] = before ? this.#select('position = ?', before) : [];
    const [endMs, endPosition] = last && last.atMs < untilMs ? [last.atMs, last.position] : [untilMs, 0];
    const conditions = [
      subject && 'subject = @subject',
      event && 'event = @event',
      actors && 'actor IN (SELECT value FROM json_each(@actors))',
      'at_ms >= @fromMs AND (at_ms, position) < (@endMs, @endPosition)',
    ];
    const index = subject ? 'subject' : event ? 'event' : actors ? 'actor' : 'time';
    return this.#database
      .prepare<[object], AuditEntry>(
        `SELECT ${entryColumns} FROM audit INDEXED BY audit_by_${index} WHERE ${conditions.filter(Boolean).join(' AND ')}
         ORDER BY at_ms DESC, position DESC LIMIT @limit`,
      )
      .all({ subject, event, actors: JSON.stringify(actors), fromMs, endMs, endPosition, limit });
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
    const following = this.#follow(expected);
    for (;;) {
      const { done, value } = following.next();
      if (done) return value;
    }
  }

  /** For a running hub, which serves its seats meanwhile: a year's log takes seconds. */
  async verifyInBackground(): Promise<AuditCheck> {
    const following = this.#follow();
    for (; ; await breathe()) {
      const { done, value } = following.next();
      if (done) return value;
    }
  }

  *#follow(expected?: AuditHead): Generator<void, AuditCheck> {
    const marked = this.#markedHead();
    if (!marked) return { intact: false, problem: `the file ${auditHeadFile} is missing or has been edited` };
    const page = `SELECT ${entryColumns}, note_salt AS noteSalt, note_digest AS noteDigest, hash FROM audit
                  WHERE position > ? ORDER BY position LIMIT ${verifiedAtOnce}`;
    const linksAfter = (position: number): Link[] => this.#database.prepare<[number], Link>(page).all(position);
    return yield* followChain(this.#key, expected ? [marked, expected] : [marked], linksAfter);
  }

  #markedHead(): AuditHead | null {
    const text = existsSync(this.#headFile) ? readFileSync(this.#headFile, 'utf8') : '';
    const [position, hash = ''] = text.split(' ');
    const head = { position: Number(position), hash };
    return text === this.markOf(head) ? head : null;
  }

  #select(clause: string, ...values: unknown[]): AuditEntry[] {
    return this.#database
      .prepare<unknown[], AuditEntry>(`SELECT ${entryColumns} FROM audit WHERE ${clause}`)
      .all(...values);
  }
}
