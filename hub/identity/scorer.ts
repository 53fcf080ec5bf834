import { average, type Embedding, liesWithin, unit } from '../../vision/identity/embedding.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import { dot, mean } from '../../vision/statistics.ts';

/** All that a decision needs of a face. */
export type Sample = Pick<ReadFace, 'embedding' | 'quality'>;

/** A linear map, as a trained head makes of an embedding. */
export interface Projection {
  readonly rows: readonly Float32Array[];
  readonly bias: Float32Array;
}

/** How embeddings are compared: the cosines that count as `MISMATCH_SCORE` and `MATCH_SCORE`, after any head. */
export interface Metric {
  readonly mismatchCosine: number;
  readonly matchCosine: number;
  readonly head?: Projection;
}

/** Every embedder's cosines are stretched so that these two scores mean the same for all. */
export const MATCH_SCORE = 0.6;
export const MISMATCH_SCORE = 0.4;

/** `match` clears the likest strangers of every London group, and `mismatch` lies far below any second visit. */
export const BUILT_IN_METRIC: Metric = { mismatchCosine: 0.878, matchCosine: 0.922 };

/** A face's crowding is its mean score against this share of the cohort, the likest, and at least three faces. */
const NEIGHBOURS = { share: 0.05, atLeast: 3 };
/** The crowding of a face that the embedder tells apart well. Lower crowding never makes a match easier. */
const ORDINARY_CROWDING = 0.44;
/** The share of the crowding beyond that which comes off the score. All of it would send too many to review. */
const CROWDING_WEIGHT = 0.3;
/** Enough to measure crowding by. A larger cohort is thinned evenly. */
export const COHORT_AT_MOST = 1500;
/** More than a sum over an embedding can be out by. */
const ROUNDING = 1e-9;

/** One person's photos, made ready to be compared many times. */
export class Template {
  /** Their mean, so that a score is the mean of every pair's. At unit length it would raise strangers' scores too. */
  readonly vector: Float32Array;
  readonly squaredLength: number;
  /** False where it rests on poor pictures alone. */
  readonly good: boolean;
  #penalty: number | (() => number);

  constructor(vector: Float32Array, good: boolean, penalty: () => number) {
    this.vector = vector;
    this.squaredLength = dot(vector, vector);
    this.good = good;
    this.#penalty = penalty;
  }

  /** What comes off its scores, for looking like many others. It takes a pass over the cohort, which a search seldom needs. */
  get penalty(): number {
    if (typeof this.#penalty !== 'number') this.#penalty = this.#penalty();
    return this.#penalty;
  }
}

export function project({ rows, bias }: Projection, vector: Float32Array): Float32Array {
  return bias.map((offset, at) => offset + dot(rows[at], vector));
}

export function throughHead(head: Projection | undefined, embedding: Embedding): Embedding {
  return head ? unit(project(head, embedding)) : embedding;
}

export function thinned<Item>(items: readonly Item[], atMost: number): Item[] {
  const length = Math.min(atMost, items.length);
  return Array.from({ length }, (_, at) => items[Math.floor((at * items.length) / length)]);
}

/**
 * Scores faces against each other. An embedder packs the people whom it saw little of close together, so that strangers
 * among them score high. With a cohort, such faces are held to a higher bar, with no need to know anyone's group.
 */
export class Scorer {
  readonly #metric: Metric;
  readonly #cohort: readonly Embedding[];

  /** The cohort may hold the very people who are compared. */
  constructor(cohort: readonly Embedding[] = [], metric: Metric = BUILT_IN_METRIC) {
    this.#metric = metric;
    this.#cohort = thinned(cohort, COHORT_AT_MOST).map((embedding) => throughHead(metric.head, embedding));
  }

  withoutCohort(): Scorer {
    return new Scorer([], this.#metric);
  }

  /** Of one or more pictures of one person. Poor ones are left out if there is a good one. */
  template(samples: readonly Sample[]): Template {
    if (samples.length === 0) throw new RangeError('A template needs at least one face.');
    const good = samples.filter(({ quality }) => quality.problem === null);
    const used = good.length > 0 ? good : samples;
    const vector = average(used.map(({ embedding }) => throughHead(this.#metric.head, embedding)));
    return new Template(vector, good.length > 0, () => this.#penalty(vector));
  }

  /** Higher is more alike. */
  score(a: Template, b: Template): number {
    return this.#plainScore(a.vector, b.vector) - (a.penalty + b.penalty) / 2;
  }

  /** The score, or null where it is under `bar`. For searches: a stranger is ruled out after a few dozen numbers. */
  scoreFrom(bar: number, a: Template, b: Template): number | null {
    const { mismatchCosine, matchCosine } = this.#metric;
    const cosine =
      mismatchCosine + ((matchCosine - mismatchCosine) * (bar - MISMATCH_SCORE)) / (MATCH_SCORE - MISMATCH_SCORE);
    // ‖a − b‖² = ‖a‖² + ‖b‖² − 2a·b, and a penalty only ever lowers a score.
    if (!liesWithin(a.squaredLength + b.squaredLength - 2 * cosine + ROUNDING, a.vector, b.vector)) return null;
    const score = this.score(a, b);
    return score >= bar ? score : null;
  }

  #plainScore(a: Embedding, b: Embedding): number {
    const { mismatchCosine, matchCosine } = this.#metric;
    return (
      MISMATCH_SCORE + ((MATCH_SCORE - MISMATCH_SCORE) * (dot(a, b) - mismatchCosine)) / (matchCosine - mismatchCosine)
    );
  }

  #penalty(vector: Embedding): number {
    // Faces that match are taken to be the person's own photos.
    const others = this.#cohort.map((face) => this.#plainScore(vector, face)).filter((score) => score < MATCH_SCORE);
    if (others.length < NEIGHBOURS.atLeast) return 0;
    const count = Math.max(NEIGHBOURS.atLeast, Math.round(NEIGHBOURS.share * others.length));
    const crowding = mean(others.sort((a, b) => b - a).slice(0, count));
    return CROWDING_WEIGHT * Math.max(0, crowding - ORDINARY_CROWDING);
  }
}
