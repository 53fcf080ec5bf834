// CPU per frame of Invigil's whole pipeline, beside Human finding only landmarks, iris and mask, on the same frames.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { openSource } from '../../agent/capture/frame-source.ts';
import { hidingModes, rulesSchema } from '../../protocol/rules.ts';
import { looks } from '../../rehearsal/looks.ts';
import { parts } from '../../rehearsal/parts.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { loadModels } from '../../vision/observer.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { mean, median } from '../../vision/statistics.ts';
import { dataPath, hasData } from '../support/data.ts';

const SIZE = { width: 640, height: 480 };
const FPS = 10;
const FRAMES = 150;
const WARM_UP_FRAMES = 20;
const ROUNDS = 3;

async function filmed(name, fromSeconds) {
  const frames = [];
  for await (const { width, height, rgb, t } of await openSource(
    { kind: 'video', path: dataPath('videos', name) },
    { fps: FPS },
  )) {
    if (t < fromSeconds) continue;
    frames.push(
      await sharp(rgb, { raw: { width, height, channels: 3 } })
        .resize(SIZE)
        .raw()
        .toBuffer(),
    );
    if (frames.length === FRAMES) break;
  }
  return frames;
}

function drawn(part) {
  const performer = new Performer(looks[0], parts[part]);
  return Array.from({ length: FRAMES }, (_, frame) => Buffer.from(performer.frameAt(frame / FPS).rgb));
}

async function loadHuman() {
  const require = createRequire(import.meta.url);
  const folderOf = (name) => dirname(require.resolve(name));
  const { Human } = require(join(folderOf('@vladmandic/human'), 'human.node-wasm.js'));
  // Human fetches its models, and Node's fetch does not read files.
  globalThis.fetch = async (url) => new Response(readFileSync(new URL(url)));
  const off = { enabled: false };
  const human = new Human({
    backend: 'wasm',
    wasmPath: `${folderOf('@tensorflow/tfjs-backend-wasm')}/`,
    modelBasePath: `file://${join(folderOf('@vladmandic/human'), '../../human-models/models')}/`,
    face: { mesh: { enabled: true }, iris: { enabled: true }, emotion: off, description: off },
    segmentation: { enabled: true, modelPath: 'selfie.json', mode: 'alpha' },
    body: off,
    hand: off,
    gesture: off,
    filter: off,
  });
  await human.load();
  return human;
}

const [human, models] = [await loadHuman(), await loadModels()];

/** Each makes a function that handles one frame and says whether it found landmarks. */
const contenders = {
  Human: async () => async (rgb) => {
    const input = human.tf.tidy(() =>
      human.tf.cast(human.tf.tensor(rgb, [1, SIZE.height, SIZE.width, 3], 'int32'), 'float32'),
    );
    const { face } = await human.detect(input);
    const mask = await human.segmentation(input);
    await mask.data();
    human.tf.dispose([input, mask]);
    return face[0]?.mesh.length === 478;
  },
  ...Object.fromEntries(
    hidingModes.map((hiding) => [
      `Invigil, ${hiding}`,
      async () => {
        const pipeline = await Pipeline.create({ rules: rulesSchema.parse({ hiding }), models });
        return async (rgb, t) => (await pipeline.process({ kind: 'raw', ...SIZE, rgb, t })).observation.face !== null;
      },
    ]),
  ),
};

async function time(contender, frames) {
  const handle = await contender();
  const before = process.cpuUsage();
  let found = 0;
  for (const [at, rgb] of frames.entries()) found += Number(await handle(rgb, at / FPS));
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1000 / frames.length, found };
}

const clips = hasData
  ? {
      still: await filmed('webcam-still.mp4', 0),
      talking: await filmed('talking.mp4', 30),
      moving: await filmed('webcam-still.mp4', 38),
    }
  : { 'drawn, working': drawn('honest'), 'drawn, glancing': drawn('second-screen') };
if (!hasData) console.log('INVIGIL_DATA is not set, so the frames show drawn candidates.');

for (const contender of Object.values(contenders))
  await time(contender, Object.values(clips)[0].slice(0, WARM_UP_FRAMES));
const timings = [];
for (let round = 1; round <= ROUNDS; round++) {
  console.error(`Round ${round} of ${ROUNDS}`);
  for (const [clip, frames] of Object.entries(clips)) {
    for (const [name, contender] of Object.entries(contenders))
      timings.push({ clip, name, ...(await time(contender, frames)) });
  }
}

const msOf = (name, clip) =>
  median(timings.filter((each) => each.name === name && each.clip === clip).map(({ ms }) => ms));
const overall = (name) => mean(Object.keys(clips).map((clip) => msOf(name, clip)));
const rowOf = (name) => ({
  ...Object.fromEntries(Object.keys(clips).map((clip) => [clip, +msOf(name, clip).toFixed(1)])),
  all: +overall(name).toFixed(1),
  'times less than Human': +(overall('Human') / overall(name)).toFixed(1),
  'face found, %': Math.round(
    (100 * mean(timings.filter((each) => each.name === name).map(({ found }) => found))) / FRAMES,
  ),
});
console.log(`CPU ms a frame over all threads, ${FRAMES} frames a clip at 640×480, median of ${ROUNDS} rounds:`);
console.table(Object.fromEntries(Object.keys(contenders).map((name) => [name, rowOf(name)])));
