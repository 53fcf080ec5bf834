import { malformed } from './mp4/boxes.ts';
import { readVideo } from './mp4/read-video.ts';
import { writeVideo } from './mp4/write-video.ts';

/** The kinds of H.264 unit that a decoder needs. SEI, which may hold any text, is not among them. */
const unit = { slice: 1, keySlice: 5, sequenceParameters: 7, pictureParameters: 8 } as const;
const keptUnits: readonly number[] = Object.values(unit);
/** Before each unit in a sample. No encoder in use writes another length. */
const lengthBytes = 4;
/** An encoder may slice a picture, but not finer than its rows of blocks. */
const maxUnitsPerSample = 80;

const kindOf = (header: number): number => header & 0x1f;

/** Each with its length before it. */
function unitsIn(sample: Buffer): Buffer[] {
  const units: Buffer[] = [];
  for (let at = 0; at < sample.length; ) {
    const end = at + lengthBytes + sample.readUInt32BE(at);
    if (end === at + lengthBytes || end > sample.length || units.length === maxUnitsPerSample) malformed();
    units.push(sample.subarray(at, end));
    at = end;
  }
  return units;
}

/** `avcC` up to the end of its parameter sets. What may follow them repeats what they say. */
function cleanConfiguration(configuration: Buffer): Buffer {
  if (configuration[0] !== 1 || (configuration[4] & 3) !== lengthBytes - 1) malformed();
  let at = 5;
  for (const kind of [unit.sequenceParameters, unit.pictureParameters]) {
    const count = configuration.readUInt8(at++) & 0x1f || malformed();
    for (let set = 0; set < count; set++) {
      if (kindOf(configuration.readUInt8(at + 2)) !== kind) malformed();
      at += 2 + configuration.readUInt16BE(at);
    }
  }
  return at <= configuration.length ? configuration.subarray(0, at) : malformed();
}

/**
 * Copies a clip's pictures into a new file, leaving behind sound, subtitles, tags and dates. Null when it is not
 * H.264 in MP4. Starting ffmpeg for this would cost 0.1 s and 50 MB a clip, and a file for the clip to lie in.
 */
export function cleanMp4(mp4: Buffer): Buffer | null {
  try {
    const video = readVideo(mp4);
    const keyFrames: number[] = [];
    const samples = video.samples.map((sample, index) => {
      const units = unitsIn(sample.bytes).filter((each) => keptUnits.includes(kindOf(each[lengthBytes])));
      const has = (kind: number): boolean => units.some((each) => kindOf(each[lengthBytes]) === kind);
      if (has(unit.keySlice)) keyFrames.push(index + 1);
      else if (!has(unit.slice)) malformed();
      return { ...sample, bytes: Buffer.concat(units) };
    });
    if (keyFrames[0] !== 1) return null;
    return writeVideo({ ...video, samples, configuration: cleanConfiguration(video.configuration) }, keyFrames);
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
