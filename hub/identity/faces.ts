import { isDeepStrictEqual } from 'node:util';
import type { FaceCrop } from '../../vision/identity/crop.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import { EmbeddingService, type Rejection } from './embedding-service.ts';
import { enrol, type Unfit } from './enrolment.ts';
import type { FaceStore, StoredPhoto } from './face-store.ts';
import { COHORT_AT_MOST, type Metric, Scorer, thinned } from './scorer.ts';

/** What the centre's scorer is made from: its embedder's thresholds, any trained head, and one photo of each person. */
interface Basis {
  readonly metric: Metric;
  readonly cohort: readonly string[];
}

function basisOf(store: FaceStore): Basis {
  const { metric, trained } = store.setup();
  return { metric: trained?.metric ?? metric, cohort: thinned(store.firstPhotos(), COHORT_AT_MOST) };
}

export function centreScorer(store: FaceStore, { metric, cohort }: Basis = basisOf(store)): Scorer {
  return new Scorer(
    cohort.flatMap((photo) => store.embeddingOf(photo) ?? []),
    metric,
  );
}

/** What a running hub needs of the face database. It follows what commands change beside it. */
export class Faces {
  readonly #store: FaceStore;
  #current: { revision: string; model: string | undefined; service: EmbeddingService } | undefined;
  /** Made when it is first needed, and kept through changes that leave its basis alone, such as a filed capture. */
  #scoring: { basis: Basis; scorer: Scorer } | undefined;
  #closed = false;

  constructor(store: FaceStore) {
    this.#store = store;
  }

  /** For `decideCheckIn`, `decideRecheck` and `seatsWithSameFace`. */
  get scorer(): Scorer {
    this.refresh();
    if (!this.#scoring) {
      const basis = basisOf(this.#store);
      this.#scoring = { basis, scorer: centreScorer(this.#store, basis) };
    }
    return this.#scoring.scorer;
  }

  /** Embeds a photo or a seat's crop in the child process, which starts on first use. */
  async read(photo: Uint8Array): Promise<ReadFace | Rejection> {
    return this.#closed ? 'failed' : this.refresh().service.read(photo);
  }

  /** Empty for a candidate with no photo on file. */
  references(candidate: string): StoredPhoto[] {
    return this.#store.photosOf(candidate);
  }

  /** The photo to show an invigilator. */
  portrait(candidate: string): FaceCrop | undefined {
    const photos = this.references(candidate);
    const photo = photos.find(({ source }) => source === 'import') ?? photos[0];
    return photo && this.#store.cropOf(photo);
  }

  /** Only for a candidate who agreed to it, and whose check-in was a match. Null when it was added. */
  addCapture(candidate: string, face: ReadFace): Unfit | null {
    return enrol(this.#store, candidate, face, { source: 'check-in', group: this.references(candidate)[0]?.group });
  }

  /** For a candidate who withdraws that consent. What was trained on their captures goes too. */
  removeCaptures(candidate: string): void {
    const store = this.#store;
    store.atomically(() => {
      const captures = this.references(candidate).filter(({ source }) => source === 'check-in');
      if (captures.length === 0) return;
      for (const photo of captures) store.remove(photo);
      const setup = store.setup();
      store.saveSetup(setup.trained?.people.includes(candidate) ? { ...setup, trained: undefined } : setup);
    });
  }

  /** Called by every use. Call it after an erasure too, so that nothing learnt from that person lingers. */
  refresh(): { service: EmbeddingService } {
    const before = this.#current;
    if (before?.revision === this.#store.revision()) return before;
    const model = JSON.stringify(this.#store.setup().own);
    const service = before && before.model === model ? before.service : new EmbeddingService(this.#store.ownModel());
    if (service !== before?.service) before?.service.close();
    this.#current = { revision: this.#store.revision(), model, service };
    if (this.#scoring && !isDeepStrictEqual(this.#scoring.basis, basisOf(this.#store))) this.#scoring = undefined;
    return this.#current;
  }

  close(): void {
    this.#closed = true;
    this.#current?.service.close();
  }
}
