import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { pack, unpack } from '../../protocol/envelope.ts';
import { type Assignment, type SeatMessage, seatMessageSchemas } from '../../protocol/seat-messages.ts';
import { writeWhole } from '../../protocol/write-whole.ts';
import { type Amendment, amended, amendmentSchema, storable } from './amendments.ts';

/** Longer than any exam. An older assignment is yesterday's, whose end the seat was switched off for. */
export const resumeLimitMs = 16 * 3_600_000;
/** A box may stand open for days, and must still know it after a power cut. */
const saveAgainMs = 3_600_000;

type Told = SeatMessage<'assignment'>;
export type OpenSeat = NonNullable<Told['vacancy']>;
const savedSchema = seatMessageSchemas.assignment.extend({ savedMs: z.number() });

const steadySeconds = (): number => performance.now() / 1000;
const isFresh = ({ savedMs }: { savedMs: number }): boolean => Date.now() - savedMs < resumeLimitMs;

/**
 * What a seat is to do: the hub's last word, and over it the seat's own amendments that the hub has yet to handle.
 * Both outlast a restart without the hub. What is saved holds public keys, and no name or password.
 */
export class Orders {
  readonly #file: string;
  /** By their submissions' delivery ids, oldest first. */
  readonly #amendments = new Map<string, Amendment>();
  #told: Told | undefined;
  #savedMs = 0;
  /** The hub's clock, less this process's steady one. */
  #hubOffset = Date.now() / 1000 - steadySeconds();

  /** `waiting` are the amendments in the outbox. */
  constructor(file: string, waiting: readonly { id: string; payload: Buffer }[]) {
    this.#file = file;
    const saved = load(file);
    this.#told = saved;
    // The seat's own clock may be wrong, but it tells how long the seat was off.
    if (saved?.sentAt !== undefined) this.#hubOffset += saved.sentAt - saved.savedMs / 1000;
    for (const { id, payload } of waiting) {
      const amendment = unpack(amendmentSchema, payload)?.header;
      if (amendment && isFresh(amendment.amends)) this.amend(id, amendment);
    }
  }

  get hubKey(): string | undefined {
    return this.#told?.hubKey;
  }

  get hubTime(): number {
    return steadySeconds() + this.#hubOffset;
  }

  /** False while all that the seat knows is what it saved. */
  get hasHeardHub(): boolean {
    return this.#savedMs > 0;
  }

  /** Undefined until the hub has said anything. */
  get current(): { assignment: Assignment | null; vacancy: OpenSeat | null } | undefined {
    if (!this.#told) return undefined;
    const assignment = [...this.#amendments.values()].reduce(amended, this.#told.assignment);
    return { assignment, vacancy: assignment ? null : (this.#told.vacancy ?? null) };
  }

  /** Throws if it could not be saved, but holds all the same. */
  hear(told: Told): void {
    this.#told = told;
    if (told.sentAt !== undefined) this.#hubOffset = told.sentAt - steadySeconds();
    this.#save();
  }

  /** Call it while the hub is there to say otherwise. Throws as `hear` does. */
  confirm(): void {
    if (this.hasHeardHub && Date.now() - this.#savedMs > saveAgainMs) this.#save();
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
    const assignment = this.#told?.assignment && storable(this.#told.assignment);
    writeWhole(this.#file, pack({ ...this.#told, assignment, sentAt: this.hubTime, savedMs: this.#savedMs }));
  }
}

function load(file: string): z.infer<typeof savedSchema> | undefined {
  try {
    const saved = unpack(savedSchema, readFileSync(file))?.header;
    return saved && !isFresh(saved) ? { hubKey: saved.hubKey, savedMs: saved.savedMs, assignment: null } : saved;
  } catch {
    return undefined;
  }
}
