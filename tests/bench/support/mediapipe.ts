// MediaPipe in Chromium, finding only landmarks, iris and mask.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { launchChromium } from '../../support/browser.ts';
import { SIZE } from './filmed.ts';

const folderOf = (name) => dirname(createRequire(import.meta.url).resolve(name));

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
