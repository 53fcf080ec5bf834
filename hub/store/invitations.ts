import { createHash, randomBytes } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import { UserError } from '../../protocol/user-error.ts';

/** A week covers the review that follows a sitting; a longer-lived link is a standing risk. */
const maxHours = 7 * 24;

/** What a proctor may do: watch and review one sitting, until a set time. */
export interface Grant {
  invitation: string;
  sitting: string;
  expiresMs: number;
}

const newSecret = (): string => randomBytes(24).toString('base64url');
/** The secrets are 192 random bits, so a fast hash is as safe as a slow one. */
const hash = (secret: string): string => createHash('sha256').update(secret).digest('hex');

export class InvitationStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  invite(sitting: string, hours: number): Grant & { token: string; password: string } {
    if (!(hours > 0 && hours <= maxHours)) {
      throw new UserError(`An invitation cannot last ${hours} hours. Choose more than 0 and up to ${maxHours}.`);
    }
    const invitation = `proctor-${randomBytes(6).toString('hex')}`;
    const expiresMs = Math.round(Date.now() + hours * 3_600_000);
    // In hex, a password never starts with "-", which a command line would take for an option.
    const [token, password] = [newSecret(), randomBytes(24).toString('hex')];
    this.#database
      .prepare('INSERT INTO invitations VALUES (?, ?, ?, ?, ?)')
      .run(invitation, sitting, hash(token), hash(password), expiresMs);
    return { invitation, sitting, expiresMs, token, password };
  }

  byToken(token: string): Grant | undefined {
    return this.#grant('token_hash = ?', hash(token));
  }

  byPassword(username: string, password: string): Grant | undefined {
    return this.#grant('id = ? AND password_hash = ?', username, hash(password));
  }

  bySession(secret: string): Grant | undefined {
    return this.#grant('id = (SELECT invitation FROM sessions WHERE secret_hash = ?)', hash(secret));
  }

  /** Returns the session's secret. */
  openSession({ invitation }: Grant): string {
    const secret = newSecret();
    this.#database.prepare('INSERT INTO sessions VALUES (?, ?)').run(hash(secret), invitation);
    return secret;
  }

  closeSession(secret: string): void {
    this.#database.prepare('DELETE FROM sessions WHERE secret_hash = ?').run(hash(secret));
  }

  /** The sittings that some proctor may watch now. */
  watchedSittings(): string[] {
    return this.#database
      .prepare<[number], string>('SELECT DISTINCT sitting FROM invitations WHERE expires_ms > ?')
      .pluck()
      .all(Date.now());
  }

  #grant(condition: string, ...values: string[]): Grant | undefined {
    return this.#database
      .prepare<unknown[], Grant>(
        `SELECT id AS invitation, sitting, expires_ms AS expiresMs FROM invitations
         WHERE expires_ms > ? AND ${condition}`,
      )
      .get(Date.now(), ...values);
  }
}
