import type { Records } from '../records.ts';
import { findDoubts } from './doubts.ts';
import type { StoredPhoto } from './face-store.ts';
import { centreScorer } from './faces.ts';

/** The state of the face database. People are given by student number. */
export interface Survey {
  readonly people: number;
  readonly photos: number;
  /** Empty where the roster gave no groups. */
  readonly groups: readonly { group: string; people: number; photos: number; share: number }[];
  /** Pairs who seem to be one person: a photo filed twice, a student enrolled twice, or twins. */
  readonly duplicates: readonly { studentIds: [string, string]; score: number }[];
  /** Those with a photo that is a mismatch with their others. */
  readonly mixed: readonly string[];
}

const NO_GROUP = '(not given)';

export function groupOf(photos: readonly StoredPhoto[]): string {
  return photos.findLast((photo) => photo.group)?.group ?? NO_GROUP;
}

export async function surveyFaces({ faceStore }: Records): Promise<Survey> {
  // Looked up first, since somebody may be erased while the photos are compared.
  const numbers = faceStore.studentIds();
  const numberOf = (person: string): string => numbers.get(person) ?? person;
  const scorer = centreScorer(faceStore);
  const albums = (await faceStore.albums()).filter(([{ candidate }]) => numbers.has(candidate));
  const { duplicates, mixed } = await findDoubts(scorer, albums);
  const counts = new Map<string, { people: number; photos: number }>();
  for (const photos of albums) {
    const group = groupOf(photos);
    const count = counts.get(group) ?? { people: 0, photos: 0 };
    counts.set(group, { people: count.people + 1, photos: count.photos + photos.length });
  }
  const groups = [...counts].map(([group, count]) => ({ group, ...count, share: count.people / albums.length }));
  return {
    people: albums.length,
    photos: groups.reduce((sum, { photos }) => sum + photos, 0),
    groups: groups.some(({ group }) => group !== NO_GROUP) ? groups.sort((a, b) => b.people - a.people) : [],
    duplicates: duplicates.map(({ people: [a, b], score }) => ({ studentIds: [numberOf(a), numberOf(b)], score })),
    mixed: mixed.map(numberOf),
  };
}
