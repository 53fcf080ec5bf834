import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { generateIdentity, identityToRecipient } from 'age-encryption';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { openSource } from '../../../agent/capture/frame-source.ts';
import { encodeVideo, sealVideo, writeVideo } from '../../../agent/clips/video-writer.ts';
import { unseal } from '../../../protocol/sealing.ts';
import type { HiddenJpeg } from '../../../vision/hiding/hidden-frame.ts';
import { scratchPaths } from '../../support/scratch.ts';
import { pixelAt, refusal, take } from './test-card.ts';

const at = scratchPaths();

async function hidden(t: number, [r, g, b]: number[]) {
  const size = { width: 320, height: 240 };
  const jpeg = await sharp({ create: { ...size, channels: 3, background: { r, g, b } } })
    .jpeg()
    .toBuffer();
  return { mode: 'avatar', t, ...size, jpeg } as HiddenJpeg;
}

it('keeps true time and colour across dropped frames', async () => {
  const colours = [
    [10, 10, 10],
    [200, 40, 40],
    [40, 200, 40],
    [245, 245, 245],
  ];
  const frames = await Promise.all([0, 0.11, 0.59, 0.7].map((t, index) => hidden(1.8e9 + t, colours[index])));
  await writeVideo(at('-a:b%d.mp4'), frames, 10);
  const played = await take(await openSource({ kind: 'video', path: at('-a:b%d.mp4') }, { fps: 10 }));
  const nearest = (pixel: number[]) =>
    colours.findIndex((colour) => colour.every((value, c) => Math.abs(value - pixel[c]) < 8));
  expect(played.map((frame) => nearest(pixelAt(frame, 0.5, 0.5)))).toEqual([0, 1, 1, 1, 1, 1, 2, 3]);
});

it('writes what browsers stream, and nothing about its making', async () => {
  const frames = [await hidden(0, [90, 90, 90])];
  await writeVideo(at('one.mp4'), frames, 10);
  const bytes = readFileSync(at('one.mp4'));
  const entries = ['-show_entries', 'stream=codec_name,pix_fmt,width,height', '-of', 'csv=p=0'];
  expect(`${execFileSync('ffprobe', ['-v', 'error', ...entries, at('one.mp4')])}`.trim()).toBe('h264,320,240,yuv420p');
  expect(bytes.indexOf('moov')).toBeLessThan(bytes.indexOf('mdat'));
  expect(bytes.toString('latin1')).not.toMatch(/Lavf|Lavc|x264/);
  expect((await encodeVideo(frames, 10)).toString('latin1')).not.toMatch(/Lavf|Lavc|x264/);
});

it('seals plain frames of any size as a video that only the key opens', async () => {
  const key = await generateIdentity();
  const picture = sharp({ create: { width: 361, height: 641, channels: 3, background: 'teal' } });
  const plainJpeg = await picture.jpeg().toBuffer();
  const frames = Array.from({ length: 40 }, (_, tick) => ({ t: 1.8e9 + tick / 5, plainJpeg }));
  const sealed = await sealVideo(await identityToRecipient(key), frames, 5);
  expect(Buffer.from(sealed).includes('mdat')).toBe(false);
  writeFileSync(at('opened.mp4'), (await unseal(key, sealed)) as Buffer);
  const entries = ['-show_entries', 'stream=width,height:format=duration', '-of', 'csv=p=0'];
  expect(`${execFileSync('ffprobe', ['-v', 'error', ...entries, at('opened.mp4')])}`).toBe('360,640\n8.000000\n');
});

it('leaves no file when the frames fail, and names a place that it cannot write', async () => {
  const frame = await hidden(0, [0, 0, 0]);
  async function* failing() {
    for (let t = 0; t < 200; t++) yield { ...frame, t };
    throw new Error('cut off');
  }
  await expect(writeVideo(at('cut.mp4'), failing(), 1)).rejects.toThrow('cut off');
  expect(existsSync(at('cut.mp4'))).toBe(false);
  expect(await refusal(writeVideo(at('absent', 'a.mp4'), [frame], 10))).toMatch(/could not write/);
});
