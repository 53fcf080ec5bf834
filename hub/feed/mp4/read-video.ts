import { bodiesOf, bodyAt, boxesIn, malformed } from './boxes.ts';

/** One picture, in the order of decoding. Times are in the track's ticks. */
export interface Sample {
  bytes: Buffer;
  duration: number;
  /** From its decoding to its showing. */
  delay: number;
}

export interface Video {
  width: number;
  height: number;
  ticksPerSecond: number;
  /** The body of `avcC`, which holds the parameter sets. */
  configuration: Buffer;
  samples: Sample[];
}

type Take = (offset: number, size: number, duration: number, delay: number) => void;

/** Half an hour at ten a second. A few bytes of index could otherwise claim billions. */
const maxSamples = 18_000;
/** Hours, at any usual rate of ticks. The difference of two such still fits a signed word. */
const maxTicks = 2 ** 29;
/** Of an `avc1` box, before the boxes in it. */
const sampleEntryBytes = 78;

const word = (body: Buffer, index: number): number => body.readUInt32BE(4 * index);
/** In `tkhd` and `mdhd`, what follows two dates that are twice as long in version 1. */
const afterDates = (body: Buffer): number => word(body, body[0] === 1 ? 5 : 3);

/** Gives each sample's value in turn, from a table of runs. With no table it is 0. */
function runsIn(table: Buffer | undefined): () => number {
  let [run, left] = [-1, 0];
  return () => {
    if (!table) return 0;
    while (left === 0) left = word(table, 2 + 2 * ++run);
    left--;
    return table.readInt32BE(4 * (3 + 2 * run));
  };
}

function readTables(tables: Buffer, take: Take): void {
  const [sizes, chunking, chunks] = ['stsz', 'stsc', 'stco'].map((type) => bodyAt(tables, type));
  const [nextDuration, nextDelay] = [runsIn(bodyAt(tables, 'stts')), runsIn(bodiesOf(tables, 'ctts')[0])];
  for (let chunk = 1, run = 0, sample = 0; sample < word(sizes, 2); chunk++) {
    if (run + 1 < word(chunking, 1) && word(chunking, 5 + 3 * run) === chunk) run++;
    let offset = word(chunks, 1 + chunk);
    for (let left = word(chunking, 3 + 3 * run); left > 0; left--, sample++) {
      const size = word(sizes, 1) || word(sizes, 3 + sample);
      take(offset, size, nextDuration(), nextDelay());
      offset += size;
    }
  }
}

/** Reads in turn the words of a box that are there only where its flags say so. */
function optionalWords(body: Buffer): (flag: number) => number | undefined {
  let index = 2;
  return (flag) => (word(body, 0) & flag ? word(body, index++) : undefined);
}

/** `defaults` is the track's `trex`. Offsets count from the fragment's start, unless it names another place. */
function readFragment(fragment: Buffer, start: number, defaults: Buffer, take: Take): void {
  const header = optionalWords(bodyAt(fragment, 'tfhd'));
  const [_baseHigh, base = start, _description] = [header(0x1), header(0x1), header(0x2)];
  const [duration = word(defaults, 3), size = word(defaults, 4)] = [header(0x8), header(0x10)];
  let offset = base;
  for (const run of bodiesOf(fragment, 'trun')) {
    const field = optionalWords(run);
    const [shift, _firstFlags] = [field(0x1), field(0x4)];
    if (shift !== undefined) offset = base + (shift | 0);
    for (let left = word(run, 1); left > 0; left--) {
      const [ownDuration = duration, ownSize = size, _flags, delay = 0] = [0x100, 0x200, 0x400, 0x800].map(field);
      take(offset, ownSize, ownDuration, delay | 0);
      offset += ownSize;
    }
  }
}

/** The first video track, whole or in fragments. Throws a `RangeError` unless it is H.264, and all there. */
export function readVideo(mp4: Buffer): Video {
  const movie = bodyAt(mp4, 'moov');
  const isVideo = (track: Buffer): boolean => bodyAt(track, 'mdia', 'hdlr').toString('latin1', 8, 12) === 'vide';
  const track = bodiesOf(movie, 'trak').find(isVideo) ?? malformed();
  const tables = bodyAt(track, 'mdia', 'minf', 'stbl');
  const entry = bodyAt(bodyAt(tables, 'stsd').subarray(8), 'avc1');

  const samples: Sample[] = [];
  let bytesLeft = mp4.length;
  const take: Take = (offset, size, duration, delay) => {
    // Samples that overlap would make the copy larger than the clip.
    bytesLeft -= size;
    if (bytesLeft < 0 || offset < 0 || offset + size > mp4.length || samples.length === maxSamples) malformed();
    if (Math.max(duration, Math.abs(delay)) > maxTicks) malformed();
    samples.push({ bytes: mp4.subarray(offset, offset + size), duration, delay });
  };
  readTables(tables, take);
  const id = afterDates(bodyAt(track, 'tkhd'));
  const defaults = bodiesOf(movie, 'mvex')
    .flatMap((extensions) => bodiesOf(extensions, 'trex'))
    .find((body) => word(body, 1) === id);
  for (const { type, offset, body } of boxesIn(mp4)) {
    for (const fragment of type === 'moof' ? bodiesOf(body, 'traf') : [])
      if (word(bodyAt(fragment, 'tfhd'), 1) === id) readFragment(fragment, offset, defaults ?? malformed(), take);
  }
  return {
    width: entry.readUInt16BE(24),
    height: entry.readUInt16BE(26),
    ticksPerSecond: afterDates(bodyAt(track, 'mdia', 'mdhd')) || malformed(),
    configuration: bodyAt(entry.subarray(sampleEntryBytes), 'avcC'),
    samples,
  };
}
