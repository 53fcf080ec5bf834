import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import Sqlite from 'better-sqlite3';
import sharp from 'sharp';
import { scratchFolder } from '../support/scratch.ts';
import { countMarks, holdsRawMark } from './planted-marks.ts';

// The searches use nothing of the product, so that they cannot share a blind spot with it.

export interface Exhibit {
  where: string;
  bytes: Buffer;
}

const HIDDEN_SIZES = ['320x240', '160x120'];
const JPEG_START = /\xff\xd8\xff[\xc0-\xfe]/g;
const OTHER_PICTURES = /\x89PNG\r\n|RIFF....(WEBP|AVI )|E\xdf\xa3.{0,40}(matroska|webm)|GIF8[79]a/s;
const JPEG_PICTURE_SEGMENTS = [0xc0, 0xc1, 0xc2, 0xc4, 0xda, 0xdb, 0xdd];
/** The boxes of a bare video, each with the bytes that precede any boxes inside it. */
const MP4_PARENTS = {
  moov: 0,
  trak: 0,
  edts: 0,
  mdia: 0,
  minf: 0,
  dinf: 0,
  stbl: 0,
  stsd: 8,
  avc1: 78,
  udta: 0,
  meta: 4,
  ilst: 0,
};
const MP4_LEAVES =
  'ftyp free mdat mvhd tkhd elst mdhd hdlr vmhd dref avcC colr pasp btrt stts stss ctts stsc stsz stco'.split(' ');
/** Slices, and the two kinds of parameter set. */
const H264_PICTURE_UNITS = [1, 5, 7, 8];

/** The bytes, and whatever they hold as base64, hex or a list of numbers. */
function* readings(bytes: Buffer) {
  yield bytes;
  const text = bytes.toString('latin1');
  for (const [run] of text.matchAll(/[\w+/-]{12,}/g)) {
    for (const skip of [0, 1, 2, 3]) yield Buffer.from(run.slice(skip), 'base64');
  }
  for (const [run] of text.matchAll(/([0-9a-f]{2} ?){10,}/gi)) yield Buffer.from(run.replaceAll(' ', ''), 'hex');
  for (const [run] of text.matchAll(/(\d{1,3},\s*){10,}\d+/g)) yield Buffer.from(run.split(',').map(Number));
}

/** Without its zero bytes, UTF-16 reads as ASCII. */
export function findWords(exhibits: Exhibit[], words: string[]) {
  return exhibits.flatMap(({ where, bytes }) => {
    const text = Buffer.concat([...readings(bytes)])
      .toString('latin1')
      .replaceAll('\0', '')
      .toLowerCase();
    const holds = (word: string) => `${where}\n${text}`.toLowerCase().includes(word.toLowerCase());
    return words.filter(holds).map((word) => `${where}: ${word}`);
  });
}

/** By its first numbers: as bytes or as decimals. */
export function findEmbedding(exhibits: Exhibit[], embedding: Buffer) {
  const numbers = [0, 4, 8].map((at) => embedding.readFloatLE(at).toFixed(9).slice(0, -5).replace('.', '\\.'));
  const written = new RegExp(numbers.join('\\d*,\\s*'));
  const holds = (reading: Buffer) =>
    reading.includes(embedding.subarray(0, 16)) || written.test(reading.toString('latin1'));
  return exhibits.filter(({ bytes }) => [...readings(bytes)].some(holds)).map(({ where }) => where);
}

/** As far as the bytes go. `size` is there once a frame header has been read. */
function readJpeg(jpeg: Buffer) {
  const segments: number[] = [];
  let size: string | undefined;
  let at = 2;
  while (at + 9 <= jpeg.length && jpeg[at] === 0xff && jpeg[at + 1] !== 0xd9) {
    const type = jpeg[at + 1];
    segments.push(type);
    if (type >= 0xc0 && type <= 0xc2) size = `${jpeg.readUInt16BE(at + 7)}x${jpeg.readUInt16BE(at + 5)}`;
    at += 2 + jpeg.readUInt16BE(at + 2);
    if (type === 0xda)
      while (at < jpeg.length && !(jpeg[at] === 0xff && jpeg[at + 1] && jpeg[at + 1] >> 3 !== 0x1a)) at++;
  }
  return { segments, size, trailing: jpeg.length - at - 2 };
}

function* boxesOf(bytes: Buffer): Generator<{ type: string; body: Buffer }> {
  for (let at = 0; at < bytes.length; at += Math.max(8, bytes.readUInt32BE(at))) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    const body = bytes.subarray(at + 8, at + bytes.readUInt32BE(at));
    yield { type, body };
    if (type in MP4_PARENTS) yield* boxesOf(body.subarray(MP4_PARENTS[type as keyof typeof MP4_PARENTS]));
  }
}

/** Every frame of the video, end to end, as RGB. */
export function decodeVideo(video: Buffer) {
  const file = join(scratchFolder(), 'video');
  writeFileSync(file, video);
  const output = ['-fps_mode', 'passthrough', '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-'];
  return spawnSync('ffmpeg', ['-v', 'quiet', '-i', file, ...output], { maxBuffer: 2 ** 30 }).stdout;
}

