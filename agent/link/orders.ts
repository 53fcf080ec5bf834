import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { pack, unpack } from '../../protocol/envelope.ts';
import {
  type Assignment,
  assignmentSchema,
  type SeatMessage,
  seatMessageSchemas,
} from '../../protocol/seat-messages.ts';
import { writeWhole } from '../../protocol/write-whole.ts';

/** Longer than any exam. An older assignment is yesterday's, whose end the seat was switched off for. */
const resumeLimitMs = 16 * 3_600_000;
/** A box may stand open for days, and must still know it after a power cut. */
const saveAgainMs = 3_600_000;

type Told = SeatMessage<'assignment'>;
export type OpenSeat = NonNullable<Told['vacancy']>;
const savedSchema = seatMessageSchemas.assignment.extend({ savedMs: z.number() });

/** It travels in its submission's header, so that one commit saves both. */
const amendmentSchema = z.object({
  kind: z.enum(['admit-offline', 'withdraw-consent']),
  amends: z.object({ assignment: assignmentSchema, savedMs: z.number() }),
});
export type Amendment = z.infer<typeof amendmentSchema>;

const isFresh = ({ savedMs }: { savedMs: number }): boolean => Date.now() - savedMs < resumeLimitMs;

/**
 * What a seat is to do: the hub's last word, and over it the seat's own amendments that the hub has yet to handle.
 * Both outlast a restart without the hub. They hold public keys and no name.
 */
export class Orders {
  readonly #file: string;
  /** By their submissions' delivery ids, oldest first. */
  readonly #amendments = new Map<string, Amendment>();
  #told: Told | undefined;
  #savedMs = 0;

  /** `waiting` are the amendments in the outbox. */
  constructor(file: string, waiting: readonly { id: string; payload: Buffer }[]) {
    this.#file = file;
    this.#told = load(file);
    for (const { id, payload } of waiting) {
      const amendment = unpack(amendmentSchema, payload)?.header;
      if (amendment && isFresh(amendment.amends)) this.amend(id, amendment);
    }
  }

  get hubKey(): string | undefined {
    return this.#told?.hubKey;
  }

  /** Undefined until the hub has said anything. */
  get current(): { assignment: Assignment | null; vacancy: OpenSeat | null } | undefined {
    if (!this.#told) return undefined;
    let { assignment } = this.#told;
    for (const { kind, amends } of this.#amendments.values()) {
      // A withdrawal does not bring back an attempt that the hub has ended.
      if (kind === 'admit-offline' || assignment?.attempt === amends.assignment.attempt) assignment = amends.assignment;
    }
    return { assignment, vacancy: assignment ? null : (this.#told.vacancy ?? null) };
  }

  /** Throws if it could not be saved, but holds all the same. */
  hear(told: Told): void {
    this.#told = told;
    this.#save();
  }

  /** Call it while the hub is there to say otherwise. Throws as `hear` does. */
  confirm(): void {
    if (this.#savedMs > 0 && Date.now() - this.#savedMs > saveAgainMs) this.#save();
  }

  amend(delivery: string, amendment: Amendment): void {
    this.#amendments.set(delivery, amendment);
  }

  /** The hub sends its new word ahead of the receipt, so from here on that stands. */
  settle(delivery: string): void {
    this.#amendments.delete(delivery);
  }

  #save(): void {
    this.#savedMs = Date.now();
    writeWhole(this.#file, pack({ ...this.#told, savedMs: this.#savedMs }));
  }
}

function load(file: string): Told | undefined {
  try {
    const saved = unpack(savedSchema, readFileSync(file))?.header;
    return saved && !isFresh(saved) ? { hubKey: saved.hubKey, assignment: null } : saved;
  } catch {
    return undefined;
  }
}
