import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { restrictedDataPath } from '../../support/data.ts';

/** The most that the face database keeps. */
const PHOTOS_A_PERSON = 10;

/** Lays LFW out as a centre's enrolment photos, with their roster, and some pairs of them to verify. */
export function writeCohort(folder: string, size: { photos: number; pairs: number; photosAtLeast?: number }) {
  const lfw = restrictedDataPath('lfw');
  const files = readdirSync(lfw, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort()
    .map((name) =>
      readdirSync(join(lfw, name))
        .sort()
        .map((file) => join(lfw, name, file)),
    )
    .filter((album) => album.length >= (size.photosAtLeast ?? 1))
    .flatMap((album, person) =>
      album.slice(0, size.photosAtLeast ?? PHOTOS_A_PERSON).map((from, at) => {
        const studentId = `${20_270_000 + person}`;
        return { studentId, from, to: join(folder, 'photos', `${studentId}_${at + 1}.jpg`) };
      }),
    )
    .slice(0, size.photos);
  const paths = {
    photos: join(folder, 'photos'),
    roster: join(folder, 'cohort.csv'),
    pairs: join(folder, 'pairs.csv'),
  };
  mkdirSync(paths.photos, { recursive: true });
  for (const { from, to } of files) copyFileSync(from, to);
  const studentIds = [...new Set(files.map(({ studentId }) => studentId))];
  writeFileSync(paths.roster, ['Student ID,Name', ...studentIds.map((id) => `${id},Student ${id}`)].join('\n'));
  const pairs = files.slice(0, size.pairs).map(({ to }, at) => `${to},${files.at(-1 - at).to}`);
  writeFileSync(paths.pairs, ['reference,probe', ...pairs].join('\n'));
  return { ...paths, studentIds, files: files.map(({ to }) => to) };
}

/** So that a benchmark's hub meets no other. */
export function setPorts(directory: string, staff = 0) {
  const file = join(directory, 'hub.json');
  const ports = { seats: 0, staff, feed: 0, proctors: 0 };
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ports }));
}
