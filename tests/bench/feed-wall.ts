// How smoothly the proctor page shows 100 moving seats. `npm run bench -- feed-wall [SECONDS]`
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createCanvas } from '@napi-rs/canvas';
import sharp from 'sharp';
import { smallFrameSize } from '../../protocol/seat-messages.ts';
import { drawScene } from '../../vision/hiding/draw-scene.ts';
import { EMPTY_SCENE } from '../../vision/hiding/scene.ts';
import { launchChromium } from '../support/browser.ts';
import { openFeedSide, pseudonyms } from '../support/feed-side.ts';
import { buildProctorPage } from '../support/proctor-build.ts';

const seconds = Number(process.argv[2] ?? 20);
const SEATS = 100;
/** Six flags a seat and hour, at the end of three hours. */
const REVIEWED_FLAGS = 1800;
const LIVE_FPS = 2;
const SLICES = 10;
/** Twelve times a real room's rate, so that the wall keeps reordering. */
const FLAG_EVERY_MS = 500;

function avatar(yaw: number) {
  const canvas = createCanvas(320, 240);
  const figure = {
    ...{ place: { x: 0, y: 0 }, lean: 0 },
    ...{ head: { yaw, pitch: 0, roll: 0 }, eyes: { yaw: 0, pitch: 0, shut: false } },
  };
  drawScene(canvas.getContext('2d'), { ...EMPTY_SCENE, figure, gaze: { x: 0.5 + yaw / 40, y: 0.5 } });
  // A room of this size is asked for small frames.
  return sharp(canvas.encodeSync('png')).resize(smallFrameSize).jpeg({ quality: 60 }).toBuffer();
}

/** Runs in the page. It scrolls the wall up and down, and notes the time between frames and the pictures drawn. */
const watch = `new Promise((done) => {
  const wall = document.querySelector('proctor-page').shadowRoot.querySelector('proctor-desk').shadowRoot.querySelector('seat-wall');
  const seen = { gaps: [], pictures: 0 };
  const { prototype } = CanvasRenderingContext2D;
  const draw = prototype.drawImage;
  prototype.drawImage = function (...what) { seen.pictures++; draw.apply(this, what); };
  let start, last;
  requestAnimationFrame(function step(now) {
    if (last) seen.gaps.push(now - last);
    start ??= now;
    last = now;
    wall.scrollTop = (wall.scrollHeight - wall.clientHeight) * (1 - Math.cos((now - start) / 1500)) / 2;
    if (now - start < ${seconds * 1000}) requestAnimationFrame(step); else done(seen);
  });
})`;

const pagesDirectory = mkdtempSync(join(tmpdir(), 'invigil-pages-'));
await buildProctorPage(pagesDirectory);
const centre = await openFeedSide({ pagesDirectory });
const seats = pseudonyms(SEATS);
centre.seat(...seats);
const { link } = centre.invite();
for (let flag = 0; flag < REVIEWED_FLAGS; flag++) {
  centre.change(centre.raise(seats[flag % SEATS]), { verdict: 'dismissed' });
}
const frames = await Promise.all(Array.from({ length: 23 }, (_, step) => avatar(3 * step - 33)));
let slice = 0;
const sending = setInterval(
  () => {
    for (let seat = slice++ % SLICES; seat < SEATS; seat += SLICES) {
      centre.side.frame(centre.sitting.id, seats[seat], frames[(seat + slice) % frames.length]);
    }
  },
  1000 / LIVE_FPS / SLICES,
);

const browser = await launchChromium();
const rows = [];
for (const viewport of [
  { width: 1366, height: 768 },
  { width: 1920, height: 1080 },
]) {
  const page = await browser.newPage({ viewport });
  let connections = 0;
  page.on('websocket', () => connections++);
  await page.goto(link);
  await page.getByRole('heading', { name: `Reviewed ${REVIEWED_FLAGS}` }).waitFor({ timeout: 120_000 });
  await page.getByRole('img', { name: 'Live view' }).first().waitFor({ timeout: 120_000 });
  const debug = await page.context().newCDPSession(page);
  await debug.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busySeconds = async () =>
    Number((await debug.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value);
  const system = await browser.newBrowserCDPSession();
  const allSeconds = async () =>
    (await system.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const [before, allBefore] = [await busySeconds(), await allSeconds()];
  const flagging = setInterval(() => centre.raise(seats[(37 * centre.flags.size) % SEATS]), FLAG_EVERY_MS);
  const { gaps, pictures } = await page.evaluate<{ gaps: number[]; pictures: number }>(watch);
  clearInterval(flagging);
  gaps.sort((a, b) => a - b);
  rows.push({
    window: `${viewport.width}×${viewport.height}`,
    'frames a second': (gaps.length / seconds).toFixed(1),
    '95% of gaps, ms': Math.round(gaps[Math.floor(0.95 * gaps.length)]),
    'longest gap, ms': Math.round(gaps[gaps.length - 1]),
    'pictures a second': Math.round(pictures / seconds),
    'main thread, %': Math.round((100 * ((await busySeconds()) - before)) / seconds),
    'browser CPU a frame, ms': ((1000 * ((await allSeconds()) - allBefore)) / gaps.length).toFixed(1),
    reconnections: connections - 1,
    'machine load': loadavg()[0].toFixed(1),
  });
  await page.close();
}
console.table(rows);
clearInterval(sending);
await browser.close();
await centre.close();
rmSync(pagesDirectory, { recursive: true });
