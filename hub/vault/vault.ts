import { randomBytes, randomUUID } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import type { ClipHeader } from '../../protocol/seat-messages.ts';
import type { StoredFlag } from '../../protocol/staff.ts';
import { decrypt, encrypt } from './cipher.ts';

export type ClipForm = 'hidden' | 'plain';
type ClipOwner = Pick<StoredFlag, 'id' | 'candidate'>;

export interface BlobDetails {
  candidate: string;
  /** Set for what was captured during an attempt: it then follows `captureDays`. Anything else lasts as the candidate. */
  attempt?: string | null;
  /** Such as `roster-photo` or `check-in-embedding`. */
  kind: string;
  /** Of its file in the candidate's export, such as `jpg`. */
  extension: string;
}

export type StoredBlob = BlobDetails & { id: string; storedMs: number };

/**
 * Every picture, embedding and clip, each encrypted under its candidate's own key. Export, erasure, retention and
 * backup cover whatever is put here. A plain clip is stored as the seat sealed it, and comes out sealed still.
 */
export class Vault {
  readonly #database: Database;
  readonly #vaultKey: Buffer;

  constructor(database: Database, vaultKey: Buffer) {
    this.#database = database;
    this.#vaultKey = vaultKey;
  }

  newCandidateKey(candidate: string): Buffer {
    return encrypt(this.#vaultKey, candidate, randomBytes(32));
  }

  /** Returns the blob's id. */
  put({ candidate, attempt = null, kind, extension }: BlobDetails, bytes: Uint8Array): string {
    const id = randomUUID();
    this.#database
      .prepare('INSERT INTO blobs VALUES (?, ?, ?, ?, ?, ?, ?)')
      .run(id, candidate, attempt, kind, extension, Date.now(), encrypt(this.#keyOf(candidate), id, bytes));
    return id;
  }

  /** Oldest first. */
  list(candidate: string, kind?: string): StoredBlob[] {
    return this.#database
      .prepare<unknown[], StoredBlob>(
        `SELECT id, candidate, attempt, kind, extension, stored_ms AS storedMs FROM blobs
         WHERE candidate = ? AND kind = coalesce(?, kind) ORDER BY rowid`,
      )
      .all(candidate, kind ?? null);
  }

  read(id: string): Buffer<ArrayBuffer> | undefined {
    const row = this.#database
      .prepare<[string], { candidate: string; encrypted: Buffer }>(
        'SELECT candidate, encrypted FROM blobs WHERE id = ?',
      )
      .get(id);
    return row && decrypt(this.#keyOf(row.candidate), id, row.encrypted);
  }

  remove(id: string): void {
    this.#database.prepare('DELETE FROM blobs WHERE id = ?').run(id);
  }

  /** Of several clips of one form, the longest is kept. False when this one was not. */
  putClip(flag: ClipOwner, { mode, start, end }: Omit<ClipHeader, 'flagId'>, bytes: Uint8Array): boolean {
    const form: ClipForm = mode === 'plain' ? 'plain' : 'hidden';
    const encrypted = encrypt(this.#keyOf(flag.candidate), `${flag.id} ${form}`, bytes);
    const upsert = this.#database.prepare(
      `INSERT INTO clips VALUES (@flag, @form, @mode, @start, @end, @size, @encrypted)
       ON CONFLICT DO UPDATE SET start_s = @start, end_s = @end, size = @size, encrypted = @encrypted
         WHERE @end - @start > end_s - start_s + 0.001`,
    );
    return upsert.run({ flag: flag.id, form, mode, start, end, size: bytes.length, encrypted }).changes > 0;
  }

  clip(flag: ClipOwner, form: ClipForm): Buffer<ArrayBuffer> | undefined {
    const encrypted = this.#database
      .prepare<string[], Buffer>('SELECT encrypted FROM clips WHERE flag = ? AND form = ? AND size > 0')
      .pluck()
      .get(flag.id, form);
    return encrypted && decrypt(this.#keyOf(flag.candidate), `${flag.id} ${form}`, encrypted);
  }

  /** Encrypts a flag's clips under another candidate's key, for an attempt that was filed under the wrong one. */
  handOverClips(flag: ClipOwner, candidate: string): void {
    const update = this.#database.prepare('UPDATE clips SET encrypted = ? WHERE flag = ? AND form = ?');
    for (const form of ['hidden', 'plain'] as const) {
      const bytes = this.clip(flag, form);
      if (bytes) update.run(encrypt(this.#keyOf(candidate), `${flag.id} ${form}`, bytes), flag.id, form);
    }
  }

  /** Without `form`, both of the flag's clips. */
  dropClips(flag: string, form?: ClipForm): void {
    this.#database
      .prepare("UPDATE clips SET size = 0, encrypted = x'' WHERE flag = ? AND form = coalesce(?, form)")
      .run(flag, form ?? null);
  }

  clipBytes(attempt: string): number {
    const sum = 'SELECT total(size) FROM clips JOIN flags ON flags.id = flag WHERE attempt = ?';
    return Number(this.#database.prepare(sum).pluck().get(attempt));
  }

  #keyOf(candidate: string): Buffer {
    const wrapped = this.#database
      .prepare<[string], Buffer>('SELECT wrapped_key FROM candidates WHERE id = ?')
      .pluck()
      .get(candidate);
    if (!wrapped) throw new Error('The candidate has been erased');
    return decrypt(this.#vaultKey, candidate, wrapped);
  }
}
