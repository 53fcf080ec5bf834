import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { pack, unpack } from '../../protocol/envelope.ts';
import { type SeatMessage, seatMessageSchemas } from '../../protocol/seat-messages.ts';
import { writeWhole } from '../../protocol/write-whole.ts';

/** Longer than any exam. An older assignment is yesterday's, whose end the seat was switched off for. */
const resumeLimitMs = 16 * 3_600_000;
const savedSchema = seatMessageSchemas.assignment.extend({ savedMs: z.number() });

/** The hub's last word, for a seat that starts without it. It holds public keys and no name. */
export function loadAssignment(file: string): SeatMessage<'assignment'> | undefined {
  let saved: z.infer<typeof savedSchema> | undefined;
  try {
    saved = unpack(savedSchema, readFileSync(file))?.header;
  } catch {
    return undefined;
  }
  const isFresh = saved && Date.now() - saved.savedMs < resumeLimitMs;
  return saved && { hubKey: saved.hubKey, assignment: isFresh ? saved.assignment : null };
}

export function saveAssignment(file: string, message: SeatMessage<'assignment'>): void {
  writeWhole(file, pack({ ...message, savedMs: Date.now() }));
}
