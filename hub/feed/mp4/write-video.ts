import { box } from './boxes.ts';
import type { Video } from './read-video.ts';

/** 1 in 16.16 fixed point. */
const one = 0x10000;
const upright = [one, 0, 0, 0, one, 0, 0, 0, 0x40000000];
/** A box's version and flags, and then the two dates that no clip is to carry. */
const undated = (flags = 0): number[] => [flags, 0, 0];
const [enabledInMovie, inThisFile, noLanguage] = [3, 1, 0x55c4];
const zeros = (count: number): number[] => Array(count).fill(0);
const table = (type: string, rows: number[][]): Buffer => box(type, [0, rows.length], rows.flat());

function sampleEntry({ width, height, configuration }: Video): Buffer {
  const [dotsAnInch, oneFrameASample, colourDepth] = [72 * one, Buffer.of(0, 1), 0x0018ffff];
  const picture = [0, 1, ...zeros(4), width * one + height, dotsAnInch, dotsAnInch, 0];
  const noEncoderName = zeros(8);
  return box('avc1', picture, oneFrameASample, noEncoderName, [colourDepth], box('avcC', configuration));
}

/** A file with this one track and nothing else, its index first. `keyFrames` count from 1. */
export function writeVideo(video: Video, keyFrames: readonly number[]): Buffer {
  const { width, height, ticksPerSecond, samples } = video;
  const leastDelay = samples.reduce((least, { delay }) => Math.min(least, delay), 0);
  const lead = samples[0].delay - leastDelay;
  const duration = samples.reduce((sum, sample) => sum + sample.duration, 0);
  const timing = [ticksPerSecond, duration];
  const brand = box('ftyp', 'isom', [0], 'isomavc1mp41');
  const movieWith = (dataOffset: number): Buffer => {
    const tables = [
      box('stsd', [0, 1], sampleEntry(video)),
      table(
        'stts',
        samples.map((sample) => [1, sample.duration]),
      ),
      table(
        'ctts',
        samples.map((sample) => [1, sample.delay - leastDelay]),
      ),
      table(
        'stss',
        keyFrames.map((number) => [number]),
      ),
      table('stsc', [[1, samples.length, 1]]),
      box(
        'stsz',
        [0, 0, samples.length],
        samples.map(({ bytes }) => bytes.length),
      ),
      table('stco', [[dataOffset]]),
    ];
    const source = box('dinf', box('dref', [0, 1], box('url ', [inThisFile])));
    const media = [
      box('mdhd', undated(), timing, [noLanguage * one]),
      box('hdlr', [0, 0], 'vide', zeros(3), '\0'),
      box('minf', box('vmhd', [1, 0, 0]), source, box('stbl', ...tables)),
    ];
    const track = [
      box('tkhd', undated(enabledInMovie), [1, 0, duration], zeros(4), upright, [width * one, height * one]),
      // The first picture shows at 0, however long the decoder holds it back.
      box('edts', table('elst', [[duration, lead, one]])),
      box('mdia', ...media),
    ];
    const header = box('mvhd', undated(), timing, [one, 0x01000000, 0, 0], upright, zeros(6), [2]);
    return box('moov', header, box('trak', ...track));
  };
  const movie = movieWith(brand.length + movieWith(0).length + box('mdat').length);
  return Buffer.concat([brand, movie, box('mdat', Buffer.concat(samples.map(({ bytes }) => bytes)))]);
}
