/** An MP4 is a tree of boxes, each a length, four letters and a body (ISO/IEC 14496-12). */
export interface Box {
  type: string;
  /** Of its header, in the bytes that hold it. */
  offset: number;
  body: Buffer;
}

/** More than the fragments of the longest clip. */
const maxBoxes = 10_000;

/** Like a read past the end of a buffer, which means the same. */
export function malformed(): never {
  throw new RangeError('Not H.264 in MP4');
}

export function boxesIn(bytes: Buffer): Box[] {
  const boxes: Box[] = [];
  for (let offset = 0; offset < bytes.length; ) {
    const stated = bytes.readUInt32BE(offset);
    const header = stated === 1 ? 16 : 8;
    const size = stated === 1 ? Number(bytes.readBigUInt64BE(offset + 8)) : stated || bytes.length - offset;
    if (size < header || offset + size > bytes.length || boxes.length === maxBoxes) malformed();
    const type = bytes.toString('latin1', offset + 4, offset + 8);
    boxes.push({ type, offset, body: bytes.subarray(offset + header, offset + size) });
    offset += size;
  }
  return boxes;
}

export function bodiesOf(bytes: Buffer, type: string): Buffer[] {
  return boxesIn(bytes).flatMap((box) => (box.type === type ? [box.body] : []));
}

/** The first box down that path. */
export function bodyAt(bytes: Buffer, ...path: string[]): Buffer {
  return path.reduce((parent, type) => bodiesOf(parent, type)[0] ?? malformed(), bytes);
}

/** 32 bits each. */
export function words(numbers: readonly number[]): Buffer {
  const bytes = Buffer.alloc(4 * numbers.length);
  for (const [index, value] of numbers.entries()) bytes.writeUInt32BE(value, 4 * index);
  return bytes;
}

/** A list of numbers stands for their `words`. */
export function box(type: string, ...parts: (Buffer | string | readonly number[])[]): Buffer {
  const body = parts.map((part) =>
    typeof part === 'string' ? Buffer.from(part) : Buffer.isBuffer(part) ? part : words(part),
  );
  const size = body.reduce((sum, { length }) => sum + length, 8);
  return Buffer.concat([words([size]), Buffer.from(type), ...body]);
}
