import { randomUUID } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import type { Database } from '../../protocol/database.ts';
import type { FaceCrop } from '../../vision/identity/crop.ts';
import { type Embedding, fromBase64, toBase64 } from '../../vision/identity/embedding.ts';
import type { OwnModel } from '../../vision/identity/recogniser.ts';
import { decrypt, encrypt } from '../vault/cipher.ts';
import type { Vault } from '../vault/vault.ts';
import { BUILT_IN_METRIC, type Metric, type Projection, type Sample } from './scorer.ts';

export interface Photo extends Sample {
  readonly source: 'import' | 'check-in';
  /** As the roster gave it. Never inferred. */
  readonly group?: string;
  /** Of the file that it was imported from, so that a later import need not read that file again. */
  readonly sha256?: string;
}

export interface StoredPhoto extends Photo {
  readonly id: string;
  readonly cropId: string;
  readonly candidate: string;
}

/** Names whom a face belongs to, among `Trained.people`, in their order. */
export type Classifier = { kind: 'embeddings'; weights: Projection } | { kind: 'convolutional'; onnx: Uint8Array };

/** What training has put to use. It was learnt from `people`, so it goes when any of them does. */
export interface Trained {
  readonly people: readonly string[];
  readonly metric?: Metric;
  readonly classifier?: Classifier;
}

export interface Setup {
  /** The centre's own embedder, where it has one. */
  readonly own?: { readonly name: string; readonly style: OwnModel['style']; readonly sha256: string };
  /** Of the embedder without a trained head. */
  readonly metric: Metric;
  readonly trained?: Trained;
}

interface Storage {
  readonly database: Database;
  readonly vault: Pick<Vault, 'put' | 'list' | 'read' | 'remove'>;
  readonly hubKey: { readonly vaultKey: Uint8Array };
}

const KINDS = { crop: 'enrolled-photo', face: 'enrolled-face' };

/** The centre's face database. Photos lie in the vault, so that export, erasure, retention and backup cover them. */
export class FaceStore {
  readonly #records: Storage;

  constructor(records: Storage) {
    this.#records = records;
  }

  /** The candidates who have a photo. */
  people(): string[] {
    // In the order of enrolment, not of their random ids, so that the same import trains the same model.
    return this.#records.database
      .prepare<[], string>('SELECT candidate FROM photographed ORDER BY position')
      .pluck()
      .all();
  }

  /** Their student numbers, by candidate. */
  studentIds(): Map<string, string | null> {
    const query = 'SELECT id, student_id FROM photographed JOIN candidates ON id = candidate';
    return new Map(this.#records.database.prepare<[], [string, string | null]>(query).raw().all());
  }

  /** Oldest first. */
  photosOf(candidate: string): StoredPhoto[] {
    const { vault } = this.#records;
    return vault.list(candidate, KINDS.face).map(({ id }) => {
      const stored = JSON.parse(String(vault.read(id)));
      return { ...stored, id, candidate, embedding: fromBase64(stored.embedding) };
    });
  }

  /** The id of each person's oldest photo, in the order of enrolment. */
  firstPhotos(): string[] {
    const query = `SELECT (SELECT id FROM blobs WHERE candidate = person.candidate AND kind = ? ORDER BY rowid)
                   FROM photographed AS person ORDER BY position`;
    return this.#records.database.prepare<[string], string>(query).pluck().all(KINDS.face);
  }

  /** Undefined for a photo that has been removed. */
  embeddingOf(photo: string): Embedding | undefined {
    const stored = this.#records.vault.read(photo);
    return stored && fromBase64(JSON.parse(String(stored)).embedding);
  }

  /** Each person's photos, in the order of enrolment. Decrypting them takes a while, in which a hub serves its seats. */
  async albums(): Promise<StoredPhoto[][]> {
    const albums: StoredPhoto[][] = [];
    for (const person of this.people()) {
      await breathe();
      albums.push(this.photosOf(person));
    }
    return albums.filter((photos) => photos.length > 0);
  }

  cropOf({ cropId }: StoredPhoto): FaceCrop {
    return this.#records.vault.read(cropId) as FaceCrop;
  }

  add(candidate: string, { embedding, quality, source, group, sha256 }: Photo, crop: FaceCrop): void {
    const { vault } = this.#records;
    this.atomically(() => {
      const cropId = vault.put({ candidate, kind: KINDS.crop, extension: 'jpg' }, crop);
      const face = { cropId, source, group, sha256, quality, embedding: toBase64(embedding) };
      vault.put({ candidate, kind: KINDS.face, extension: 'json' }, Buffer.from(JSON.stringify(face)));
    });
  }

  remove({ id, cropId }: StoredPhoto): void {
    this.atomically(() => {
      this.#records.vault.remove(id);
      this.#records.vault.remove(cropId);
    });
  }

  /** Deletes whatever was trained on somebody who is no longer here. */
  setup(): Setup {
    const setup = this.#get<Setup>('face-setup') ?? { metric: BUILT_IN_METRIC };
    if (setup.trained && !this.#holdsAll(setup.trained.people)) {
      this.saveSetup({ ...setup, trained: undefined });
      return this.setup();
    }
    return setup.own ? setup : { ...setup, metric: BUILT_IN_METRIC };
  }

  saveSetup(setup: Setup): void {
    this.#set('face-setup', setup);
    this.#set('face-revision', randomUUID());
  }

  /** Changes with the set-up and with the number of people, in whichever process. */
  revision(): string {
    const people = this.#records.database.prepare('SELECT count(*) FROM photographed').pluck().get();
    return `${this.#get<string>('face-revision')} ${people}`;
  }

  ownModel(): OwnModel | undefined {
    return this.#get<OwnModel>('face-model');
  }

  saveOwnModel(model: OwnModel | undefined): void {
    this.#set('face-model', model);
  }

  anyoneSeated(): boolean {
    return this.#records.database.prepare('SELECT 1 FROM attempts WHERE finished_ms IS NULL').get() !== undefined;
  }

  atomically<Result>(work: () => Result): Result {
    return this.#records.database.transaction(work).immediate();
  }

  #holdsAll(people: readonly string[]): boolean {
    const row = this.#records.database.prepare('SELECT 1 FROM photographed WHERE candidate = ?').pluck();
    return people.every((person) => row.get(person));
  }

  #get<Value>(name: string): Value | undefined {
    const { database, hubKey } = this.#records;
    const text = database.prepare<[string], string>('SELECT value FROM settings WHERE name = ?').pluck().get(name);
    return text && deserialize(decrypt(hubKey.vaultKey, name, Buffer.from(text, 'base64')));
  }

  #set(name: string, value: unknown): void {
    const { database, hubKey } = this.#records;
    const text = encrypt(hubKey.vaultKey, name, serialize(value)).toString('base64');
    database.prepare('REPLACE INTO settings VALUES (?, ?)').run(name, text);
  }
}
