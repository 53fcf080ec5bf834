import { X509Certificate } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import type { Box } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Identity } from '../../provisioning/certificates.ts';
import type { AuditLog } from '../audit/audit-log.ts';
import { theSeat } from '../audit/events.ts';
import { checkSeatName } from '../store/sittings.ts';
import { newSecret, sha256 } from './secrets.ts';

/** Time to walk round a room of boxes, or to run a playbook over it. */
export const tokenMinutes = 60;

/** The seats' boxes. A certificate admits one only while it is listed here, so the CA's signature is not enough. */
export class Boxes {
  readonly #database: Database;
  readonly #authority: Identity;
  readonly #audit: AuditLog;

  constructor(database: Database, authority: Identity, audit: AuditLog) {
    this.#database = database;
    this.#authority = authority;
    this.#audit = audit;
  }

  /** By each seat's latest certificate. */
  all(): Box[] {
    return this.#database
      .prepare<[], Box>('SELECT max(position), seat, expires_ms AS expiresMs, revoked FROM certificates GROUP BY seat')
      .all()
      .map(({ seat, expiresMs, revoked }) => ({ seat, expiresMs, revoked: Boolean(revoked) }));
  }

  /** Returns the token's secret. It replaces any earlier token for the seat. */
  issueToken(actor: string, seat: string): string {
    checkSeatName(seat);
    const secret = newSecret();
    this.#database.transaction(() => {
      this.#database.prepare('DELETE FROM box_tokens WHERE seat = ? OR expires_ms <= ?').run(seat, Date.now());
      this.#database
        .prepare('INSERT INTO box_tokens VALUES (?, ?, ?)')
        .run(sha256(secret), seat, Date.now() + tokenMinutes * 60_000);
      this.#audit.record(actor, 'box-token-issued', { subject: seat });
    })();
    return secret;
  }

  /** Uses the token up, and revokes whichever box had the seat before. Null for a bad token or request. */
  async enrol(secret: string, signingRequest: string): Promise<{ seat: string; cert: string } | null> {
    const token = 'FROM box_tokens WHERE secret_hash = ? AND expires_ms > ?';
    const seat = this.#database
      .prepare<unknown[], string>(`SELECT seat ${token}`)
      .pluck()
      .get(sha256(secret), Date.now());
    const cert = seat && (await this.#certify(seat, signingRequest));
    if (!seat || !cert) return null;
    return this.#database.transaction(() => {
      // Of two boxes that present one token at once, only the first gets past this.
      if (this.#database.prepare(`DELETE ${token}`).run(sha256(secret), Date.now()).changes === 0) return null;
      this.#revokeAll(seat);
      this.#list(seat, cert);
      this.#audit.record(theSeat(seat), 'box-enrolled', { subject: seat });
      return { seat, cert };
    })();
  }

  /** For the box that is connected with the certificate of this fingerprint. */
  async renew(seat: string, fingerprint: string, signingRequest: string): Promise<string> {
    const cert = await this.#certify(seat, signingRequest);
    if (!cert || !this.isCurrent(fingerprint)) throw new Error('The request or its sender is not genuine');
    this.#database.transaction(() => {
      this.#database.prepare('DELETE FROM certificates WHERE seat = ? AND fingerprint != ?').run(seat, fingerprint);
      this.#list(seat, cert);
      this.#audit.record(theSeat(seat), 'box-renewed', { subject: seat });
    })();
    return cert;
  }

  /** A running hub cuts the box off within a second. */
  revoke(actor: string, seat: string): void {
    this.#database.transaction(() => {
      const tokens = this.#database.prepare('DELETE FROM box_tokens WHERE seat = ?').run(seat).changes;
      if (this.#revokeAll(seat) + tokens === 0) {
        throw new UserError(`No box is enrolled as seat ${JSON.stringify(seat)}. Check the name in the staff console.`);
      }
      this.#audit.record(actor, 'box-revoked', { subject: seat });
    })();
  }

  isCurrent(fingerprint: string): boolean {
    const query = 'SELECT 1 FROM certificates WHERE fingerprint = ? AND NOT revoked AND expires_ms > ?';
    return this.#database.prepare(query).get(fingerprint, Date.now()) !== undefined;
  }

  currentFingerprints(): Set<string> {
    const query = 'SELECT fingerprint FROM certificates WHERE NOT revoked AND expires_ms > ?';
    return new Set(this.#database.prepare<[number], string>(query).pluck().all(Date.now()));
  }

  /** The first use of a renewed certificate retires the one before it. */
  admit(seat: string, fingerprint: string): boolean {
    if (!this.isCurrent(fingerprint)) return false;
    const own = 'SELECT position FROM certificates WHERE fingerprint = ?';
    this.#database.prepare(`DELETE FROM certificates WHERE seat = ? AND position < (${own})`).run(seat, fingerprint);
    return true;
  }

  /** Loaded on first use, since its library would double the time that a command takes to start. */
  async #certify(seat: string, signingRequest: string): Promise<string | null> {
    const { certifySeat } = await import('../../provisioning/certificates.ts');
    return certifySeat(this.#authority, seat, signingRequest);
  }

  #revokeAll(seat: string): number {
    return this.#database.prepare('UPDATE certificates SET revoked = 1 WHERE seat = ?').run(seat).changes;
  }

  #list(seat: string, cert: string): void {
    const { fingerprint256, validTo } = new X509Certificate(cert);
    this.#database
      .prepare('INSERT INTO certificates (fingerprint, seat, expires_ms) VALUES (?, ?, ?)')
      .run(fingerprint256, seat, Date.parse(validTo));
  }
}
