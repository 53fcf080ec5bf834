import type { Body } from '../../protocol/checkin-bodies.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import { type Comparison, decideCheckIn, decideRecheck, seatsWithSameFace } from '../identity/decisions.ts';
import { isFace } from '../identity/embedding-service.ts';
import { Faces } from '../identity/faces.ts';
import type { Sample, Scorer, Template } from '../identity/scorer.ts';
import type { Records } from '../records.ts';
import type { Capture } from './captures.ts';
import type { CheckIn } from './check-in-store.ts';
import { resumeMatching, setAsideKind } from './photos-on-file.ts';
import type { FaceFindings } from './rules.ts';

export type SeenFace = ReadFace & { embedder: string };

export interface Examination extends FaceFindings {
  faces: SeenFace[];
  /** From the card, when the centre has no photo. */
  portraits: SeenFace[];
}

export interface RecheckFindings {
  faces: SeenFace[];
  /** Null with no face on one side or the other. */
  comparison: Comparison | null;
  /** The seat whose check-in face this is, if it is not the attempt's own. */
  sameFaceAt: string | null;
}

/** Embeds and compares faces, with the centre's embedder, cohort and trained head. It stores nothing. */
export class Examiner {
  readonly faces: Faces;
  readonly #records: Records;
  readonly #onFault: (doing: string, error: unknown) => void;
  /** Of check-in faces, by their embeddings' ids, as that scorer sees them. */
  #seated: { scorer: Scorer; templates: Map<string, Template> } | undefined;
  #closed = false;

  constructor(records: Records, onFault: (doing: string, error: unknown) => void) {
    this.faces = new Faces(records.faceStore);
    this.#records = records;
    this.#onFault = onFault;
  }

  /** So that the first candidate does not wait for the models. */
  warmUp(): void {
    this.inBackground('load the face model', this.faces.refresh().service.start());
  }

  /** Against the face from reception, or else the centre's photos, or else the card's portrait. */
  async examine(checkIn: CheckIn, { crops, card }: Body<'show-face'>): Promise<Examination> {
    const faces = await this.read(crops);
    const reception = await this.#samples(this.#records.captures.of(checkIn.id, 'reception'));
    const known = reception.length > 0 ? reception : await this.#onFile(checkIn.candidate ?? '');
    const portraits = known.length === 0 && card ? await this.read([card]) : [];
    // Anyone can type a classmate's number and hold up a card of their own.
    const references = checkIn.identifiedBy === 'card' ? [...known, ...portraits] : known;
    const hasFace = faces.length > 0;
    const comparison = hasFace && references.length > 0 ? decideCheckIn(this.faces.scorer, faces, references) : null;
    return { faces, portraits, hasFace, comparison, sameFaceAt: this.#sameFaceAt(checkIn, faces) };
  }

  async recheck(checkIn: CheckIn, crops: readonly Uint8Array[]): Promise<RecheckFindings> {
    // With two faces in a crop, there is no telling which is the candidate's.
    const faces = (await this.read(crops)).filter(({ rivalled }) => !rivalled);
    const own = await this.#samples(this.#records.captures.of(checkIn.id, 'check-in'));
    const comparison = faces.length > 0 && own.length > 0 ? decideRecheck(this.faces.scorer, faces, own) : null;
    const isOwn = comparison?.decision === 'match';
    return { faces, comparison, sameFaceAt: isOwn ? null : this.#sameFaceAt(checkIn, faces) };
  }

  /** Leaves out the pictures that give no face. */
  async read(pictures: readonly Uint8Array[]): Promise<SeenFace[]> {
    if (pictures.length === 0) return [];
    const embedder = this.#embedder();
    const results = await Promise.all(pictures.map((picture) => this.faces.read(picture)));
    // Nothing may be decided on what a closing hub did not read.
    if (this.#closed) throw new Error('The hub is closing');
    const fault = results.find((result) => result === 'failed' || result === 'busy');
    if (fault) this.#onFault('read a face', `the face reader answered "${fault}"`);
    return results.filter(isFace).map((face) => ({ ...face, embedder }));
  }

  resumeMatching(candidate: string): void {
    this.inBackground('return photos to the face database', resumeMatching(this.#records, this.faces, candidate));
  }

  /** Drops what is in memory, or was learnt, of faces that have been deleted. */
  forget(): void {
    this.#seated = undefined;
    this.faces.refresh();
  }

  close(): void {
    this.#closed = true;
    this.faces.close();
  }

  async #onFile(candidate: string): Promise<Sample[]> {
    const { vault } = this.#records;
    const setAside = vault.list(candidate, setAsideKind).flatMap(({ id }) => vault.read(id) ?? []);
    return [...this.faces.references(candidate), ...(await this.read(setAside))];
  }

  /** Embedded again where the model has been swapped since. */
  async #samples(captures: readonly Capture[]): Promise<Sample[]> {
    const stored = captures.length > 0 ? this.#stored(captures, this.#embedder()) : [];
    if (stored.length === captures.length) return stored;
    return this.read(captures.map((capture) => this.#records.captures.crop(capture)));
  }

  #stored(captures: readonly Capture[], embedder: string): Sample[] {
    return captures.flatMap((capture) => {
      const embedding = capture.embedder === embedder && this.#records.captures.embeddingOf(capture);
      return embedding ? { embedding, quality: capture.quality } : [];
    });
  }

  /** Among all who are seated, and all who have finished this sitting. */
  #sameFaceAt({ id, sitting, candidate }: CheckIn, faces: readonly SeenFace[]): string | null {
    if (faces.length === 0) return null;
    const { sittings, captures } = this.#records;
    const { scorer } = this.faces;
    const before = this.#seated?.scorer === scorer ? this.#seated.templates : undefined;
    const [templates, others] = [new Map<string, Template>(), new Map<{ seat: string }, Template>()];
    const finished = sittings.attemptsIn(sitting).filter(({ finishedMs }) => finishedMs !== null);
    for (const attempt of [...sittings.attemptsUnderWay(), ...finished]) {
      if (attempt.id === id || attempt.candidate === candidate) continue;
      const theirs = captures.of(attempt.id, 'check-in');
      const key = theirs.map(({ embedding }) => embedding).join();
      const samples = before?.has(key) ? [] : this.#stored(theirs, faces[0].embedder);
      const template = samples.length > 0 ? scorer.template(samples) : before?.get(key);
      if (!template) continue;
      templates.set(key, template);
      others.set(attempt, template);
    }
    this.#seated = { scorer, templates };
    return seatsWithSameFace(scorer, scorer.template(faces), others)[0]?.seat.seat ?? null;
  }

  #embedder(): string {
    const { own } = this.#records.faceStore.setup();
    return own ? `${own.style} ${own.sha256}` : 'built-in';
  }

  inBackground(doing: string, work: Promise<void>): void {
    work.catch((error: unknown) => this.#closed || this.#onFault(doing, error));
  }
}
