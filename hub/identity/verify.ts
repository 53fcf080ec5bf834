import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { readColumns } from '../../protocol/table.ts';
import { UserError } from '../../protocol/user-error.ts';
import { compare, type Decision } from './decisions.ts';
import { type Embed, embedAll } from './embed-all.ts';
import { FaceCache } from './face-cache.ts';
import { type FileRejection, photosIn, REJECTION_WORDS, readPhotoFile, type Watcher } from './photo-files.ts';
import { COHORT_AT_MOST, type Sample, Scorer, type Template, thinned } from './scorer.ts';

export interface VerifiedPair {
  readonly reference: string;
  readonly probe: string;
  readonly score: number | null;
  readonly decision: Decision | 'no-face';
}

export interface VerifyOptions {
  /** A folder of enrolment photos. */
  readonly cohort?: string;
  /** A folder in which to keep faces for later runs. */
  readonly cache?: string;
}

async function sampleIn(path: string, embed: Embed, cache?: FaceCache): Promise<Sample | FileRejection> {
  const bytes = await readPhotoFile(path);
  if (typeof bytes === 'string') return bytes;
  const read = async (): Promise<Sample | FileRejection> => {
    const face = await embed(bytes);
    // A copy, which lets go of the message that it came in.
    return typeof face === 'string' ? face : { embedding: face.embedding.slice(), quality: face.quality };
  };
  return cache ? cache.get(bytes, read) : read();
}

/** Yields every row, in order, as soon as its photos are read. A photo that gives no face is named to the watcher. */
export async function* verifyPairs(
  csv: string,
  { cohort: cohortFolder, cache: cacheFolder }: VerifyOptions,
  watcher: Watcher,
): AsyncGenerator<VerifiedPair> {
  const bytes = await readFile(csv).catch(() => {
    throw new UserError(`${JSON.stringify(csv)} is not a file that can be read. Check the path.`);
  });
  const rows = readColumns(bytes, csv, ['reference', 'probe']).map(({ values }) => values);
  const pathOf = (name: string): string => resolve(dirname(csv), name.replaceAll('\\', '/'));
  const enrolled =
    cohortFolder === undefined ? [] : (await photosIn(cohortFolder)).map((name) => resolve(cohortFolder, name));
  // The scorer uses no more than these, so the others are not read.
  const cohort = thinned(enrolled, COHORT_AT_MOST);
  const noCohort = (): UserError =>
    new UserError(`${JSON.stringify(cohortFolder)} holds no photo of a face. Name the folder of enrolment photos.`);
  if (cohortFolder !== undefined && cohort.length === 0) throw noCohort();
  const paths = [
    ...new Set([...cohort, ...rows.flatMap(({ reference, probe }) => [pathOf(reference), pathOf(probe)])]),
  ];

  const cache = cacheFolder === undefined ? undefined : await FaceCache.open(cacheFolder);
  const samples = new Map<string, Sample | null>();
  const templates = new Map<string, Template | null>();
  let scorer = new Scorer();
  const templateOf = (name: string): Template | null => {
    const sample = samples.get(pathOf(name));
    const template = templates.get(name) ?? (sample ? scorer.template([sample]) : null);
    templates.set(name, template);
    return template;
  };

  let next = 0;
  for await (const [path, read] of embedAll(paths, (path, embed) => sampleIn(path, embed, cache))) {
    if (typeof read === 'string') watcher.note(`${JSON.stringify(path)} ${REJECTION_WORDS[read]}`);
    samples.set(path, typeof read === 'string' ? null : read);
    watcher.step(samples.size, paths.length);
    if (samples.size < cohort.length) continue;
    if (samples.size === cohort.length) {
      const faces = [...samples.values()].flatMap((sample) => (sample ? [sample.embedding] : []));
      if (faces.length === 0) throw noCohort();
      scorer = new Scorer(faces);
    }
    for (; next < rows.length; next++) {
      const { reference, probe } = rows[next];
      if (!samples.has(pathOf(reference)) || !samples.has(pathOf(probe))) break;
      const [a, b] = [templateOf(reference), templateOf(probe)];
      yield { reference, probe, ...(a && b ? compare(scorer, a, b) : { score: null, decision: 'no-face' }) };
    }
  }
}
