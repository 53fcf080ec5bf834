import { liveFrameSize, maxFrameBytes, smallFrameSize } from '../../protocol/seat-messages.ts';

const marker = { startOfImage: 0xffd8, endOfImage: 0xffd9, startOfScan: 0xffda } as const;
/** Baseline, extended and progressive. */
const frameHeaders = [0xffc0, 0xffc1, 0xffc2];
/** With Huffman tables, quantisation tables and the restart interval, that is all that a decoder needs. */
const keptMarkers = new Set([...frameHeaders, marker.startOfScan, 0xffc4, 0xffdb, 0xffdd]);

export interface LiveFrame {
  jpeg: Buffer;
  small: boolean;
}

/** Within a scan, 0xff is followed only by a stuffed zero or a restart marker. */
function endOfScan(jpeg: Buffer, from: number): number {
  for (let at = jpeg.indexOf(0xff, from); at >= 0; at = jpeg.indexOf(0xff, at + 1)) {
    if (jpeg[at + 1] !== 0 && (jpeg[at + 1] & 0xf8) !== 0xd0) return at;
  }
  return jpeg.length;
}

/**
 * Rebuilds a live frame from its picture segments alone: no Exif, thumbnail, comment or trailing bytes.
 * Null when it is not a whole JPEG of one of the two sizes.
 */
export function cleanJpeg(jpeg: Buffer): LiveFrame | null {
  if (jpeg.length < 4 || jpeg.length > maxFrameBytes || jpeg.readUInt16BE(0) !== marker.startOfImage) return null;
  const kept = [jpeg.subarray(0, 2)];
  let size: object | undefined;
  for (let at = 2; at + 2 <= jpeg.length; ) {
    const type = jpeg.readUInt16BE(at);
    if (type === marker.endOfImage)
      return size
        ? { jpeg: Buffer.concat([...kept, jpeg.subarray(at, at + 2)]), small: size === smallFrameSize }
        : null;
    if (jpeg[at] !== 0xff || at + 4 > jpeg.length) return null;
    const headerEnd = at + 2 + jpeg.readUInt16BE(at + 2);
    const segment = jpeg.subarray(at, type === marker.startOfScan ? endOfScan(jpeg, headerEnd) : headerEnd);
    if (frameHeaders.includes(type)) {
      if (size || segment.length < 9) return null;
      size = [liveFrameSize, smallFrameSize].find(
        ({ width, height }) => segment.readUInt16BE(5) === height && segment.readUInt16BE(7) === width,
      );
      if (!size) return null;
    }
    if (keptMarkers.has(type)) kept.push(segment);
    at += segment.length;
  }
  return null;
}
