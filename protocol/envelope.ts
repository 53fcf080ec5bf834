import type { z } from 'zod';

const newline = 0x0a;
/** Several times the largest flag. Nothing longer is handed to the JSON parser. */
export const maxHeaderBytes = 8 * 1024;

/** A message is one line of JSON, then any bytes: pictures travel without being re-encoded as text. */
export function pack(header: unknown, body: Uint8Array = new Uint8Array()): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), body]);
}

/** Null when the payload is not a message with such a header. */
export function unpack<Header>(schema: z.ZodType<Header>, payload: Buffer): { header: Header; body: Buffer } | null {
  const headerEnd = payload.subarray(0, maxHeaderBytes).indexOf(newline);
  if (headerEnd < 0) return null;
  try {
    const header = schema.parse(JSON.parse(payload.toString('utf8', 0, headerEnd)));
    return { header, body: payload.subarray(headerEnd + 1) };
  } catch {
    return null;
  }
}
