import type { Database } from '../../protocol/database.ts';
import type { CaptureRole } from '../../protocol/staff-checkin.ts';
import type { Embedding } from '../../vision/identity/embedding.ts';
import type { Quality } from '../../vision/identity/quality.ts';
import type { Vault } from '../vault/vault.ts';

export interface CapturePlace {
  candidate: string;
  checkIn: string;
  role: CaptureRole;
}

export interface Capture extends CapturePlace {
  /** The crop's place in the vault. */
  id: string;
  quality: Quality;
  /** The embedding's place there, and what made it. */
  embedding: string | null;
  embedder: string | null;
}

export interface NewCapture {
  crop: Uint8Array;
  quality: Quality;
  embedding?: Embedding;
  embedder?: string | null;
}

/** The faces that belong to check-ins. Crops and embeddings are in the vault, and leave it with their row here. */
export class Captures {
  readonly #database: Database;
  readonly #vault: Vault;

  constructor(database: Database, vault: Vault) {
    this.#database = database;
    this.#vault = vault;
  }

  add({ candidate, role, checkIn }: CapturePlace, { crop, quality, embedding, embedder }: NewCapture): void {
    const attempt = this.#database
      .prepare<[string], string>('SELECT id FROM attempts WHERE id = ?')
      .pluck()
      .get(checkIn);
    const put = (what: string, extension: string, bytes: Uint8Array): string =>
      this.#vault.put({ candidate, attempt, kind: `${role}-${what}`, extension }, bytes);
    const numbers = embedding && put('embedding', 'f32', new Uint8Array(embedding.slice().buffer));
    this.#database
      .prepare('INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?, ?)')
      .run(
        put('crop', 'jpg', crop),
        candidate,
        checkIn,
        role,
        JSON.stringify(quality),
        numbers ?? null,
        embedder ?? null,
      );
  }

  /** Files them anew: under another candidate's key, another check-in, or an attempt that has since begun. */
  move(captures: readonly Capture[], place: Partial<CapturePlace> = {}): void {
    for (const capture of captures) {
      this.add(
        { ...capture, ...place },
        { ...capture, crop: this.crop(capture), embedding: this.embeddingOf(capture) },
      );
    }
    this.remove(captures);
  }

  remove(captures: readonly Capture[]): void {
    for (const { id } of captures) this.#vault.remove(id);
  }

  /** Best first. */
  of(checkIn: string, role?: CaptureRole): Capture[] {
    return this.#database
      .prepare<unknown[], Omit<Capture, 'quality'> & { quality: string }>(
        `SELECT id, candidate, check_in AS checkIn, role, quality, embedding, embedder FROM captures
         WHERE check_in = ? AND role = coalesce(?, role) ORDER BY quality ->> 'score' DESC`,
      )
      .all(checkIn, role ?? null)
      .map((row) => ({ ...row, quality: JSON.parse(row.quality) }));
  }

  crop({ id }: Capture): Uint8Array {
    return this.#vault.read(id) ?? new Uint8Array();
  }

  embeddingOf({ embedding }: Capture): Embedding | undefined {
    const bytes = embedding ? this.#vault.read(embedding) : undefined;
    return bytes && new Float32Array(new Uint8Array(bytes).buffer);
  }
}
