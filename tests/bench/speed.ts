// CPU a frame of Invigil's whole pipeline, beside the peers finding only landmarks, iris and mask, on the same frames.
// Videos named as arguments replace the usual clips.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { basename, join } from 'node:path';
import { LEAN_ENVIRONMENT, LEAN_NODE_FLAGS } from '../../agent/lean-memory.ts';
import { hidingModes } from '../../protocol/rules.ts';
import { looks } from '../../rehearsal/looks.ts';
import { parts } from '../../rehearsal/parts.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { mean, median } from '../../vision/statistics.ts';
import { dataPath, hasData } from '../support/data.ts';
import { filmed, SIZE } from './support/filmed.ts';
import { loadMediaPipe } from './support/mediapipe.ts';
import { FPS } from './support/play.ts';

const FRAMES = 150;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
/** Of CPU, for each contender. An exam is long, so compiling is left out. */
const WARM_UP_MS = 8000;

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

const children = [];

function inOwnProcess(args, flags = [], environment = {}) {
  const child = fork(join(import.meta.dirname, 'support/contender.ts'), args, {
    serialization: 'advanced',
    execArgv: ['--expose-gc', ...flags, ...process.execArgv],
    env: { ...process.env, ...environment },
  });
  children.push(child.on('exit', (code) => code && process.exit(code)));
  const sent = [];
  return async (frames) => {
    const isNew = !sent.includes(frames);
    if (isNew) sent.push(frames);
    const pixels = isNew && frames.map((rgb, at) => ({ kind: 'raw', ...SIZE, rgb, t: at / FPS }));
    child.send({ clip: sent.indexOf(frames), pixels });
    return (await once(child, 'message'))[0];
  };
}

/** With the memory settings of a seat's worker. */
const invigil = (hiding) => inOwnProcess(['invigil', hiding], LEAN_NODE_FLAGS, LEAN_ENVIRONMENT);

const clips = await chooseClips(process.argv.slice(2));
const mediaPipe = await loadMediaPipe();
const contenders = {
  Human: inOwnProcess(['human']),
  MediaPipe: mediaPipe.time,
  ...Object.fromEntries(hidingModes.map((hiding) => [`Invigil, ${hiding}`, invigil(hiding)])),
  'Bare landmark model': inOwnProcess(['bare', 'face-mesh']),
  'Bare landmark and mask models': inOwnProcess(['bare', 'face-mesh', 'person-mask']),
};

const timings = [];
console.error('Warming up');
for (const time of Object.values(contenders))
  for (let spent = 0; spent < WARM_UP_MS; ) spent += (await time(clips.at(-1)[1])).ms;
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
for (const child of children) child.kill();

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
