// The paper's Table 1, and the error of the model that a calibration picks, on the click-the-dot set.
import { typicalPose } from '../../vision/gaze/baseline.ts';
import { calibrate } from '../../vision/gaze/calibration.ts';
import { findFixations } from '../../vision/gaze/fixations.ts';
import { fitGaze, gazeModelNames, predictGaze } from '../../vision/gaze/gaze-model.ts';
import { rawGaze } from '../../vision/gaze/raw-gaze.ts';
import { sampleFace } from '../../vision/gaze/sample.ts';
import { toCentimetres, toScreenUnits } from '../../vision/gaze/screen.ts';
import { distance } from '../../vision/geometry.ts';
import { loadModels, Observer } from '../../vision/observer.ts';
import { mean, median } from '../../vision/statistics.ts';
import { clickTheDotRuns } from './support/click-the-dot.ts';
import { readFrame } from './support/real-frames.ts';

const models = await loadModels();

/** `stills` averages each image over several crops; without it an image gets the one look that a live frame does. */
async function measureRuns(stills) {
  const runs = clickTheDotRuns();
  for (const dot of runs.flatMap((run) => run.dots)) {
    const { face } = await (await Observer.create({ stills, models })).observe(await readFrame(dot.path));
    dot.samples = face ? [sampleFace(face, 0)] : [];
  }
  return runs;
}

const inUnits = (model, screen) => (sample) => toScreenUnits(predictGaze(model, sample), screen);

/** Each takes calibration dots and gives a function from a sample to a point in screen units. */
const methods = {
  raw: (dots, screen) => {
    const neutral = typicalPose(dots.flatMap((dot) => dot.samples));
    return (sample) => {
      const { x, y } = rawGaze(sample, neutral);
      return toScreenUnits({ x, y: y - screen.heightCm / 2 }, screen);
    };
  },
  ...Object.fromEntries(
    gazeModelNames.map((name) => [
      name,
      (dots, screen) => {
        const neutral = typicalPose(dots.flatMap((dot) => dot.samples));
        return inUnits(fitGaze(name, findFixations(dots, neutral, screen), neutral), screen);
      },
    ]),
  ),
  chosen: (dots, screen) => inUnits(calibrate(dots, screen).baseline.model, screen),
};

const errorsOn = (dots, screen, predict) =>
  dots.flatMap(({ target, samples }) =>
    samples.map((sample) => distance(toCentimetres(predict(sample), screen), toCentimetres(target, screen))),
  );

/** Nobody turned this far is looking at the dot, whatever the label says. */
const TURNED_AWAY_DEGREES = 45;
const isFacing = ({ samples }) => samples.every(({ head }) => Math.abs(head.yaw) < TURNED_AWAY_DEGREES);

const protocols = {
  'same run, one dot left out': (method, { dots, screen }) =>
    dots.flatMap((dot, at) => errorsOn([dot], screen, method(dots.toSpliced(at, 1), screen))),
  "the person's next run": (method, run, next) =>
    next?.person === run.person ? errorsOn(next.dots, next.screen, method(run.dots, run.screen)) : [],
};

for (const stills of [true, false]) {
  const runs = await measureRuns(stills);
  const people = [...new Set(runs.map((run) => run.person))];
  const dots = runs.flatMap((run) => run.dots);
  const found = dots.filter((dot) => dot.samples.length > 0).length;
  console.log(
    `\n${stills ? 'As stills' : 'As single live frames'}: a face on ${found} of ${dots.length} images, all scored.`,
  );
  for (const [title, errorsOf] of Object.entries(protocols)) {
    const rows = {};
    let rawError = 0;
    for (const [name, method] of Object.entries(methods)) {
      const byRun = runs.map((run, at) => errorsOf(method, run, runs[at + 1]));
      const all = byRun.flat();
      rawError ||= mean(all);
      const ofPerson = (person) => mean(byRun.filter((_, at) => runs[at].person === person).flat());
      rows[name] = {
        ...Object.fromEntries(people.map((person, at) => [`person ${at + 1}`, +ofPerson(person).toFixed(2)])),
        mean: +mean(all).toFixed(2),
        median: +median(all).toFixed(2),
        'error cut, %': Math.round(100 * (1 - mean(all) / rawError)),
      };
    }
    console.log(`Error in cm on 14 inches, ${title}:`);
    console.table(rows);
    const facing = runs.map((run) => ({ ...run, dots: run.dots.filter(isFacing) }));
    const fair = facing.flatMap((run, at) => errorsOf(methods.chosen, run, facing[at + 1]));
    const turned = dots.filter((dot) => !isFacing(dot)).length;
    console.log(
      `Without the ${turned} images whose head is turned over ${TURNED_AWAY_DEGREES}°: ${mean(fair).toFixed(2)}`,
    );
  }
  const outcomes = runs
    .map(({ dots, screen }) => calibrate(dots, screen))
    .map((made) => `${made.grade} ${made.baseline.model.name}`);
  console.log(
    [...new Set(outcomes)].map((kind) => `${outcomes.filter((each) => each === kind).length} × ${kind}`).join(', '),
  );
}
console.log('Development figures: the priors were set on these runs. Both people wear glasses in all of them.');
