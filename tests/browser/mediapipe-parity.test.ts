import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readImage } from '../../agent/capture/image.ts';
import { drawCandidate, looks } from '../../rehearsal/draw.ts';
import { FaceDetector } from '../../vision/face/detector.ts';
import { FaceMesh } from '../../vision/face/mesh.ts';
import type { Picture } from '../../vision/frame.ts';
import { launchChromium } from '../support/browser.ts';
import { dataPath, hasData } from '../support/data.ts';

const PACKAGE = dirname(createRequire(import.meta.url).resolve('@mediapipe/face_mesh'));
const POINTS = Array.from({ length: 478 }, (_, point) => point);
const IRISES = POINTS.slice(468);

/** `track(width, height, base64)` shows MediaPipe one picture twice: it detects the face, then tracks it. */
const PAGE = `<script src="face_mesh.js"></script><script>
  const mesh = new FaceMesh({ locateFile: (file) => file });
  mesh.setOptions({ maxNumFaces: 1, refineLandmarks: true });
  async function track(width, height, base64) {
    const rgb = atob(base64);
    const pixels = new ImageData(width, height);
    for (let at = 0; at < pixels.data.length; at++) pixels.data[at] = at % 4 < 3 ? rgb.charCodeAt(at - (at >> 2)) : 255;
    const image = Object.assign(document.createElement('canvas'), { width, height });
    image.getContext('2d').putImageData(pixels, 0, 0);
    const found = [];
    mesh.onResults(({ multiFaceLandmarks: [face] }) => found.push(face.flatMap(({ x, y, z }) => [x * width, y * height, z * width])));
    await mesh.send({ image });
    await mesh.send({ image });
    mesh.reset();
    return found;
  }
</script>`;

let browser: Browser;
let page: Page;
let detector: FaceDetector;
let mesh: FaceMesh;

beforeAll(async () => {
  [browser, detector, mesh] = await Promise.all([launchChromium(), FaceDetector.load('near'), FaceMesh.load()]);
  page = await browser.newPage();
  // Every request is answered here, so nothing leaves the browser.
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname === '/' ? { contentType: 'text/html', body: PAGE } : { path: join(PACKAGE, pathname) },
    );
  });
  await page.goto('http://mediapipe.test/');
});

afterAll(() => browser?.close());

function meanDistance(ours: Float32Array, theirs: number[], points: number[]) {
  const gaps = points.map((point) =>
    Math.hypot(...[0, 1, 2].map((axis) => ours[3 * point + axis] - theirs[3 * point + axis])),
  );
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
}

async function expectParity(picture: Picture) {
  const base64 = Buffer.from(picture.rgb).toString('base64');
  const theirs = await page.evaluate<number[][]>(`track(${picture.width}, ${picture.height}, '${base64}')`);
  const [face] = await detector.detect(picture);
  const detected = await mesh.find(picture, face.meshRegion);
  const tracked = await mesh.find(picture, detected.nextRegion);
  for (const [frame, { landmarks }] of [detected, tracked].entries()) {
    expect(meanDistance(landmarks, theirs[frame], POINTS)).toBeLessThan(0.5);
    expect(meanDistance(landmarks, theirs[frame], IRISES)).toBeLessThan(0.5);
  }
}

describe("landmarks are within half a pixel of MediaPipe's own, in three dimensions", () => {
  it('on a drawn face', () => expectParity(drawCandidate(looks[0])));

  it('on a drawn face that is turned, tilted and off centre', () =>
    expectParity(drawCandidate(looks[1], { yaw: 20, roll: 15, eyeYaw: -15, x: 8 })));

  describe.runIf(hasData)('on real faces', () => {
    it.each(['london/neutral/002.jpg', 'london/smiling/008.jpg', 'pointing04/Person01/person01148+0+30.jpg'])(
      '%s',
      async (file) => expectParity(await readImage(dataPath(file))),
    );
  });
});
