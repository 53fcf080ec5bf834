import { z } from 'zod';
import { cardReading } from './card-reading.ts';

const cropsAtMost = 5;
/** As many as the hub's matcher weighs. The seat sends the latest each time, so the hub need keep none. */
export const readingsAtMost = 16;
const typedLengthAtMost = 64;
/** In base64. Several times a crop or a card. */
const pictureLengthAtMost = 400_000;

const jpeg = z.codec(
  z.base64().max(pictureLengthAtMost),
  z.custom<Uint8Array>((value) => value instanceof Uint8Array),
  { decode: (text) => Buffer.from(text, 'base64'), encode: (bytes) => Buffer.from(bytes).toString('base64') },
);
/** Best first. */
const crops = z.array(jpeg).max(cropsAtMost);
/** The whole card, seen square on. The hub finds the portrait in it. */
const card = jpeg.nullable();
const typed = z.string().max(typedLengthAtMost);

/** Who the candidate says they are. A USB scanner types, so `typed` may be the whole text of a card's code. */
const claim = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('card'), readings: z.array(cardReading).max(readingsAtMost) }),
  z.object({ kind: z.literal('typed'), id: typed }),
]);
export type Claim = z.infer<typeof claim>;

/** The body of each request in checkin.ts that has one. Codes are as they were typed: see `normalCode`. */
export const bodies = {
  identify: claim,
  'redeem-code': z.object({ code: typed }),
  'show-face': z.object({ crops, card }),
  'call-invigilator': z.object({ crops }),
  /** `code` lets the hub see for itself that an invigilator was there. `crops` is empty for one who sits in person. */
  'admit-offline': z.object({ code: typed, claim, crops, card }),
  recheck: z.object({ crops }),
};
type Kind = keyof typeof bodies;
export type Body<Of extends Kind> = z.output<(typeof bodies)[Of]>;

export function writeBody<Of extends Kind>(kind: Of, body: Body<Of>): Buffer {
  return Buffer.from(JSON.stringify(z.encode(bodies[kind], body)));
}

/** Null when the bytes are no such body. */
export function readBody<Of extends Kind>(kind: Of, bytes: Buffer): Body<Of> | null {
  try {
    return bodies[kind].parse(JSON.parse(bytes.toString())) as Body<Of>;
  } catch {
    return null;
  }
}
