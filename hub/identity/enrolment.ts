import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import type { FaceProblem } from '../../vision/identity/quality.ts';
import { dot } from '../../vision/statistics.ts';
import type { FaceStore, Photo } from './face-store.ts';
import { type FileRejection, REJECTION_WORDS } from './photo-files.ts';

const PHOTOS_A_PERSON = 10;

export type Unfit = FaceProblem | 'several-faces' | 'duplicate' | 'surplus';
export type ImportRejection = FileRejection | Unfit | 'not-on-roster' | 'ambiguous' | 'declined';

/** Each follows a photo's name. */
export const IMPORT_WORDS: Readonly<Record<ImportRejection, string>> = {
  ...REJECTION_WORDS,
  'not-on-roster': 'names no student on the roster. Name it, or its folder, by the student number.',
  ambiguous: 'could name more than one student. Put it in a folder named by the student number.',
  declined: 'belongs to someone who has declined face matching, so it was not read.',
  'several-faces': 'shows several people. Crop it to the student.',
  'cut-off': 'has part of the face cut off. Use another photo.',
  'too-small': 'shows the face too small. Use a larger photo.',
  'turned-away': 'shows the face turned away. Use one that faces the camera.',
  'poorly-lit': 'is too dark or too washed out. Use a better lit photo.',
  blurred: 'is blurred. Use a sharper photo.',
  duplicate: 'is a picture that the student has already.',
  surplus: `is no better than the student's ${PHOTOS_A_PERSON} others.`,
};

/** Only one picture, or two frames that add nothing to each other, lie this close. */
const SAME_PICTURE_COSINE = 0.998;

/** The institution's own photos outrank captures, so that a face on file cannot drift to a stand-in's. */
function rank({ source, quality }: Photo): number {
  return (source === 'import' ? 2 : 0) + quality.score;
}

/** Adds a face to a candidate's photos, keeping the best ten, or says why not. */
export function enrol(
  store: FaceStore,
  candidate: string,
  face: ReadFace,
  origin: Pick<Photo, 'source' | 'group' | 'sha256'>,
): Unfit | null {
  if (face.rivalled) return 'several-faces';
  if (face.quality.problem) return face.quality.problem;
  const photo = { ...face, ...origin };
  return store.atomically(() => {
    const held = store.photosOf(candidate);
    if (held.some(({ embedding }) => dot(embedding, face.embedding) > SAME_PICTURE_COSINE)) return 'duplicate';
    if (held.length >= PHOTOS_A_PERSON) {
      const [worst] = held.sort((a, b) => rank(a) - rank(b));
      if (rank(worst) > rank(photo)) return 'surplus';
      store.remove(worst);
    }
    store.add(candidate, photo, face.crop);
    return null;
  });
}
