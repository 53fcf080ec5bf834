import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadReportPage } from '../../agent/analysis/report.ts';
import { type Report, signalNames } from '../../protocol/report.ts';
import { lookingAt } from '../../rehearsal/draw.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import { analyze, readFlags, readFrames, saveCandidate } from '../integration/analysis/cli.ts';
import { launchChromium } from '../support/browser.ts';
import { scratchPaths } from '../support/scratch.ts';

const at = scratchPaths();
const FOLDER = '<!--<script>';
const IMAGE = `<img src=x onerror="document.title='x'"> #1?%20$&`;
const PATIENTLY = { timeout: 30_000 };
let browser: Browser;

beforeAll(async () => {
  for (let n = 0; n < 24; n++) {
    const pose = lookingAt({ x: n < 14 ? 0.5 : 2.5, y: 0.5 }, { headShare: 1 });
    await saveCandidate(at(FOLDER, `${n}.jpg`), pose, n);
  }
  await saveCandidate(at('named', `${IMAGE}.jpg`), {});
  await analyze(at(FOLDER), '--out', at('video'), '--fps', '2');
  await analyze(at('named'), '--out', at('stills'), '--stills', '--hide', 'mask');
  browser = await launchChromium();
});
afterAll(() => browser.close());

async function open(...path: string[]) {
  const page = await browser.newPage({ offline: true });
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.goto(pathToFileURL(at(...path)).href);
  const reading = (label: string) => page.locator(`.chart dt:text-is("${label}") + dd`).innerText();
  return { page, problems, reading };
}

it('shows each flag with its grounds, and seeks the video and the signals to it', async () => {
  const { page, problems, reading } = await open('video', 'report.html');
  const [flag] = readFlags(at('video'));
  expect(await page.locator('h1').innerText()).toBe(FOLDER);
  const item = page.locator('flag-list button').first();
  const shown = await item.innerText();
  for (const part of [flag.reason, flag.priority, 'lasting at least', ...Object.values(flag.models)])
    expect(shown).toContain(part);

  await item.click();
  const videoTime = () =>
    page.locator('video').evaluate((video: HTMLVideoElement) => (video.readyState >= 2 ? video.currentTime : -1));
  await expect.poll(videoTime, PATIENTLY).toBe(flag.start + 0.25);
  expect(await reading('Head yaw')).toBe(`${Math.round(readFrames(at('video'))[flag.start * 2].head.yaw)}°`);
  expect(await reading('Anomaly: combined')).toBe('yes');

  await page.getByRole('slider').click({ position: { x: 1, y: 5 } });
  await expect.poll(videoTime, PATIENTLY).toBe(0.25);
  await page.getByRole('button', { name: 'Play' }).click();
  await expect.poll(() => page.getByRole('slider').getAttribute('aria-valuenow'), PATIENTLY).not.toBe('0');
  expect(problems).toEqual([]);
});

it('shows stills whatever they are named, and what their hiding gives away', async () => {
  const { page, problems } = await open('stills', 'report.html');
  await expect
    .poll(() => page.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth), PATIENTLY)
    .toBe(320);
  expect(await page.locator('hidden-player footer').innerText()).toContain(IMAGE);
  expect(await page.getByRole('note').innerText()).toContain(hidingWarning('mask'));
  expect(problems).toEqual([]);
});

it('keeps an hour small, and one odd frame in it visible', async () => {
  const short: Report = JSON.parse(
    /application\/json">(.*)<\/script>/.exec(readFileSync(at('video', 'report.html'), 'utf8'))?.[1] ?? '',
  );
  const hour = <Value>(values: Value[]) => Array.from({ length: 36_000 }, (_, n) => values[n % values.length]);
  const signals = Object.fromEntries(signalNames.map((name) => [name, hour(short.signals[name])])) as Report['signals'];
  const faults = hour<string | null>([null]).with(20_001, 'dark');
  const html = (await loadReportPage())({ ...short, fps: 10, files: [], signals, faults });
  expect(html.length).toBeLessThan(4e6);
  writeFileSync(at('video', 'hour.html'), html);

  const { page } = await open('video', 'hour.html');
  const litInLastLane = (canvas: HTMLCanvasElement) =>
    canvas
      .getContext('2d')
      ?.getImageData(0, canvas.height - 12, canvas.width, 1)
      .data.filter((value, n) => n % 4 === 3 && value > 0).length;
  await expect.poll(() => page.locator('.lanes canvas').evaluate(litInLastLane), PATIENTLY).toBeOneOf([1, 2]);
  expect(await page.locator('*').count()).toBeLessThan(500);
});
