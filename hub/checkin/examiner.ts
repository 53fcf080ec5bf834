import type { RecheckCause } from '../../protocol/checkin.ts';
import type { Body } from '../../protocol/checkin-bodies.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import { type Comparison, decideCheckIn, decideRecheck, scoreAsOnePerson } from '../identity/decisions.ts';
import { isFace } from '../identity/embedding-service.ts';
import { Faces } from '../identity/faces.ts';
import type { Sample } from '../identity/scorer.ts';
import type { Records } from '../records.ts';
import type { Capture } from './captures.ts';
import type { CheckIn } from './check-in-store.ts';
import { resumeMatching, setAsideKind } from './photos-on-file.ts';
import { type Errand, ReadingOrder } from './reading-order.ts';
import type { FaceFindings } from './rules.ts';
import { SeatedFaces, storedSamples } from './seated-faces.ts';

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

const errandFor = (purpose: Errand['purpose']): Errand => ({ purpose, sinceMs: performance.now() });

/** Embeds and compares faces, with the centre's embedder, cohort and trained head. It stores nothing. */
export class Examiner {
  readonly faces: Faces;
  readonly #records: Records;
  readonly #onFault: (doing: string, error: unknown) => void;
  readonly #seated: SeatedFaces;
  readonly #order = new ReadingOrder();
  #closed = false;

  constructor(records: Records, onFault: (doing: string, error: unknown) => void) {
    this.faces = new Faces(records.faceStore);
    this.#records = records;
    this.#seated = new SeatedFaces(records);
    this.#onFault = onFault;
  }

  get isBehind(): boolean {
    return this.#order.isBehind;
  }

  /** So that the first candidate does not wait for the models. */
  warmUp(): void {
    this.inBackground('load the face model', this.faces.refresh().service.start());
  }

  /** Against the face from reception, or else the centre's photos, or else the card's portrait. */
  async examine(checkIn: CheckIn, { crops, card }: Body<'show-face'>): Promise<Examination> {
    const errand = errandFor('check-in');
    const faces = await this.read(crops, errand);
    const reception = await this.#samples(this.#records.captures.of(checkIn.id, 'reception'), errand);
    const known = reception.length > 0 ? reception : await this.#onFile(checkIn.candidate ?? '', errand);
    const portraits = known.length === 0 && card ? await this.read([card], errand) : [];
    // Anyone can type a classmate's number and hold up a card of their own.
    const references = checkIn.identifiedBy === 'card' ? [...known, ...portraits] : known;
    const hasFace = faces.length > 0;
    const comparison = hasFace && references.length > 0 ? decideCheckIn(this.faces.scorer, faces, references) : null;
    return { faces, portraits, hasFace, comparison, sameFaceAt: this.#sameFaceAt(checkIn, faces) };
  }

  /** The latest crop is read first, and the others only if it leaves any doubt that this is the candidate. */
  async recheck(checkIn: CheckIn, crops: readonly Uint8Array[], cause: RecheckCause): Promise<RecheckFindings> {
    const errand = errandFor(cause);
    // With two faces in a crop, there is no telling which is the candidate's.
    const facesIn = async (some: readonly Uint8Array[]): Promise<SeenFace[]> =>
      (await this.read(some, errand)).filter(({ rivalled }) => !rivalled);
    const latest = await facesIn(crops.slice(-1));
    const own = await this.#samples(this.#records.captures.of(checkIn.id, 'check-in'), errand);
    const score = this.#scoreAsOnePerson(latest, own);
    if (score !== null) return { faces: latest, comparison: { score, decision: 'match' }, sameFaceAt: null };
    const faces = [...(await facesIn(crops.slice(0, -1))), ...latest];
    const comparison = faces.length > 0 && own.length > 0 ? decideRecheck(this.faces.scorer, faces, own) : null;
    const isOwn = comparison?.decision === 'match';
    return { faces, comparison, sameFaceAt: isOwn ? null : this.#sameFaceAt(checkIn, faces) };
  }

  /** Leaves out the pictures that give no face. */
  async read(pictures: readonly Uint8Array[], errand = errandFor('filing')): Promise<SeenFace[]> {
    if (pictures.length === 0) return [];
    const embedder = this.#embedder();
    const results = await Promise.all(
      pictures.map((picture) => this.#order.inTurn(errand, () => this.faces.read(picture))),
    );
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
    this.faces.refresh();
    this.#seated.forget(() => this.faces.scorer);
  }

  close(): void {
    this.#closed = true;
    this.faces.close();
  }

  async #onFile(candidate: string, errand: Errand): Promise<Sample[]> {
    const { vault } = this.#records;
    const setAside = vault.list(candidate, setAsideKind).flatMap(({ id }) => vault.read(id) ?? []);
    return [...this.faces.references(candidate), ...(await this.read(setAside, errand))];
  }

  /** Embedded again where the model has been swapped since. */
  async #samples(captures: readonly Capture[], errand: Errand): Promise<Sample[]> {
    const stored = captures.length > 0 ? storedSamples(this.#records, captures, this.#embedder()) : [];
    if (stored.length === captures.length) return stored;
    return this.read(
      captures.map((capture) => this.#records.captures.crop(capture)),
      errand,
    );
  }

  /** By a bar well above a re-check's own, which strangers in a full room do not reach. */
  #scoreAsOnePerson(faces: readonly Sample[], own: readonly Sample[]): number | null {
    if (faces.length === 0 || own.length === 0) return null;
    const { scorer } = this.faces;
    return scoreAsOnePerson(scorer, scorer.template(faces), scorer.template(own));
  }

  #sameFaceAt(checkIn: CheckIn, faces: readonly SeenFace[]): string | null {
    return faces.length > 0 ? this.#seated.seatOf(checkIn, faces, this.faces.scorer, faces[0].embedder) : null;
  }

  #embedder(): string {
    const { own } = this.#records.faceStore.setup();
    return own ? `${own.style} ${own.sha256}` : 'built-in';
  }

  inBackground(doing: string, work: Promise<void>): void {
    work.catch((error: unknown) => this.#closed || this.#onFault(doing, error));
  }
}
