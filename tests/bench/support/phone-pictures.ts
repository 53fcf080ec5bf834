// Pictures with and without phones, in two halves: thresholds and ranges are chosen on the development half alone.
import { readdirSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { openSource } from '../../../agent/capture/frame-source.ts';
import { readImage } from '../../../agent/capture/image.ts';
import type { Picture } from '../../../vision/frame.ts';
import type { Box } from '../../../vision/geometry.ts';
import { dataPath, restrictedDataPath } from '../../support/data.ts';

/** A 15 cm phone, 55 cm from a camera that sees 65° across 640 pixels. */
export const SEAT_PHONE_PIXELS = 137;
const SEAT_FRAME = { width: 640, height: 480 };
/** One photographer's series and the short-numbered pictures like it. Altered copies keep their original's name. */
const DEVELOPMENT_PHONES = /^(LINE_ALBUM|\d{1,2}_)/;
/** Each person, and so each room, is on one side only. */
const VIDEOS = {
  development: ['woman', 'glance-left', 'no-face', 'webcam-still', 'webcam-expressions'],
  heldOut: ['talking', 'two-people'],
};
const VIDEO_FPS = 2;

export interface Example {
  readonly picture: Picture;
  readonly phones: Box[];
}

/** A YOLO line is a class and then a box or a polygon, from 0 to 1. */
function labelledBox(line: string, { width, height }: Picture): Box {
  const numbers = line.trim().split(/\s+/).slice(1).map(Number);
  const [[x, across], [y, down]] = [0, 1].map((axis) => {
    const values = numbers.filter((_, at) => at % 2 === axis);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.length === 2 ? values : [(low + high) / 2, high - low];
  });
  return { x: x * width, y: y * height, width: across * width, height: down * height };
}

export async function* photographs(development: boolean): AsyncGenerator<Example> {
  for (const name of readdirSync(restrictedDataPath('phones', 'images'))) {
    if (DEVELOPMENT_PHONES.test(name) !== development) continue;
    const picture = await readImage(restrictedDataPath('phones', 'images', name));
    const labels = readFileSync(restrictedDataPath('phones', 'labels', name.replace(/\.\w+$/, '.txt')), 'utf8');
    const phones = labels
      .split('\n')
      .filter(Boolean)
      .map((line) => labelledBox(line, picture));
    if (phones.length > 0) yield { picture, phones };
  }
}

/** The photograph shrunk on to a grey frame, until its largest phone is no larger than one held at a seat. */
export async function atSeatSize({ picture, phones }: Example): Promise<Example> {
  const longest = Math.max(...phones.flatMap((phone) => [phone.width, phone.height]));
  const scale = Math.min(
    SEAT_PHONE_PIXELS / longest,
    SEAT_FRAME.width / picture.width,
    SEAT_FRAME.height / picture.height,
  );
  const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * scale));
  const [left, top] = [(SEAT_FRAME.width - width) >> 1, (SEAT_FRAME.height - height) >> 1];
  const rgb = await sharp(picture.rgb, { raw: { width: picture.width, height: picture.height, channels: 3 } })
    .resize(width, height)
    .extend({
      left,
      top,
      right: SEAT_FRAME.width - width - left,
      bottom: SEAT_FRAME.height - height - top,
      background: 'grey',
    })
    .raw()
    .toBuffer();
  const moved = phones.map((box) => ({
    x: left + box.x * scale,
    y: top + box.y * scale,
    width: box.width * scale,
    height: box.height * scale,
  }));
  return { picture: { ...SEAT_FRAME, rgb }, phones: moved };
}

async function* videoFrames(development: boolean): AsyncGenerator<Picture> {
  for (const name of development ? VIDEOS.development : VIDEOS.heldOut) {
    yield* await openSource({ kind: 'video', path: dataPath('videos', `${name}.mp4`) }, { fps: VIDEO_FPS });
  }
}

/** Alternate people, by the first number in each picture's path. */
async function* portraits(set: string, development: boolean): AsyncGenerator<Picture> {
  const files = readdirSync(dataPath(set), { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.jpg'),
  );
  const personOf = (file: string): string => /\d+/.exec(file)?.[0] ?? file;
  const people = [...new Set(files.map(personOf))].sort();
  for (const file of files) {
    if (people.indexOf(personOf(file)) % 2 === (development ? 0 : 1)) yield readImage(dataPath(set, file));
  }
}

export function phoneFree(development: boolean): Record<string, AsyncGenerator<Picture>> {
  return {
    videos: videoFrames(development),
    London: portraits('london', development),
    "Pointing'04": portraits('pointing04', development),
  };
}
