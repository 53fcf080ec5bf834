import { z } from 'zod';

export const LINES_AT_MOST = 40;
export const LINE_LENGTH_AT_MOST = 300;

const text = z.string().max(LINE_LENGTH_AT_MOST);

/** One attempt at a card. It holds a name and a number, so it goes to the hub and nowhere else. */
export const cardReading = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('code'), codes: z.array(text).max(LINES_AT_MOST) }),
  z.object({
    kind: z.literal('text'),
    lines: z
      .array(
        z.object({
          text,
          /** The recogniser's own, for the least sure digit of the line, or for the whole line where it has none. */
          confidence: z.number().min(0).max(100),
          /** Of the print, in camera pixels. */
          height: z.number().min(0),
        }),
      )
      .max(LINES_AT_MOST),
  }),
]);

export type CardReading = z.infer<typeof cardReading>;
export type ReadLine = Extract<CardReading, { kind: 'text' }>['lines'][number];
