import { randomBytes } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import type { Invitation } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import { newSecret, sha256 } from '../access/secrets.ts';

/** A week covers the review that follows a sitting; a longer-lived link is a standing risk. */
const maxHours = 7 * 24;
const live = 'FROM invitations CROSS JOIN invited_sittings ON invitation = id WHERE expires_ms > ?';

/** What a proctor may do: watch and review the named sittings, until a set time. */
export class InvitationStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  invite(sittings: string[], proctor: string, hours: number): { id: string; password: string; expiresMs: number } {
    if (!(hours > 0 && hours <= maxHours)) {
      throw new UserError(`An invitation cannot last ${hours} hours. Choose more than 0 and up to ${maxHours}.`);
    }
    const [id, password] = [`proctor-${randomBytes(6).toString('hex')}`, newSecret()];
    const expiresMs = Math.round(Date.now() + hours * 3_600_000);
    this.#database.prepare('INSERT INTO invitations VALUES (?, ?, ?, ?)').run(id, proctor, sha256(password), expiresMs);
    const insert = this.#database.prepare('INSERT OR IGNORE INTO invited_sittings VALUES (?, ?)');
    for (const sitting of sittings) insert.run(id, sitting);
    return { id, password, expiresMs };
  }

  /** False when there is no such invitation. */
  revoke(id: string): boolean {
    return this.#database.prepare('UPDATE invitations SET expires_ms = 0 WHERE id = ?').run(id).changes > 0;
  }

  checkPassword(id: string, password: string): boolean {
    return this.#sittings('AND id = ? AND password_hash = ?', id, sha256(password)).length > 0;
  }

  sittingsOf(id: string): string[] {
    return this.#sittings('AND id = ?', id);
  }

  /** The sittings that some proctor may watch now. */
  watchedSittings(): string[] {
    return this.#sittings('');
  }

  /** The name that a proctor was invited under. Any other actor keeps their own. */
  nameOf(actor: string): string {
    const query = this.#database.prepare<[string], string>('SELECT proctor FROM invitations WHERE id = ?');
    return query.pluck().get(actor) ?? actor;
  }

  everGiven(): Pick<Invitation, 'id' | 'proctor'>[] {
    return this.#database.prepare<[], Invitation>('SELECT id, proctor FROM invitations').all();
  }

  current(): Invitation[] {
    return this.#database
      .prepare<[number], Invitation>(`SELECT id, proctor, sitting, expires_ms AS expiresMs ${live}`)
      .all(Date.now());
  }

  #sittings(condition: string, ...values: string[]): string[] {
    return this.#database
      .prepare<unknown[], string>(`SELECT DISTINCT sitting ${live} ${condition}`)
      .pluck()
      .all(Date.now(), ...values);
  }
}
