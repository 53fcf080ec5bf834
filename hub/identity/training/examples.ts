import type { FaceCrop } from '../../../vision/identity/crop.ts';
import { dot, quantile } from '../../../vision/statistics.ts';
import { type Metric, type Projection, type Sample, Scorer, throughHead } from '../scorer.ts';

export interface Example extends Sample {
  /** Counted from 0. */
  readonly person: number;
  readonly group: string;
  readonly crop: FaceCrop;
}

export interface Split {
  readonly people: number;
  readonly training: readonly Example[];
  readonly heldOut: readonly Example[];
}

/** A head's thresholds rest on the strangers that it was calibrated on, so it takes this many people to be trusted. */
export const PEOPLE_FOR_A_HEAD = 40;
/** Of each person's photos. Someone with one photo holds none out. */
const HELD_OUT_SHARE = 0.3;

export function byPerson<Item extends { person: number }>(items: readonly Item[]): Item[][] {
  const people = new Map<number, Item[]>();
  for (const item of items) people.set(item.person, [...(people.get(item.person) ?? []), item]);
  return [...people.values()];
}

/** The latest photos are held out, as the ones to come will be later still. */
export function split(examples: readonly Example[]): Split {
  const people = byPerson(examples);
  const kept = (photos: Example[]): number => photos.length - Math.round(HELD_OUT_SHARE * photos.length);
  return {
    people: people.length,
    training: people.flatMap((photos) => photos.slice(0, kept(photos))),
    heldOut: people.flatMap((photos) => photos.slice(kept(photos))),
  };
}

/** The scores of pairs of photos of one person, and of two. */
export interface Trials {
  readonly genuine: readonly number[];
  readonly impostor: readonly number[];
}

/** The mean of the two error rates at the best threshold, so that models can be compared whatever their scales. */
export function leastError({ genuine, impostor }: Trials): number {
  const impostors = Float64Array.from(impostor).sort();
  let below = 0;
  return genuine
    .toSorted((a, b) => a - b)
    .reduce((least, threshold, missed) => {
      while (impostors[below] < threshold) below++;
      return Math.min(least, (missed / genuine.length + 1 - below / impostors.length) / 2);
    }, 0.5);
}

/** Not the very likest stranger, who may be a twin or a photo filed twice. */
const LIKEST_STRANGERS = 0.9995;
/** Of the way from those strangers to a usual genuine pair. It is where the built-in model's thresholds lie. */
const MATCH_MARGIN = 0.3;
const MISMATCH_MARGIN = 0.3;

/** Thresholds for an embedder or a head, from every pair of some photos, and the share of genuine pairs that match. */
export function calibrate(
  examples: readonly Omit<Example, 'crop' | 'group'>[],
  head?: Projection,
): { metric: Metric; matched: number } {
  const vectors = examples.map(({ embedding }) => throughHead(head, embedding));
  const genuine: number[] = [];
  const impostor: number[] = [];
  for (const [at, { person }] of examples.entries()) {
    for (let other = 0; other < at; other++) {
      (examples[other].person === person ? genuine : impostor).push(dot(vectors[at], vectors[other]));
    }
  }
  const likest = quantile(impostor, LIKEST_STRANGERS);
  const usual = quantile(genuine, 0.5);
  const matchCosine = likest + MATCH_MARGIN * Math.abs(usual - likest);
  const lowest = Math.min(likest, quantile(genuine, 0.01));
  const mismatchCosine = lowest - MISMATCH_MARGIN * Math.abs(usual - lowest);
  const matched = genuine.filter((cosine) => cosine > matchCosine).length / genuine.length;
  return { metric: { matchCosine, mismatchCosine, head }, matched };
}

export function indexOfLargest(values: Float32Array | readonly number[]): number {
  return values.indexOf(Math.max(...values));
}

export function scorerOn({ training }: Split, metric: Metric): Scorer {
  return new Scorer(
    byPerson(training).map(([first]) => first.embedding),
    metric,
  );
}
