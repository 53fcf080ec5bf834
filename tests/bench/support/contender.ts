// One contender of the speed benchmark, alone in its process. It plays a clip, and answers with the CPU that it took.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const LIVE_EVERY = 5;

/** The compiled code, as it ships. */
const built = (path) => import(`../../../dist/${path}.js`);

// Each loader gives a function that starts a clip. That gives one that handles a frame, and says if it found landmarks.

/** Finds only landmarks, iris and mask. */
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
  return () =>
    async ({ width, height, rgb }) => {
      const input = human.tf.tidy(() => human.tf.cast(human.tf.tensor(rgb, [1, height, width, 3], 'int32'), 'float32'));
      const { face } = await human.detect(input);
      const mask = await human.segmentation(input);
      await mask.data();
      human.tf.dispose([input, mask]);
      return face[0]?.mesh.length === 478;
    };
}

/** Each clip starts cold, so it pays for finding the face and for every detector's first look. */
async function loadInvigil(hiding) {
  const [{ Pipeline }, { rulesSchema }] = [await built('vision/pipeline'), await built('protocol/rules')];
  const models = await (await built('vision/observer')).loadModels();
  return async () => {
    const pipeline = await Pipeline.create({ rules: rulesSchema.parse({ hiding }), models });
    return async (frame, at) => {
      const { observation, live, recorded } = await pipeline.process(frame);
      // Reading a frame's JPEG is what compresses it, and a seat keeps each one for its clips.
      return recorded.jpeg.length > 0 && (at % LIVE_EVERY > 0 || live.jpeg.length > 0) && observation.face !== null;
    };
  };
}

/** The runtime alone, on an input that is ready. */
async function loadBare(...names) {
  const [{ MODELS }, { planesFor }] = [await built('models/manifest'), await built('models/runtime/engine')];
  const { openSession } = await built('models/runtime/model');
  const runs = [];
  for (const name of names) {
    const { input } = MODELS[name];
    const [session, planes] = [await openSession(name, 'cpu'), planesFor(input).map(Math.random)];
    runs.push(() => session.run(planes, input));
  }
  return () => async () => {
    for (const run of runs) await run();
    return false;
  };
}

const [kind, ...settings] = process.argv.slice(2);
const loading = { human: loadHuman, invigil: loadInvigil, bare: loadBare }[kind](...settings);

const clips = new Map();

process.on('message', async ({ clip, pixels }) => {
  if (pixels) clips.set(clip, pixels);
  const frames = clips.get(clip);
  const handle = await (await loading)();
  // What receiving the frames left behind is not the contender's to clear up.
  if (pixels) globalThis.gc();
  const before = process.cpuUsage();
  let found = 0;
  for (const [at, frame] of frames.entries()) found += Number(await handle(frame, at));
  const { user, system } = process.cpuUsage(before);
  process.send({ ms: (user + system) / 1000, found });
});
