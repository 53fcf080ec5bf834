import { setImmediate as breathe } from 'node:timers/promises';
import { compare, scoreAsOnePerson } from './decisions.ts';
import type { StoredPhoto } from './face-store.ts';
import type { Scorer, Template } from './scorer.ts';

interface Duplicate {
  readonly people: [string, string];
  readonly score: number;
}

interface FiledFace {
  readonly candidate: string;
  readonly template: Template;
}

/** What looks misfiled in the face database. People are given by their candidate id. */
export interface Doubts {
  /** Pairs who seem to be one person, likest first: a photo filed twice, a student enrolled twice, or twins. */
  readonly duplicates: readonly Duplicate[];
  /** Those with a photo that is a mismatch with their others. */
  readonly mixed: readonly string[];
}

function holdsAStranger(plain: Scorer, photos: readonly StoredPhoto[]): boolean {
  const isStranger = (photo: StoredPhoto, at: number): boolean =>
    compare(plain, plain.template([photo]), plain.template(photos.toSpliced(at, 1))).decision === 'mismatch';
  return photos.length > 1 && photos.some(isStranger);
}

function likestDuplicate(scorer: Scorer, faces: readonly FiledFace[], earlier: readonly FiledFace[]): Duplicate | null {
  let likest: Duplicate | null = null;
  for (const face of faces) {
    for (const other of earlier) {
      const score = scoreAsOnePerson(scorer, face.template, other.template);
      if (score === null || (likest && score <= likest.score)) continue;
      likest = { people: [other.candidate, face.candidate], score };
    }
  }
  return likest;
}

/** Each album is one person's photos. */
export async function findDoubts(scorer: Scorer, albums: readonly (readonly StoredPhoto[])[]): Promise<Doubts> {
  const plain = scorer.withoutCohort();
  const earlier: FiledFace[] = [];
  const duplicates: Duplicate[] = [];
  const mixed: string[] = [];
  for (const photos of albums) {
    // Everyone is compared with everyone, which takes seconds, and a hub has seats to serve meanwhile.
    await breathe();
    const [{ candidate }] = photos;
    const isMixed = holdsAStranger(plain, photos);
    if (isMixed) mixed.push(candidate);
    // The mean of several people's photos is like none of them, so each of those is compared alone.
    const sets = isMixed ? photos.map((photo) => [photo]) : [photos];
    const faces = sets.map((some) => ({ candidate, template: scorer.template(some) }));
    const duplicate = likestDuplicate(scorer, faces, earlier);
    if (duplicate) duplicates.push(duplicate);
    earlier.push(...faces);
  }
  return { duplicates: duplicates.sort((a, b) => b.score - a.score), mixed };
}
