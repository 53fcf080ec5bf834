import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { beforeAll, expect, it } from 'vitest';
import { openSource } from '../../../agent/capture/frame-source.ts';
import { scratchPaths } from '../../support/scratch.ts';
import { colourAt, ffmpeg, refusal, take, testCard } from './test-card.ts';

const at = scratchPaths();
const read = async (name: string) => take(await openSource({ kind: 'folder', path: at(name) }, { fps: 2 }));
const card = () => sharp(at('card.png'));

function folderOf(name: string, files: Record<string, Buffer | string>) {
  mkdirSync(at(name));
  for (const [file, content] of Object.entries(files)) writeFileSync(at(name, file), content);
}

beforeAll(() => {
  ffmpeg(...testCard(), '-frames:v', '1', at('card.png'), '-frames:v', '1', at('card.bmp'));
});

it('reads mixed images in natural order, each under its own name, and passes over the rest', async () => {
  folderOf('mixed', {
    'shot10.JPG': await card().resize(1600).jpeg().toBuffer(),
    'Shot2.png': await card().resize(100).ensureAlpha().toColourspace('rgb16').png().toBuffer(),
    'shot1.webp': await card().resize(200).webp().toBuffer(),
    'shot3[1] %d.bmp': readFileSync(at('card.bmp')),
    'shot4[2].jpeg': await card().resize(160).toColourspace('cmyk').jpeg().toBuffer(),
    '._shot1.jpg': 'macOS',
    'Thumbs.db': 'Windows',
    'labels.csv': 'file,x,y',
  });
  mkdirSync(at('mixed', 'album.jpg'));
  const frames = await read('mixed');
  expect(frames.map(({ t, file, width }) => [t, file, width])).toEqual([
    [0, 'shot1.webp', 200],
    [0.5, 'Shot2.png', 100],
    [1, 'shot3[1] %d.bmp', 320],
    [1.5, 'shot4[2].jpeg', 160],
    [2, 'shot10.JPG', 640],
  ]);
  for (const frame of frames) {
    expect(frame.rgb).toHaveLength(frame.width * frame.height * 3);
    expect(colourAt(frame, 0.2, 0.2)).toBe('red');
  }
});

it('turns a photo as its EXIF says, and gives greyscale three channels', async () => {
  folderOf('photos', {
    'a.jpg': await card().withMetadata({ orientation: 6 }).jpeg().toBuffer(),
    'b.png': await card().toColourspace('b-w').png().toBuffer(),
  });
  const [turned, grey] = await read('photos');
  expect([turned.width, turned.height, colourAt(turned, 0.8, 0.2)]).toEqual([240, 320, 'red']);
  expect(grey.rgb).toHaveLength(320 * 240 * 3);
});

it('names an image that is empty, cut short or not one', async () => {
  const whole = await card().resize(640).jpeg().toBuffer();
  const damaged = {
    'empty.jpg': '',
    'half.jpg': whole.subarray(0, whole.length / 2),
    'text.png': 'x',
    'text.bmp': 'x',
  };
  for (const [name, content] of Object.entries(damaged)) {
    folderOf(name, { 'a.jpg': whole, [name]: content });
    expect(await refusal(read(name))).toContain(`${name}" is damaged`);
  }
});

it('refuses a folder that is missing or has no images', async () => {
  folderOf('bare', { 'notes.txt': '' });
  expect(await refusal(read('bare'))).toMatch(/holds no images/);
  expect(await refusal(read('absent'))).toMatch(/does not exist/);
});
