// `invigil analyze` on 1080p of growing length, and the page that it writes. `npm run bench -- analyze [INPUT...]`
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../support/browser.ts';
import { dataPath } from '../support/data.ts';
import { startInvigil } from '../support/running-command.ts';
import { familyOf, MemoryWatch } from './support/process-family.ts';
import { fitted, made } from './support/seat-footage.ts';

const SAMPLE_MS = 200;
const FIT = fitted('1920:1080', 25);

/** H.264 at 25 frames a second: 45 s of sitting still, then 15 s with a look away. */
const minute = () =>
  made('1080p-1min.mp4', () => [
    ...['webcam-still', 'glance-left'].flatMap((name) => ['-i', dataPath('videos', `${name}.mp4`)]),
    ...['-filter_complex', `[0:v]trim=0:45,${FIT}[a];[1:v]trim=0:15,${FIT}[b];[a][b]concat`],
    ...['-an', '-c:v', 'libx264', '-preset', 'superfast', '-crf', '24', '-g', '50', '-pix_fmt', 'yuv420p'],
  ]);

const minutes = (count: number) =>
  made(`1080p-${count}min.mp4`, () => ['-stream_loop', `${count - 1}`, '-i', minute(), '-c', 'copy']);

function images(count: number) {
  const folder = join(dirname(minute()), `1080p-${count}-images`);
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  const output = ['-r', '10', '-frames:v', `${count}`, '-q:v', '3', join(folder, '%d.jpg')];
  execFileSync('ffmpeg', ['-v', 'error', '-i', minute(), ...output]);
  return folder;
}

const inputs = {
  minute: () => [minute()],
  'ten-minutes': () => [minutes(10)],
  hour: () => [minutes(60)],
  '60-images': () => [images(60)],
  '600-images': () => [images(600)],
  '600-stills': () => [images(600), '--stills'],
};

async function analyze(args: string[], out: string) {
  const reapedMs = () => familyOf(process.pid)[0].reapedMs;
  const [startMs, cpuBefore, memory] = [performance.now(), reapedMs(), new MemoryWatch()];
  const run = startInvigil(['analyze', ...args, '--out', out]);
  const ownMs = { main: 0, decoder: 0, encoder: 0 };
  let status: number | null | undefined;
  for (; status === undefined; status = await Promise.race([run.status, sleep(SAMPLE_MS)])) {
    for (const member of memory.sample(run.pid)) ownMs[member.role] = member.ownMs;
  }
  if (status !== 0) throw new Error(run.output.stderr);
  return {
    frames: readFileSync(join(out, 'frames.jsonl'), 'utf8').split('\n').length - 1,
    'wall s': (performance.now() - startMs) / 1000,
    'CPU s': (reapedMs() - cpuBefore) / 1000,
    'decoder s': ownMs.decoder / 1000,
    'encoder s': ownMs.encoder / 1000,
    'peak MB': memory.peak.rss,
  };
}

async function openReport(report: string) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  const painted = () =>
    page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  const startMs = performance.now();
  await page.goto(pathToFileURL(report).href);
  await page.waitForSelector('signal-timeline canvas');
  await painted();
  const shownMs = performance.now();
  await page.getByRole('slider').press('End');
  await painted();
  const times = { 'load ms': shownMs - startMs, 'seek ms': performance.now() - shownMs };
  await browser.close();
  return { 'report MB': statSync(report).size / 1e6, ...times };
}

const rows = {};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(inputs)) {
  const args = inputs[name]();
  const out = join(dirname(minute()), `analysis-${name}`);
  const row = { ...(await analyze(args, out)), ...(await openReport(join(out, 'report.html'))) };
  rows[name] = Object.fromEntries(Object.entries(row).map(([title, value]) => [title, Number(value.toFixed(1))]));
}
console.table(rows);
