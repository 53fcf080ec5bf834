import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { openSource } from '../../../agent/capture/frame-source.ts';
import { flagSchema } from '../../../protocol/flag.ts';
import { lookingAt } from '../../../rehearsal/draw.ts';
import { hidingWarning } from '../../../vision/hiding/disclosure.ts';
import { dataPath, hasData } from '../../support/data.ts';
import { startInvigil, survivorsOf } from '../../support/running-command.ts';
import { scratchPaths } from '../../support/scratch.ts';
import { until } from '../../support/waiting.ts';
import { ffmpeg, ffmpegsOf, H264, take, testCard } from '../capture/test-card.ts';
import { analyze, readFlags, readFrames, saveCandidate } from './cli.ts';

const at = scratchPaths();
const listing = (folder: string) =>
  readdirSync(at(folder), { recursive: true })
    .filter((name) => name !== '.invigil-outputs')
    .sort();
const oneLine = (cause: RegExp) => ({
  status: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^error: .*${cause.source}.*\n$`)),
});

beforeAll(async () => {
  await saveCandidate(at('photos', 'ahead.png'), lookingAt({ x: 0.5, y: 0.5 }));
  await saveCandidate(at('photos', 'aside.v2.JPG'), lookingAt({ x: 2.5, y: 0.5 }, { headShare: 1 }));
  ffmpeg(...testCard({ seconds: 4 }), ...H264, at('nobody.mp4'));
});

it('writes the four results for a video, at the rate asked for', async () => {
  const { status, stdout } = await analyze(at('nobody.mp4'), '--out', at('new', 'video'), '--fps', '5');
  expect([status, stdout]).toEqual([0, `${at('new', 'video', 'report.html')}\n`]);
  expect(listing('new/video')).toEqual(['flags.json', 'frames.jsonl', 'hidden.mp4', 'report.html']);
  const frames = readFrames(at('new', 'video'));
  const anomaly = { dhash: expect.any(Boolean), gaze: expect.any(Boolean), combined: expect.any(Boolean) };
  expect(frames).toEqual(
    Array.from({ length: 20 }, (_, n) => ({ t: n / 5, faces: 0, head: null, gaze: null, anomaly })),
  );
  const flags = flagSchema
    .array()
    .min(1)
    .parse(readFlags(at('new', 'video')));
  expect(flags.every(({ start, end }) => end !== null && end > start && end <= 4)).toBe(true);
  expect(
    await take(await openSource({ kind: 'video', path: at('new', 'video', 'hidden.mp4') }, { fps: 5 })),
  ).toHaveLength(20);
});

it('writes a still for each image, and warns of a mode that hides less', async () => {
  const { status, stderr } = await analyze(at('photos'), '--out', at('stills'), '--stills', '--hide', 'blur');
  expect(status).toBe(0);
  expect(stderr).toContain(hidingWarning('blur'));
  expect(readdirSync(at('stills', 'hidden'))).toEqual(['ahead.jpg', 'aside.v2.jpg']);
  expect(existsSync(at('stills', 'hidden.mp4'))).toBe(false);
  const [ahead, aside] = readFrames(at('stills'));
  expect(ahead).toMatchObject({ t: 0, file: 'ahead.png', faces: 1, anomaly: { gaze: false } });
  expect(aside).toMatchObject({ t: 0.1, file: 'aside.v2.JPG', anomaly: { gaze: true, combined: true } });
  expect(aside.head.yaw).toBeGreaterThan(ahead.head.yaw + 15);
});

it('calibrates on images beside the CSV, and names the line of one that is missing', async () => {
  const rows = ['File;X;Y'];
  for (const x of [0.05, 0.35, 0.65, 0.95]) {
    for (const y of [0.05, 0.5, 0.95]) {
      await saveCandidate(at('calibration', 'dots', `${rows.length}.jpg`), lookingAt({ x, y }), rows.length);
      rows.push(`dots\\${rows.length}.jpg;${`${x};${y}`.replaceAll('.', ',')}`);
    }
  }
  const csv = at('calibration', 'dots.csv');
  writeFileSync(csv, rows.join('\r\n'));
  await saveCandidate(at('looks', 'left.jpg'), lookingAt({ x: 0.2, y: 0.5 }));
  await saveCandidate(at('looks', 'right.jpg'), lookingAt({ x: 0.8, y: 0.5 }));
  const { stderr } = await analyze(at('looks'), '--out', at('calibrated'), '--stills', '--calibration', csv);
  expect(stderr).toMatch(/Calibration (good|fair) \([\d.]+ cm/);
  const [left, right] = readFrames(at('calibrated'));
  expect(Math.max(Math.abs(left.gaze.x - 0.2), Math.abs(right.gaze.x - 0.8))).toBeLessThan(0.15);

  writeFileSync(csv, 'file,x,y\n\nlost.jpg,0,0');
  expect(await analyze(at('looks'), '--out', at('never'), '--calibration', csv)).toEqual(
    oneLine(/line 3: .*lost.jpg" does not exist/),
  );
  expect(existsSync(at('never'))).toBe(false);
});

describe('the output folder', () => {
  it("loses the last analysis's files to a new one, and none of the user's", async () => {
    await analyze(at('photos'), '--out', at('reused'), '--stills');
    writeFileSync(at('reused', 'hidden', 'mine.jpg'), 'mine');
    writeFileSync(at('reused', 'notes.txt'), 'mine');
    await analyze(at('photos'), '--out', at('reused'));
    expect(listing('reused')).toEqual([
      'flags.json',
      'frames.jsonl',
      'hidden',
      'hidden.mp4',
      'hidden/mine.jpg',
      'notes.txt',
      'report.html',
    ]);
    expect(await analyze(at('reused', 'hidden.mp4'), '--out', at('reused'))).toEqual(
      oneLine(/would replace the input/),
    );
  });

  it('keeps the last analysis whole when a new one fails midway', async () => {
    await analyze(at('photos'), '--out', at('kept'));
    const before = [listing('kept'), readFileSync(at('kept', 'frames.jsonl'))];
    cpSync(at('photos'), at('spoilt'), { recursive: true });
    writeFileSync(at('spoilt', 'last.jpg'), 'not a picture');
    expect(await analyze(at('spoilt'), '--out', at('kept'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('last.jpg" is damaged'),
    });
    expect([listing('kept'), readFileSync(at('kept', 'frames.jsonl'))]).toEqual(before);
  });

  it("is refused where a result would replace the user's own file", async () => {
    mkdirSync(at('theirs'));
    writeFileSync(at('theirs', 'report.html'), 'mine');
    expect(await analyze(at('photos'), '--out', at('theirs'))).toEqual(oneLine(/report.html" is not from an earlier/));
    expect(listing('theirs')).toEqual(['report.html']);
  });
});

it('gives one line for bad input, and writes nothing', async () => {
  cpSync(at('photos'), at('clash'), { recursive: true });
  cpSync(at('photos', 'ahead.png'), at('clash', 'ahead.jpg'));
  const out = ['--out', at('never')];
  expect(await analyze(at('clash'), '--stills', ...out)).toEqual(oneLine(/"ahead.jpg" and "ahead.png" would both/));
  expect(await analyze(at('lost.mp4'), ...out)).toEqual(oneLine(/does not exist/));
  expect(await analyze('package.json', ...out)).toEqual(oneLine(/is not a video/));
  expect(await analyze(at('photos'), '--fps', '0', ...out)).toEqual(oneLine(/Give a number from/));
  expect(await analyze(at('photos'), '--out', at('nobody.mp4'))).toEqual(oneLine(/is a file, not a folder/));
  expect(existsSync(at('never'))).toBe(false);
});

it('leaves no file or process after Ctrl-C', async () => {
  ffmpeg('-stream_loop', '200', '-i', at('nobody.mp4'), '-c', 'copy', at('long.mp4'));
  const { pid, output, ctrlC } = startInvigil(['analyze', at('long.mp4'), '--out', at('stopped')]);
  await until(() => ffmpegsOf(pid).length === 2);
  const children = ffmpegsOf(pid);
  expect(await ctrlC()).toBe(130);
  expect(output).toEqual({ stdout: '', stderr: expect.stringMatching(/Nothing was written.\n$/) });
  expect(survivorsOf(children)).toEqual([]);
  expect(existsSync(at('stopped'))).toBe(false);
});

describe.runIf(hasData)('on real footage', () => {
  it('flags a glance once, over the glance', async () => {
    await analyze(dataPath('videos', 'glance-left.mp4'), '--out', at('glance'));
    const flags = readFlags(at('glance'));
    expect(flags).toMatchObject([{ kind: 'gaze-off-screen' }]);
    expect(Math.max(Math.abs(flags[0].start - 5.5), Math.abs(flags[0].end - 10.5))).toBeLessThan(1.5);
  });

  it('flags an empty seat', async () => {
    await analyze(dataPath('videos', 'no-face.mp4'), '--out', at('empty'));
    expect(readFlags(at('empty'))).toMatchObject([{ kind: 'absent' }]);
  });
});
