import { existsSync } from 'node:fs';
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

/** A name may be typed on Windows, and its accents composed otherwise than on the disk, as a Mac does. */
function pathBeside(csv: string, name: string): string {
  const spellings = new Set([name, name.normalize('NFC'), name.normalize('NFD')]);
  const paths = [...spellings].map((spelling) => resolve(dirname(csv), spelling.replaceAll('\\', '/')));
  return (paths.length > 1 && paths.find((path) => existsSync(path))) || paths[0];
}

async function readPairs(csv: string): Promise<{ reference: string; probe: string; paths: string[] }[]> {
  const bytes = await readFile(csv).catch(() => {
    throw new UserError(`${JSON.stringify(csv)} is not a file that can be read. Check the path.`);
  });
  return readColumns(bytes, csv, ['reference', 'probe']).map(({ values: { reference, probe } }) => ({
    reference,
    probe,
    paths: [reference, probe].map((name) => pathBeside(csv, name)),
  }));
}

const noCohort = (folder: string | undefined): UserError =>
  new UserError(`${JSON.stringify(folder)} holds no photo of a face. Name the folder of enrolment photos.`);

/** Only as many as the scorer uses. */
async function cohortIn(folder: string): Promise<string[]> {
  const names = await photosIn(folder);
  if (names.length === 0) throw noCohort(folder);
  return thinned(names, COHORT_AT_MOST).map((name) => resolve(folder, name));
}

/** Yields every row, in order, as soon as its photos are read. A photo that gives no face is named to the watcher. */
export async function* verifyPairs(
  csv: string,
  options: VerifyOptions,
  watcher: Watcher,
): AsyncGenerator<VerifiedPair> {
  const rows = await readPairs(csv);
  const cohort = options.cohort === undefined ? [] : await cohortIn(options.cohort);
  const cache = options.cache === undefined ? undefined : await FaceCache.open(options.cache);
  const paths = [...new Set([...cohort, ...rows.flatMap((row) => row.paths)])];

  const samples = new Map<string, Sample | null>();
  const templates = new Map<string, Template | null>();
  let scorer = new Scorer();
  const templateOf = (path: string): Template | null => {
    const sample = samples.get(path);
    const template = templates.get(path) ?? (sample ? scorer.template([sample]) : null);
    templates.set(path, template);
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
      if (faces.length === 0) throw noCohort(options.cohort);
      scorer = new Scorer(faces);
    }
    while (rows[next]?.paths.every((each) => samples.has(each))) {
      const { reference, probe, paths: both } = rows[next++];
      const [a, b] = both.map(templateOf);
      yield { reference, probe, ...(a && b ? compare(scorer, a, b) : { score: null, decision: 'no-face' }) };
    }
  }
}