const decodeJpeg = (jpeg: Buffer, failOn: 'none' | 'warning') =>
  sharp(jpeg, { failOn }).toColourspace('srgb').raw().toBuffer();

/** What a live frame holds besides an avatar. It throws on one that cannot be decoded. */
export async function findInFrame({ where, bytes }: Exhibit) {
  const { segments, trailing } = readJpeg(bytes);
  const found = segments
    .filter((type) => !JPEG_PICTURE_SEGMENTS.includes(type))
    .map((type) => `segment ${type.toString(16)}`);
  if (trailing !== 0) found.push('trailing bytes');
  if (countMarks(await decodeJpeg(bytes, 'warning')) > 0) found.push('marked pixels');
  return found.map((what) => `${where}: ${what}`);
}

/** The same for a clip. */
export function findInClip({ where, bytes }: Exhibit) {
  const found = new Set<string>();
  const boxes = [...boxesOf(bytes)];
  if (boxes.filter(({ type }) => type === 'trak').length !== 1) found.add('another track');
  for (const { type, body } of boxes) {
    if (!(type in MP4_PARENTS || MP4_LEAVES.includes(type)) || (type === 'free' && body.length > 0))
      found.add(`box ${type}`);
    if (/^(mv|tk|md)hd$/.test(type) && body.subarray(4, 12).some(Boolean)) found.add('a date');
    for (let at = 0; type === 'mdat' && at < body.length; at += 4 + body.readUInt32BE(at)) {
      if (!H264_PICTURE_UNITS.includes(body[at + 4] & 31)) found.add(`H.264 unit ${body[at + 4] & 31}`);
    }
  }
  const pixels = decodeVideo(bytes);
  if (pixels.length === 0) throw new Error(`${where} cannot be decoded`);
  if (countMarks(pixels) > 0) found.add('marked pixels');
  return [...found].map((what) => `${where}: ${what}`);
}

/**
 * Looks for a plain frame at any offset. SQLite scatters a deleted row over its pages, so there a header of the
 * wrong size is proof enough.
 */
async function holdsPlainFrame(bytes: Buffer) {
  const text = bytes.toString('latin1');
  if (holdsRawMark(bytes) || OTHER_PICTURES.test(text)) return true;
  for (const { index } of text.matchAll(JPEG_START)) {
    const { size, segments } = readJpeg(bytes.subarray(index));
    if (!size || !segments.includes(0xdb)) continue;
    if (!HIDDEN_SIZES.includes(size)) return true;
    if (countMarks(await decodeJpeg(bytes.subarray(index), 'none').catch(() => Buffer.alloc(0))) > 0) return true;
  }
  for (const { index } of text.matchAll(/avc1\0{7}.{21}/gs)) {
    if (!HIDDEN_SIZES.includes(`${bytes.readUInt16BE(index + 28)}x${bytes.readUInt16BE(index + 30)}`)) return true;
  }
  return false;
}

/** A video is decoded only where it lies whole: pieces of an avatar clip can decode to any colour. */
function holdsMarkedVideo(bytes: Buffer) {
  const start = bytes.subarray(0, 1024).indexOf('ftypiso') - 4;
  return start >= 0 && countMarks(decodeVideo(bytes.subarray(start))) > 0;
}

/** The places that hold a plain frame, each named once. */
export async function findPlainFrames(exhibits: Exhibit[]) {
  const places = new Set<string>();
  for (const { where, bytes } of exhibits) {
    for (const reading of readings(bytes)) {
      if (reading.length < 100 || places.has(where)) continue;
      if ((await holdsPlainFrame(reading)) || holdsMarkedVideo(reading)) places.add(where);
    }
  }
  return [...places].sort();
}

/** Reads a copy, since opening a database would fold its write-ahead log away. */
function cellsOf(file: string) {
  const copy = join(scratchFolder(), 'copy.sqlite');
  for (const suffix of ['', '-wal']) if (existsSync(file + suffix)) copyFileSync(file + suffix, copy + suffix);
  const database = new Sqlite(copy);
  const tables = database.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const cells = tables.flatMap((table) =>
    (database.prepare(`SELECT * FROM "${table}"`).raw().all().flat() as (Buffer | string | number | null)[])
      .filter((cell) => typeof cell === 'string' || Buffer.isBuffer(cell))
      .map((cell) => ({ table, bytes: Buffer.from(cell) })),
  );
  database.close();
  return cells;
}

/** Every file below a folder as it lies on the disk, and every value in its databases. Nothing may be writing there. */
export function exhibitsIn(folder: string): Exhibit[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap(({ parentPath, name }) => {
      const file = join(parentPath, name);
      const [where, bytes] = [relative(folder, file), readFileSync(file)];
      const cells = bytes.toString('latin1', 0, 15) === 'SQLite format 3' ? cellsOf(file) : [];
      return [{ where, bytes }, ...cells.map(({ table, bytes }) => ({ where: `${where} (${table})`, bytes }))];
    });
}
