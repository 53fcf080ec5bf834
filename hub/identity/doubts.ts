import { setImmediate as breathe } from 'node:timers/promises';
import { compare, seatsWithSameFace } from './decisions.ts';
import type { StoredPhoto } from './face-store.ts';
import type { Scorer, Template } from './scorer.ts';

/** What looks misfiled in the face database. People are given by their candidate id. */
export interface Doubts {
  /** Pairs who seem to be one person, likest first: a photo filed twice, a student enrolled twice, or twins. */
  readonly duplicates: readonly { people: [string, string]; score: number }[];
  /** Those with a photo that is a mismatch with their others. */
  readonly mixed: readonly string[];
}

/** Each album is one person's photos. */
export async function findDoubts(scorer: Scorer, albums: readonly (readonly StoredPhoto[])[]): Promise<Doubts> {
  const plain = scorer.withoutCohort();
  const templates = new Map<string, Template>();
  const duplicates: Doubts['duplicates'][number][] = [];
  const mixed: string[] = [];
  for (const photos of albums) {
    // Everyone is compared with everyone, which takes seconds, and a hub has seats to serve meanwhile.
    await breathe();
    const [{ candidate }] = photos;
    const isStranger = (_: unknown, at: number): boolean =>
      compare(plain, plain.template([photos[at]]), plain.template(photos.toSpliced(at, 1))).decision === 'mismatch';
    const isMixed = photos.length > 1 && photos.some(isStranger);
    if (isMixed) mixed.push(candidate);
    // The mean of several people's photos is like none of them, so each of those is compared alone.
    const faces = (isMixed ? photos.map((photo) => [photo]) : [photos]).map((some) => scorer.template(some));
    const [likest] = faces
      .flatMap((face) => seatsWithSameFace(scorer, face, templates))
      .sort((a, b) => b.score - a.score);
    if (likest) duplicates.push({ people: [likest.seat.split(' ')[0], candidate], score: likest.score });
    for (const [at, face] of faces.entries()) templates.set(`${candidate} ${at}`, face);
  }
  return { duplicates: duplicates.sort((a, b) => b.score - a.score), mixed };
}
