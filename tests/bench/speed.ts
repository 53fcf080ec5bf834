// CPU a frame of Invigil's whole pipeline, beside the peers finding only landmarks, iris and mask, on the same frames.
// Videos named as arguments replace the usual clips.
import { basename } from 'node:path';
import { MODELS } from '../../models/manifest.ts';
import { planesFor } from '../../models/runtime/engine.ts';
import { openSession } from '../../models/runtime/model.ts';
import { hidingModes, rulesSchema } from '../../protocol/rules.ts';
import { looks } from '../../rehearsal/looks.ts';
import { parts } from '../../rehearsal/parts.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { loadModels } from '../../vision/observer.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { mean, median } from '../../vision/statistics.ts';
import { dataPath, hasData } from '../support/data.ts';
import { filmed, SIZE } from './support/filmed.ts';
import { loadHuman, loadMediaPipe, timeHere } from './support/peers.ts';
import { FPS } from './support/play.ts';

const LIVE_EVERY = 5;
const FRAMES = 150;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

function drawn(part) {
  const performer = new Performer(looks[0], parts[part]);
  return Array.from({ length: FRAMES }, (_, frame) => Buffer.from(performer.frameAt(frame / FPS).rgb));
}

async function chooseClips(paths) {
  if (paths.length > 0) return Promise.all(paths.map(async (path) => [basename(path), await filmed(path, FRAMES)]));
  if (!hasData) {
    console.log('INVIGIL_DATA is not set, so the frames show drawn candidates.');
    return ['honest', 'second-screen'].map((part) => [part, drawn(part)]);
  }
  return [
    ['still', await filmed(dataPath('videos', 'webcam-still.mp4'), FRAMES)],
    ['talking', await filmed(dataPath('videos', 'talking.mp4'), FRAMES, 30)],
    ['moving', await filmed(dataPath('videos', 'webcam-still.mp4'), FRAMES, 38)],
  ];
}

const models = await loadModels();

/** Each clip starts cold, so it pays for finding the face and for every detector's first look. */
const invigil = (hiding) => async (frames) => {
  const pipeline = await Pipeline.create({ rules: rulesSchema.parse({ hiding }), models });
  return timeHere(frames, async (rgb, at) => {
    const { observation, live, recorded } = await pipeline.process({ kind: 'raw', ...SIZE, rgb, t: at / FPS });
    // Reading a frame's JPEG is what compresses it, and a seat keeps each one for its clips.
    return recorded.jpeg.length > 0 && (at % LIVE_EVERY > 0 || live.jpeg.length > 0) && observation.face !== null;
  });
};

/** The runtime alone, on an input that is ready. */
async function bare(...names) {
  const runs = [];
  for (const name of names) {
    const { input } = MODELS[name];
    const [session, planes] = [await openSession(name, 'cpu'), planesFor(input).map(Math.random)];
    runs.push(() => session.run(planes, input));
  }
  return (frames) =>
    timeHere(frames, async () => {
      for (const run of runs) await run();
      return Number.NaN;
    });
}

const clips = await chooseClips(process.argv.slice(2));
const mediaPipe = await loadMediaPipe();
const contenders = {
  Human: await loadHuman(),
  MediaPipe: mediaPipe.time,
  ...Object.fromEntries(hidingModes.map((hiding) => [`Invigil, ${hiding}`, invigil(hiding)])),
  'Bare landmark model': await bare('face-mesh'),
  'Bare landmark and mask models': await bare('face-mesh', 'person-mask'),
};

const timings = [];
console.error('Warming up');
for (const time of Object.values(contenders)) await time(clips.at(-1)[1]);
for (let round = 1; round <= ROUNDS; round++) {
  console.error(`Round ${round} of ${ROUNDS}`);
  for (const [clip, frames] of clips) {
    for (const [name, time] of Object.entries(contenders)) {
      const { ms, wholeBrowserMs, found } = await time(frames);
      const note = (as, total) =>
        timings.push({ clip, name: as, ms: total / frames.length, found: found / frames.length });
      note(name, ms);
      if (wholeBrowserMs) note(`${name}, all of Chromium`, wholeBrowserMs);
    }
  }
}
await mediaPipe.close();

const byName = (name) => timings.filter((each) => each.name === name);
const msOf = (name, clip) => median(byName(name).flatMap((each) => (each.clip === clip ? [each.ms] : [])));
const overall = (name) => mean(clips.map(([clip]) => msOf(name, clip)));
const rowOf = (name) => ({
  ...Object.fromEntries(clips.map(([clip]) => [clip, +msOf(name, clip).toFixed(1)])),
  mean: +overall(name).toFixed(2),
  'under Human': +(overall('Human') / overall(name)).toFixed(1),
  'under MediaPipe': +(overall('MediaPipe') / overall(name)).toFixed(1),
  'face found, %': Math.round(100 * mean(byName(name).map(({ found }) => found))) || '',
});
console.log(`CPU ms a frame at 640×480, median of ${ROUNDS} rounds, and how many times less that is than each peer:`);
console.table(Object.fromEntries(timings.map(({ name }) => [name, rowOf(name)])));
