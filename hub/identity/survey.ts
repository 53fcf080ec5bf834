import { setImmediate as breathe } from 'node:timers/promises';
import type { Records } from '../records.ts';
import { compare, seatsWithSameFace } from './decisions.ts';
import { FaceStore } from './face-store.ts';
import { centreScorer } from './faces.ts';
import type { Template } from './scorer.ts';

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

export const NO_GROUP = '(not given)';

export async function surveyFaces(records: Records): Promise<Survey> {
  const store = new FaceStore(records);
  const scorer = centreScorer(store);
  const templates = new Map<string, Template>();
  const counts = new Map<string, { people: number; photos: number }>();
  const duplicates: Survey['duplicates'][number][] = [];
  const mixed: string[] = [];
  for (const person of store.people()) {
    // Everyone is compared with everyone, which takes seconds, and a hub has seats to serve meanwhile.
    await breathe();
    const photos = store.photosOf(person);
    if (photos.length === 0) continue;
    const studentId = records.candidates.get(person).studentId ?? person;
    const template = scorer.template(photos);
    for (const { seat, score } of seatsWithSameFace(scorer, template, templates).slice(0, 1)) {
      duplicates.push({ studentIds: [seat, studentId], score });
    }
    templates.set(studentId, template);
    const plain = scorer.withoutCohort();
    const isStranger = (_: unknown, at: number): boolean =>
      compare(plain, plain.template([photos[at]]), plain.template(photos.toSpliced(at, 1))).decision === 'mismatch';
    if (photos.length > 1 && photos.some(isStranger)) mixed.push(studentId);
    const group = photos.findLast((photo) => photo.group)?.group ?? NO_GROUP;
    const count = counts.get(group) ?? { people: 0, photos: 0 };
    counts.set(group, { people: count.people + 1, photos: count.photos + photos.length });
  }
  const groups = [...counts].map(([group, count]) => ({ group, ...count, share: count.people / templates.size }));
  return {
    people: templates.size,
    photos: groups.reduce((sum, { photos }) => sum + photos, 0),
    groups: groups.some(({ group }) => group !== NO_GROUP) ? groups.sort((a, b) => b.people - a.people) : [],
    duplicates: duplicates.sort((a, b) => b.score - a.score),
    mixed,
  };
}
