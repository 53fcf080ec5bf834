// Human and MediaPipe, each finding only landmarks, iris and mask.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { launchChromium } from '../../support/browser.ts';
import { SIZE } from './filmed.ts';

const require = createRequire(import.meta.url);
const folderOf = (name) => dirname(require.resolve(name));

/** Plays frames through `handle`, which says whether it found landmarks. Gives this process's CPU ms, over all threads. */
export async function timeHere(frames, handle) {
  const before = process.cpuUsage();
  let found = 0;
  for (const [at, rgb] of frames.entries()) found += Number(await handle(rgb, at));
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1000, found };
}

export async function loadHuman() {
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
  return (frames) =>
    timeHere(frames, async (rgb) => {
      const input = human.tf.tidy(() =>
        human.tf.cast(human.tf.tensor(rgb, [1, SIZE.height, SIZE.width, 3], 'int32'), 'float32'),
      );
      const { face } = await human.detect(input);
      const mask = await human.segmentation(input);
      await mask.data();
      human.tf.dispose([input, mask]);
      return face[0]?.mesh.length === 478;
    });
}

/** The models run in wasm. On WebGL their work would leave the renderer for the GPU process, and not be counted. */
const PAGE = `<script src="face_mesh/face_mesh.js"></script>
<script src="selfie_segmentation/selfie_segmentation.js"></script>
<script>
  const mesh = new FaceMesh({ locateFile: (file) => 'face_mesh/' + file });
  const mask = new SelfieSegmentation({ locateFile: (file) => 'selfie_segmentation/' + file });
  mesh.setOptions({ maxNumFaces: 1, refineLandmarks: true, useCpuInference: true });
  mask.setOptions({ modelSelection: 1, useCpuInference: true });
  let images = [];
  let found = 0;
  mesh.onResults(({ multiFaceLandmarks }) => (found += multiFaceLandmarks[0]?.length === 478));
  mask.onResults(({ segmentationMask }) => segmentationMask.close());

  async function load(count) {
    for (const image of images) image.close();
    images = [];
    while (images.length < count) {
      const rgb = new Uint8Array(await (await fetch('frames/' + images.length)).arrayBuffer());
      const pixels = new ImageData(${SIZE.width}, ${SIZE.height});
      const rgba = pixels.data.fill(255);
      for (let at = 0; at < rgb.length; at++) rgba[at + Math.floor(at / 3)] = rgb[at];
      images.push(await createImageBitmap(pixels));
    }
  }

  async function play() {
    found = 0;
    for (const image of images) for (const solution of [mesh, mask]) await solution.send({ image });
    return found;
  }
</script>`;

export async function loadMediaPipe() {
  const browser = await launchChromium();
  const [page, devTools] = [await browser.newPage(), await browser.newBrowserCDPSession()];
  let shown = [];
  // Every request is answered here, so nothing leaves the browser.
  await page.route('**/*', (route) => {
    const [, folder, file] = new URL(route.request().url()).pathname.split('/');
    if (!file) return route.fulfill({ contentType: 'text/html', body: PAGE });
    return route.fulfill(
      folder === 'frames' ? { body: shown[Number(file)] } : { path: join(folderOf(`@mediapipe/${folder}`), file) },
    );
  });
  await page.goto('http://mediapipe.test/');

  async function cpuMs() {
    const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
    const sum = (processes) => 1000 * processes.reduce((total, { cpuTime }) => total + cpuTime, 0);
    return { renderer: sum(processInfo.filter(({ type }) => type === 'renderer')), all: sum(processInfo) };
  }

  return {
    close: () => browser.close(),
    /** `ms` is the renderer's alone. Handing the frames to the page is not timed. */
    async time(frames) {
      shown = frames;
      await page.evaluate(`load(${frames.length})`);
      const before = await cpuMs();
      const found = await page.evaluate('play()');
      const after = await cpuMs();
      return { ms: after.renderer - before.renderer, wholeBrowserMs: after.all - before.all, found };
    },
  };
}
