import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { looks } from '../../rehearsal/looks.ts';
import { restingPose } from '../../rehearsal/pose.ts';
import { Studio } from '../../rehearsal/studio.ts';
import type { Picture } from '../../vision/frame.ts';

/** Long and odd enough that no ciphertext, font or random id holds one by chance. */
export const PLANTED = {
  forename: 'Zephyrantha',
  surname: 'Quillfeather',
  studentId: '73920518846',
  seat: 'RowQ-Desk417',
  hubHost: 'hub-xylograph.centre.test',
  machine: 'box-marzipan',
  officer: 'obadiah.thistlewick',
};
export const candidate = { name: `${PLANTED.forename} ${PLANTED.surname}`, studentId: PLANTED.studentId };

/** No avatar has a colour near this, and it outlasts JPEG, H.264 and scaling. */
const MAGENTA = [255, 0, 255];
const isMarked = (red: number, green: number, blue: number) => red > 190 && green < 70 && blue > 190;
/** In camera pixels. The face is still found, and any piece of the picture two pitches wide has a mark. */
const MARK = { size: 12, pitch: 48 };

export function countMarks(pixels: Uint8Array, channels = 3) {
  let count = 0;
  for (let at = 0; at < pixels.length; at += channels)
    if (isMarked(pixels[at], pixels[at + 1], pixels[at + 2])) count++;
  return count;
}

/** Whether these bytes, of unknown layout, hold a row of a mark as uncompressed RGB or RGBA. */
export function holdsRawMark(bytes: Uint8Array) {
  const isMarkedAt = (at: number) => isMarked(bytes[at], bytes[at + 1], bytes[at + 2]);
  const row = [...Array(MARK.size - 2).keys()];
  for (let at = 0; at < bytes.length; at++) {
    if (isMarkedAt(at) && [3, 4].some((step) => row.every((pixel) => isMarkedAt(at + step * pixel)))) return true;
  }
  return false;
}

function marked(picture: Picture) {
  const { width, height } = picture;
  const rgb = Buffer.from(picture.rgb);
  const starts = (side: number) => Array.from({ length: Math.floor(side / MARK.pitch) }, (_, at) => at * MARK.pitch);
  for (const top of starts(height)) {
    for (const left of starts(width)) {
      for (let y = top; y < top + MARK.size; y++) {
        rgb.fill(Buffer.from(MAGENTA), 3 * (y * width + left), 3 * (y * width + left + MARK.size));
      }
    }
  }
  return { width, height, rgb };
}

export const markedPicture = () => marked(new Studio(looks[0]).draw(restingPose, 1));

export function markedJpeg() {
  const { rgb, ...size } = markedPicture();
  return sharp(rgb, { raw: { ...size, channels: 3 } }).jpeg();
}

/** A drawn candidate who sits for 8 s and is gone for 8 s. The file's name and tags are planted too. */
export function markedVideo(folder: string) {
  const studio = new Studio(looks[0]);
  const frames = [true, false].flatMap((present) => {
    const takes = [1, 2, 3, 4].map((seed) => marked(studio.draw({ ...restingPose, present }, seed)));
    return Array.from({ length: 40 }, (_, at) => takes[at % takes.length]);
  });
  const [{ width, height }] = frames;
  const path = join(folder, PLANTED.machine, `${PLANTED.studentId}.mkv`);
  mkdirSync(join(path, '..'), { recursive: true });
  const input = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-r', '5', '-i', '-'];
  const output = ['-c:v', 'mjpeg', '-q:v', '2', '-metadata', `title=${candidate.name}`, path];
  const { status, stderr } = spawnSync('ffmpeg', ['-v', 'error', ...input, ...output], {
    input: Buffer.concat(frames.map(({ rgb }) => rgb)),
  });
  if (status !== 0) throw new Error(String(stderr));
  return path;
}
