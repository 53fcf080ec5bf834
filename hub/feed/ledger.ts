import type { Database } from '../../protocol/database.ts';
import type { RequestRefusal } from '../../protocol/feed-messages.ts';
import type { Proctor } from './port.ts';

/** A message that the broker may be retaining. */
export interface Retained {
  sitting: string;
  /** A flag's id, or for the sitting's other messages their path. */
  subject: string;
  path: string;
  /** The span of the flag's clip that was last offered, if any. */
  clip: string | null;
}

/** The feed's own tables, in the hub's database. */
export class Ledger {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Runs `write` unless this request has run before, and commits it together with its outcome. */
  once({ invitation, sitting }: Proctor, id: string, write: () => RequestRefusal | null): RequestRefusal | null {
    return this.#database.transaction(() => {
      const earlier = this.#database
        .prepare<[string, string], RequestRefusal | null>(
          'SELECT refused FROM feed_requests WHERE invitation = ? AND id = ?',
        )
        .pluck()
        .get(invitation, id);
      if (earlier !== undefined) return earlier;
      const refused = write();
      this.#database.prepare('INSERT INTO feed_requests VALUES (?, ?, ?, ?)').run(invitation, id, sitting, refused);
      return refused;
    })();
  }

  /** For when no invitation to the sitting is left, so that none of its requests can be repeated. */
  forgetRequests(sitting: string): void {
    this.#database.prepare('DELETE FROM feed_requests WHERE sitting = ?').run(sitting);
  }

  sittingsRetained(): string[] {
    return this.#database.prepare<[], string>('SELECT DISTINCT sitting FROM feed_retained').pluck().all();
  }

  subjectsRetained(sitting: string): string[] {
    const select = this.#database.prepare<[string], string>('SELECT subject FROM feed_retained WHERE sitting = ?');
    return select.pluck().all(sitting);
  }

  retained(sitting: string, subject: string): Retained | undefined {
    return this.#database
      .prepare<[string, string], Retained>('SELECT * FROM feed_retained WHERE sitting = ? AND subject = ?')
      .get(sitting, subject);
  }

  /** Call before publishing, so that a crash cannot leave on the broker a message that nothing would remove. */
  noteRetained(messages: Retained[]): void {
    this.#each(
      `INSERT INTO feed_retained VALUES (@sitting, @subject, @path, @clip)
       ON CONFLICT DO UPDATE SET clip = @clip WHERE clip IS NOT @clip`,
      messages,
    );
  }

  noteRemoved(messages: Retained[]): void {
    this.#each('DELETE FROM feed_retained WHERE sitting = @sitting AND subject = @subject', messages);
  }

  #each(sql: string, messages: Retained[]): void {
    const statement = this.#database.prepare(sql);
    this.#database.transaction(() => {
      for (const message of messages) statement.run(message);
    })();
  }
}
