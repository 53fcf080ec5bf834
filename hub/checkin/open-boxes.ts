import type { CodeVerifier } from '../../protocol/checkin.ts';
import { makeVerifier, newOfflineCode } from '../../protocol/codes.ts';
import type { Database } from '../../protocol/database.ts';
import type { OpenBox } from '../../protocol/staff-checkin.ts';
import { decrypt, encrypt } from '../vault/cipher.ts';

/** The boxes that are open for check-in, and each sitting's code for admitting while the hub is away. */
export class OpenBoxes {
  readonly #database: Database;
  readonly #vaultKey: Buffer;

  constructor(database: Database, vaultKey: Buffer) {
    this.#database = database;
    this.#vaultKey = vaultKey;
  }

  open({ seat, sitting, desk }: OpenBox): void {
    this.#database.prepare('REPLACE INTO open_boxes VALUES (?, ?, ?)').run(seat, sitting, desk);
  }

  /** False when it was not open. */
  close(seat: string): boolean {
    return this.#database.prepare('DELETE FROM open_boxes WHERE seat = ?').run(seat).changes > 0;
  }

  all(): OpenBox[] {
    return this.#database.prepare<[], OpenBox>('SELECT * FROM open_boxes').all();
  }

  /** Only while it is open and nobody sits there. */
  vacant(seat: string): OpenBox | undefined {
    const taken = 'SELECT 1 FROM attempts WHERE attempts.seat = open_boxes.seat AND finished_ms IS NULL';
    const query = `SELECT * FROM open_boxes WHERE seat = ? AND NOT EXISTS (${taken})`;
    return this.#database.prepare<[string], OpenBox>(query).get(seat);
  }

  code(sitting: string): { code: string; verifier: CodeVerifier } | undefined {
    const row = this.#database
      .prepare<[string], { encrypted: Buffer; verifier: string }>('SELECT * FROM offline_codes WHERE sitting = ?')
      .get(sitting);
    return (
      row && { code: decrypt(this.#vaultKey, sitting, row.encrypted).toString(), verifier: JSON.parse(row.verifier) }
    );
  }

  /** The sitting's code, which is made the first time. */
  async ensureCode(sitting: string): Promise<string> {
    const known = this.code(sitting);
    if (known) return known.code;
    const code = newOfflineCode();
    const verifier = JSON.stringify(await makeVerifier(code));
    this.#database
      .prepare('INSERT OR IGNORE INTO offline_codes VALUES (?, ?, ?)')
      .run(sitting, encrypt(this.#vaultKey, sitting, Buffer.from(code)), verifier);
    return this.ensureCode(sitting);
  }
}
