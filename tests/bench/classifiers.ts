/** Paper 2's protocol on LFW: 55 people with 10 photos each, 7 to train on and 3 held out. `--out FILE` saves the report. */
import { readdirSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { sparingly } from '../../cli/photo-progress.ts';
import { compare } from '../../hub/identity/decisions.ts';
import { BUILT_IN_METRIC, project, type Sample, type Scorer, thinned } from '../../hub/identity/scorer.ts';
import { trainOn } from '../../hub/identity/train.ts';
import { byPerson, indexOfLargest, scorerOn, split } from '../../hub/identity/training/examples.ts';
import { reportPage } from '../../hub/identity/training/report-page.ts';
import { restrictedDataPath } from '../support/data.ts';
import { embedded } from './support/embedded.ts';
import { countWithInterval } from './support/statistics.ts';

const [PEOPLE, PHOTOS, STRANGERS] = [55, 10, 300];
const { out } = parseArgs({ options: { out: { type: 'string' } } }).values;

const albums = readdirSync(restrictedDataPath('lfw'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) =>
    readdirSync(restrictedDataPath('lfw', name))
      .sort()
      .map((file) => restrictedDataPath('lfw', name, file)),
  );
// The paper sorted its photos by eye. Here each person's first ten are taken as they come.
const enrolled = thinned(
  albums.filter((photos) => photos.length >= PHOTOS),
  PEOPLE,
).map((photos) => photos.slice(0, PHOTOS));
const outsiders = thinned(
  albums.filter((photos) => photos.length === 1),
  STRANGERS,
).flat();
const faces = await embedded([...enrolled.flat(), ...outsiders]);
const found = (paths: string[]) => paths.flatMap((path) => faces.get(path) ?? []);
const examples = enrolled.flatMap((photos, person) => found(photos).map((face) => ({ ...face, person, group: '' })));
console.log(`Faces found: ${examples.length} of ${PEOPLE * PHOTOS}`);

const { report, models } = await trainOn(
  { examples, metrics: { plain: BUILT_IN_METRIC }, everyone: true },
  sparingly(),
);
if (out) writeFileSync(out, reportPage(report));
const data = split(examples);
const strangers = found(outsiders);

function bestMatch(scorer: Scorer): (face: Sample, only?: number) => { person: number; matched: boolean } {
  const templates = byPerson(data.training).map((photos) => scorer.template(photos));
  return (face, only) => {
    const probe = scorer.template([face]);
    const results = templates.map((template) => compare(scorer, probe, template));
    const person = only ?? indexOfLargest(results.map(({ score }) => score));
    return { person, matched: results[person].decision === 'match' };
  };
}

console.log('Held-out photos named rightly');
for (const { name, used, groups } of report.classifiers) {
  const { errors, of } = groups[0].misnamed;
  console.log(`  ${name}${used ? ' (ships)' : ''}: ${countWithInterval(of - errors, of)}`);
}
const plain = bestMatch(scorerOn(data, BUILT_IN_METRIC));
const headed = bestMatch(scorerOn(data, models.head));
const share = <Item>(items: readonly Item[], test: (item: Item) => boolean): string =>
  countWithInterval(items.filter(test).length, items.length);
console.log(
  `  Nearest face through the Siamese head: ${share(data.heldOut, (face) => headed(face).person === face.person)}`,
);

console.log(`Strangers accepted as any of the ${PEOPLE}`);
console.log(`  Nearest enrolled face: ${share(strangers, (face) => plain(face).matched)}`);
console.log(`  Through the Siamese head: ${share(strangers, (face) => headed(face).matched)}`);
const proposed = (face: Sample): number => indexOfLargest(project(models.embeddings.weights, face.embedding));
console.log(
  `  Classifier over embeddings, then the score: ${share(strangers, (face) => plain(face, proposed(face)).matched)}`,
);

console.log('Checking a claimed person');
for (const { name, used, error, groups } of report.verifiers) {
  const [impostors, genuine] = [groups[0].impostorsMatched, groups[0].genuineUnmatched].map(
    ({ errors, of }) => `${errors}/${of}`,
  );
  console.log(
    `  ${name}${used ? ' (ships)' : ''}: error ${(100 * error.all).toFixed(2)}%, impostors matched ${impostors}, genuine not matched ${genuine}`,
  );
}
console.log(`The ONNX export differs from the trained net by at most ${report.exportError.toExponential(1)}`);
