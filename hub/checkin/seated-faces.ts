import { seatsWithSameFace } from '../identity/decisions.ts';
import type { Sample, Scorer, Template } from '../identity/scorer.ts';
import type { Records } from '../records.ts';
import type { Capture } from './captures.ts';
import type { CheckIn } from './check-in-store.ts';

interface Sitter {
  id: string;
  seat: string;
  candidate: string;
  /** The ids of their check-in's embeddings, as JSON. */
  embeddings: string;
}

const sittersWhere = (condition: string): string =>
  `SELECT attempts.id, seat, attempts.candidate,
     (SELECT json_group_array(embedding) FROM captures WHERE check_in = attempts.id AND role = 'check-in') AS embeddings
   FROM attempts WHERE ${condition}`;
const underWayOrFinishedHere = `${sittersWhere('finished_ms IS NULL')}
  UNION ALL ${sittersWhere('sitting = ? AND finished_ms NOT NULL')}`;

/** Those of the captures that this embedder made. */
export function storedSamples({ captures }: Records, stored: readonly Capture[], embedder: string): Sample[] {
  return stored.flatMap((capture) => {
    const embedding = capture.embedder === embedder && captures.embeddingOf(capture);
    return embedding ? { embedding, quality: capture.quality } : [];
  });
}

/** Looks for a face among the check-in faces of all who are seated, and of all who have finished that sitting. */
export class SeatedFaces {
  readonly #records: Records;
  #scorer: Scorer | undefined;
  /** By `Sitter.embeddings`, so that a changed face is a new entry. Null where there is no usable face. */
  readonly #templates = new Map<string, Template | null>();

  constructor(records: Records) {
    this.#records = records;
  }

  seatOf(own: CheckIn, faces: readonly Sample[], scorer: Scorer, embedder: string): string | null {
    if (scorer !== this.#scorer) this.#templates.clear();
    this.#scorer = scorer;
    const others = new Map<Sitter, Template>();
    for (const sitter of this.#records.database.prepare<[string], Sitter>(underWayOrFinishedHere).all(own.sitting)) {
      if (sitter.id === own.id || sitter.candidate === own.candidate) continue;
      if (!this.#templates.has(sitter.embeddings)) {
        const samples = storedSamples(this.#records, this.#records.captures.of(sitter.id, 'check-in'), embedder);
        this.#templates.set(sitter.embeddings, samples.length > 0 ? scorer.template(samples) : null);
      }
      const template = this.#templates.get(sitter.embeddings);
      if (template) others.set(sitter, template);
    }
    return seatsWithSameFace(scorer, scorer.template(faces), others)[0]?.seat.seat ?? null;
  }

  /** Keeps only the faces of those who are still seated, and none that has been deleted. */
  forget(scorer: () => Scorer): void {
    const seated = this.#records.database.prepare<[], Sitter>(sittersWhere('finished_ms IS NULL')).all();
    // A template holds on to its scorer, and so to the whole face database as it was.
    const isCurrent = this.#templates.size > 0 && scorer() === this.#scorer;
    const kept = new Set(isCurrent ? seated.map(({ embeddings }) => embeddings) : []);
    for (const key of this.#templates.keys()) if (!kept.has(key)) this.#templates.delete(key);
    if (this.#templates.size === 0) this.#scorer = undefined;
  }
}
