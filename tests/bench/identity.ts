/** Decisions at the shipped thresholds: London's strangers by group, and second visits to a webcam. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Comparison, compare, decideRecheck, seatsWithSameFace } from '../../hub/identity/decisions.ts';
import { photosIn } from '../../hub/identity/photo-files.ts';
import { type Sample, Scorer, thinned } from '../../hub/identity/scorer.ts';
import { readColumns } from '../../protocol/table.ts';
import { dataPath, restrictedDataPath } from '../support/data.ts';
import { embedded } from './support/embedded.ts';
import { countWithInterval } from './support/statistics.ts';

interface Shot {
  readonly path: string;
  readonly person: string;
  readonly visit: string;
}

const FRAMES_A_VISIT = 10;
const NEAR_FRONTAL_DEGREES = 15;

async function shotsIn(folder: string, name: RegExp): Promise<Shot[]> {
  return (await photosIn(folder)).flatMap((path) => {
    const { person, visit } = name.exec(path)?.groups ?? {};
    return person ? [{ path: join(folder, path), person, visit }] : [];
  });
}

const groups = new Map(
  readColumns(readFileSync(dataPath('london', 'people.csv')), 'people.csv', ['faceid', 'faceeth']).map(({ values }) => [
    values.faceid,
    values.faceeth,
  ]),
);
const london = await shotsIn(dataPath('london'), /(?<visit>\w+)\/(?<person>\d{3})/);
const pointing = (await shotsIn(dataPath('pointing04'), /person(?<person>\d\d)(?<visit>\d)/)).filter(({ path }) =>
  basename(path)
    .match(/[+-]\d+/g)
    ?.every((angle) => Math.abs(Number(angle)) <= NEAR_FRONTAL_DEGREES),
);
const allNuaa = await shotsIn(restrictedDataPath('nuaa', 'ClientRaw'), /(?<person>\d{4})_\d\d_\d\d_(?<visit>\d\d)_/);
const visits = [...new Set(allNuaa.map(({ person, visit }) => person + visit))];
const nuaa = visits.flatMap((key) =>
  thinned(
    allNuaa.filter(({ person, visit }) => person + visit === key),
    FRAMES_A_VISIT,
  ),
);
const faces = await embedded([...london, ...pointing, ...nuaa].map(({ path }) => path));
const faceOf = ({ path }: Shot): Sample => faces.get(path) as Sample;
console.log(`Faces found: ${faces.size} of ${london.length + pointing.length + nuaa.length}`);

function pairs(shots: readonly Shot[], wanted: (a: Shot, b: Shot) => boolean): [Shot, Shot][] {
  const found = shots.filter(({ path }) => faces.has(path));
  return found.flatMap((a, at) => found.slice(at + 1).flatMap((b): [Shot, Shot][] => (wanted(a, b) ? [[a, b]] : [])));
}

function show(name: string, results: readonly Comparison[]): void {
  if (results.length === 0) return;
  const count = (wanted: string): number => results.filter(({ decision }) => decision === wanted).length;
  const scores = results.map(({ score }) => score).sort((a, b) => a - b);
  const range = `scores ${scores[0].toFixed(3)} to ${scores[scores.length - 1].toFixed(3)}`;
  console.log(
    `  ${name.padEnd(28)} match ${countWithInterval(count('match'), results.length)}, mismatch ${count('mismatch')}, ${range}`,
  );
}

const strangers = (a: Shot, b: Shot): boolean => a.person !== b.person;
const revisits = (a: Shot, b: Shot): boolean => a.person === b.person && a.visit !== b.visit;
const firstOfEach = (shots: Shot[]): Shot[] =>
  shots.filter((shot) => shot === shots.find(({ person }) => person === shot.person));
const cohorts = {
  none: [],
  London: firstOfEach(london),
  "the webcam sets' people": firstOfEach([...nuaa, ...pointing]),
};

for (const [name, cohort] of Object.entries(cohorts)) {
  const scorer = new Scorer(cohort.map((shot) => faceOf(shot).embedding));
  const templates = new Map([...faces].map(([path, face]) => [path, scorer.template([face])]));
  const decide = (list: [Shot, Shot][]): Comparison[] =>
    list.map(([a, b]) => compare(scorer, templates.get(a.path) as never, templates.get(b.path) as never));
  console.log(`Cohort: ${name}`);
  for (const group of new Set(groups.values())) {
    const members = london.filter(({ person }) => groups.get(person) === group);
    show(`London strangers, ${group}`, decide(pairs(members, strangers)));
  }
  show('London strangers, all', decide(pairs(london, strangers)));
  show('London, smiling', decide(pairs(london, revisits)));
  show("Pointing'04 second visit", decide(pairs(pointing, revisits)));
  show('NUAA second visit', decide(pairs(nuaa, revisits)));
  show('NUAA strangers', decide(pairs(nuaa, strangers)));
}

console.log('During the exam, one frame against one, no cohort');
const scorer = new Scorer();
for (const [name, shots] of Object.entries({ "Pointing'04": pointing, NUAA: nuaa })) {
  const recheck = (list: [Shot, Shot][]): Comparison[] =>
    list.map(([a, b]) => decideRecheck(scorer, [faceOf(a)], [faceOf(b)]));
  const sameVisit = pairs(shots, (a, b) => a.person === b.person && a.visit === b.visit);
  show(`${name}, same person`, recheck(sameVisit));
  show(`${name}, swapped`, recheck(pairs(shots, strangers)));
  const twoSeats = (list: [Shot, Shot][]): string => {
    const found = list.filter(
      ([a, b]) =>
        seatsWithSameFace(scorer, scorer.template([faceOf(a)]), new Map([[0, scorer.template([faceOf(b)])]])).length,
    );
    return countWithInterval(found.length, list.length);
  };
  console.log(`  ${name}, at two seats: found ${twoSeats(sameVisit)}, strangers ${twoSeats(pairs(shots, strangers))}`);
}
