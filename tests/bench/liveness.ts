// How often each challenge is passed by drawn candidates who follow it, and by photos and recordings.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openSource } from '../../agent/capture/frame-source.ts';
import { readImage } from '../../agent/capture/image.ts';
import { looks } from '../../rehearsal/draw.ts';
import type { Method } from '../../vision/liveness/challenge.ts';
import type { Bearing } from '../../vision/liveness/moves.ts';
import { loadModels } from '../../vision/observer.ts';
import { median } from '../../vision/statistics.ts';
import { dataPath, restrictedDataPath } from '../support/data.ts';
import { bearingReader, FPS, filmTrial, follower, photoHolder, runTrial } from '../support/liveness.ts';
import { countWithInterval } from './support/statistics.ts';

const FIRST_SEED = Number(process.env.BENCH_SEED ?? 200);
const METHODS: Method[] = ['turn-and-look', 'head-only', 'eyes-only'];
const models = await loadModels();
const seeds = (count: number) => Array.from({ length: count }, (_, at) => FIRST_SEED + at);

async function report(subject: string, trials: (method: Method) => (() => ReturnType<typeof runTrial>)[]) {
  for (const method of METHODS) {
    const results = [];
    for (const trial of trials(method)) results.push(await trial());
    const passed = results.filter(({ result }) => result === 'passed');
    const time = passed.length > 0 ? `, median ${median(passed.map(({ seconds }) => seconds)).toFixed(1)} s` : '';
    const most = Math.max(...results.map(({ done }) => done));
    console.log(
      `${subject}, ${method}: ${countWithInterval(passed.length, results.length)}${time}; most moves ${most}`,
    );
  }
}

/** Each recording loops, and is met by many challenges that start at different moments of it. */
function replays(recordings: (Bearing | null)[][], each: number) {
  return (method: Method) =>
    recordings.flatMap((bearings, index) =>
      seeds(each).map((seed) => () => {
        const start = Math.floor(((seed - FIRST_SEED) / each) * bearings.length);
        return runTrial(method, seed + 1000 * index, (t) => bearings[(start + Math.round(t * FPS)) % bearings.length]);
      }),
    );
}

await report('drawn, following', (method) =>
  seeds(12).map((seed) => () => filmTrial(models, method, seed, follower(looks[seed % looks.length], seed))),
);

const london = readdirSync(dataPath('london'), { recursive: true }).filter((file) => /neutral.*\.jpg$/.test(`${file}`));
const photos = await Promise.all(london.slice(0, 12).map((file) => readImage(dataPath('london', `${file}`))));
await report('photo, turned and tipped on cue by 30° to 60°', (method) =>
  photos.map((photo, at) => () => filmTrial(models, method, FIRST_SEED + at, photoHolder(photo, 30 + 10 * (at % 4)))),
);

const videos = [];
for (const file of readdirSync(dataPath('videos')).filter((name) => name !== 'no-face.mp4')) {
  const [read, bearings] = [bearingReader(models), []];
  for await (const frame of await openSource({ kind: 'video', path: dataPath('videos', file) }, { fps: FPS })) {
    bearings.push(await read(frame, frame.t));
  }
  videos.push(bearings);
}
await report('replayed video', replays(videos, 300));

// NUAA's prints are moved, turned and bent by hand. Every fourth frame or so was kept, so each is shown twice.
const prints = [];
const root = restrictedDataPath('nuaa', 'ImposterRaw');
for (const person of readdirSync(root)) {
  for (const manner of ['01', '02', '03', '04']) {
    const files = readdirSync(join(root, person)).filter((file) => new RegExp(`_${manner}_03_\\d+.jpg$`).test(file));
    const [read, bearings] = [bearingReader(models), []];
    for (const file of files.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).slice(0, 50)) {
      const bearing = await read(await readImage(join(root, person, file)), bearings.length / FPS);
      bearings.push(bearing, bearing);
    }
    if (bearings.length > 0) prints.push(bearings);
  }
}
await report(`NUAA printed faces (${prints.length} sequences)`, replays(prints, 30));
