import type { Database } from '../../protocol/database.ts';
import { type Account, newPassphraseSchema, type Role, staffRequests } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { AuditLog } from '../audit/audit-log.ts';
import { checked } from '../store/checked.ts';
import { scrub } from '../store/scrub.ts';
import { type Keyring, WrongSecret } from '../vault/keyring.ts';
import { hashPassphrase, matchesHash } from './passphrases.ts';
import { newSecret, sha256 } from './secrets.ts';

/** A working day. */
const sessionMs = 10 * 3_600_000;
const oneTimePassphrase = (): string =>
  newSecret()
    .slice(0, 20)
    .replace(/(.{5})(?!$)/g, '$1-');

/** Staff accounts and their sessions. Nobody but its owner ever knows a passphrase that opens anything. */
export class Accounts {
  readonly #database: Database;
  readonly #keyring: Keyring;
  readonly #audit: AuditLog;

  constructor(database: Database, keyring: Keyring, audit: AuditLog) {
    this.#database = database;
    this.#keyring = keyring;
    this.#audit = audit;
  }

  all(): Account[] {
    return this.#select('1 ORDER BY disabled, name');
  }

  get(name: string): Account {
    const [account] = this.#select('name = ?', name);
    if (!account) throw new UserError(`There is no account ${JSON.stringify(name)}. Check the name.`);
    return account;
  }

  /** Returns a one-time passphrase, which its owner changes on first signing in. Only the demo gives a `lasting` one. */
  async add(actor: string, details: { name: string; role: Role }, lasting?: string): Promise<string> {
    const { name, role } = checked(staffRequests.addAccount, details);
    const passphrase = lasting === undefined ? oneTimePassphrase() : checked(newPassphraseSchema, lasting);
    const hash = await hashPassphrase(passphrase);
    const key = role === 'officer' && lasting !== undefined && (await this.#keyring.relock(name, lasting, lasting));
    this.#database.transaction(() => {
      const { changes } = this.#database
        .prepare('INSERT OR IGNORE INTO accounts VALUES (?, ?, ?, ?, 0)')
        .run(name, role, hash, Number(lasting === undefined));
      if (changes === 0) throw new UserError(`The name ${name} is taken. Choose another.`);
      if (key) this.#keyring.store(name, key);
      this.#audit.record(actor, 'account-added', { subject: name, note: role });
    })();
    return passphrase;
  }

  /** For a forgotten passphrase, or to bring back a disabled account. An officer must be given the clip key again. */
  async reset(actor: string, name: string): Promise<string> {
    this.get(name);
    const passphrase = oneTimePassphrase();
    const hash = await hashPassphrase(passphrase);
    this.#change(name, 'password_hash = ?, must_change = 1, disabled = 0', [hash], () => {
      this.#keyring.forget(name);
      this.#audit.record(actor, 'passphrase-reset', { subject: name });
    });
    return passphrase;
  }

  disable(actor: string, name: string): void {
    this.get(name);
    if (name === actor) throw new UserError('You cannot disable your own account. Ask another admin.');
    this.#change(name, 'disabled = 1', [], () => {
      this.#keyring.forget(name);
      this.#audit.record(actor, 'account-disabled', { subject: name });
    });
  }

  /** Ends all of the account's sessions. An officer keeps the clip key. */
  async changePassphrase(name: string, current: string, next: string): Promise<void> {
    checked(newPassphraseSchema, next);
    const before = this.#hashOf(name);
    const wrong = new WrongSecret('That is not your current passphrase. Try again.');
    if (!(await matchesHash(current, before))) throw wrong;
    if (next === current) throw new UserError('The new passphrase is the same as the old. Choose another.');
    const key = this.get(name).role === 'officer' && (await this.#keyring.relock(name, current, next));
    const hash = await hashPassphrase(next);
    // An admin may have reset or disabled the account in the meantime.
    if (this.#hashOf(name) !== before) throw wrong;
    this.#change(name, 'password_hash = ?, must_change = 0', [hash], () => {
      if (key) this.#keyring.store(name, key);
      this.#audit.record(name, 'passphrase-changed', { subject: name });
    });
  }

  /** With the actor's own passphrase, if they hold the key, or with the centre's recovery key. */
  async shareClipKey(
    actor: string,
    officer: string,
    proof: { passphrase: string } | { recoveryKey: string },
  ): Promise<void> {
    const isRecovery = 'recoveryKey' in proof;
    const clipKey = await (isRecovery
      ? this.#keyring.recover(proof.recoveryKey)
      : this.#keyring.unlock(actor, proof.passphrase));
    const store = await this.#keyring.share(officer, clipKey);
    this.#database.transaction(() => {
      store();
      this.#audit.record(actor, isRecovery ? 'clip-key-recovered' : 'clip-key-shared', { subject: officer });
    })();
  }

  /** Returns the session's secret. */
  async signIn(name: string, passphrase: string): Promise<string> {
    const hash = this.#hashOf(name);
    if (!(await matchesHash(passphrase, hash)) || this.#hashOf(name) !== hash) {
      // A name that is no account's may be a passphrase typed in the wrong field.
      if (hash) this.#audit.record(name, 'sign-in-failed', { subject: name });
      throw new WrongSecret('That name and passphrase do not match. Try again, or ask an admin for a reset.');
    }
    this.#audit.record(name, 'signed-in');
    return this.openSession(name);
  }

  openSession(name: string): string {
    const secret = newSecret();
    this.#database.prepare('DELETE FROM staff_sessions WHERE expires_ms <= ?').run(Date.now());
    this.#database
      .prepare('INSERT INTO staff_sessions VALUES (?, ?, ?)')
      .run(sha256(secret), name, Date.now() + sessionMs);
    return secret;
  }

  bySession(secret: string): Account | undefined {
    const owner = 'SELECT account FROM staff_sessions WHERE secret_hash = ? AND expires_ms > ?';
    return this.#select(`NOT disabled AND name = (${owner})`, sha256(secret), Date.now())[0];
  }

  signOut(secret: string): void {
    this.#database.prepare('DELETE FROM staff_sessions WHERE secret_hash = ?').run(sha256(secret));
  }

  #change(name: string, assignments: string, values: string[], alongside: () => void): void {
    this.#database.transaction(() => {
      this.#database.prepare(`UPDATE accounts SET ${assignments} WHERE name = ?`).run(...values, name);
      this.#database.prepare('DELETE FROM staff_sessions WHERE account = ?').run(name);
      alongside();
    })();
    // A key locked by the old passphrase must not outlive it.
    scrub(this.#database);
  }

  #hashOf(name: string): string | undefined {
    return this.#database
      .prepare<[string], string>('SELECT password_hash FROM accounts WHERE name = ? AND NOT disabled')
      .pluck()
      .get(name);
  }

  #select(condition: string, ...values: unknown[]): Account[] {
    return this.#database
      .prepare<unknown[], Account>(
        `SELECT name, role, must_change AS mustChange, disabled, clip_key NOT NULL AS holdsClipKey
         FROM accounts LEFT JOIN officer_keys ON account = name WHERE ${condition}`,
      )
      .all(...values)
      .map(({ name, role, mustChange, disabled, holdsClipKey }) => ({
        name,
        role,
        mustChange: Boolean(mustChange),
        disabled: Boolean(disabled),
        holdsClipKey: Boolean(holdsClipKey),
      }));
  }
}
