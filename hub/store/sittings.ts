import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Database } from '../../protocol/database.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import { seatNameSchema } from '../../protocol/seat-messages.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Attempt, SeatingOptions, Sitting, SittingOptions } from '../api.ts';
import { drawPseudonym } from '../sittings/pseudonym.ts';

const sittingSchema = rulesSchema.omit({ detectorsOff: true }).extend({ title: z.string().trim().min(1).max(120) });

function checked<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input);
  if (error) throw new UserError(`Correct the value of ${error.issues[0].path.join('.')}. ${error.issues[0].message}.`);
  return data;
}

export function checkSeatName(seat: string): void {
  if (seatNameSchema.safeParse(seat).success) return;
  throw new UserError(`${JSON.stringify(seat)} cannot name a seat. Use up to 32 letters, digits, "-" and "_".`);
}

/** Sittings and their attempts. Only here are seats joined to pseudonyms. */
export class SittingStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  create(options: SittingOptions): Sitting {
    const sitting = { id: randomUUID(), ...checked(sittingSchema, options) };
    this.#database
      .prepare('INSERT INTO sittings VALUES (?, ?, ?, ?)')
      .run(sitting.id, sitting.title, sitting.hiding, Number(sitting.paperAllowed));
    return sitting;
  }

  get(id: string): Sitting {
    const row = this.#database
      .prepare<[string], Sitting>('SELECT id, title, hiding, paper_allowed AS paperAllowed FROM sittings WHERE id = ?')
      .get(id);
    if (!row) throw new UserError(`There is no sitting ${JSON.stringify(id)}. Create it first.`);
    return { ...row, paperAllowed: Boolean(row.paperAllowed) };
  }

  seat({ sitting, seat, detectorsOff }: SeatingOptions): Attempt {
    checkSeatName(seat);
    const rules = checked(rulesSchema, { ...this.get(sitting), detectorsOff });
    if (this.#attempts('seat = ? AND NOT finished', seat).length > 0) {
      throw new UserError(`Seat ${seat} is occupied. Finish that attempt first, or choose another seat.`);
    }
    const pseudonym = drawPseudonym(
      (name) => this.#attempts('sitting = ? AND pseudonym = ?', sitting, name).length > 0,
    );
    const id = randomUUID();
    this.#database
      .prepare('INSERT INTO attempts (id, sitting, seat, pseudonym, rules) VALUES (?, ?, ?, ?, ?)')
      .run(id, sitting, seat, pseudonym, JSON.stringify(rules));
    return { id, sitting, seat, pseudonym, rules };
  }

  finish(attempt: string): void {
    this.#database.prepare('UPDATE attempts SET finished = 1 WHERE id = ?').run(attempt);
  }

  attempt(id: string): Attempt | undefined {
    return this.#attempts('id = ?', id)[0];
  }

  attemptsIn(sitting: string): Attempt[] {
    return this.#attempts('sitting = ?', sitting);
  }

  attemptsUnderWay(): Attempt[] {
    return this.#attempts('NOT finished');
  }

  /** Every seat that has ever had an attempt. */
  seats(): string[] {
    return this.#database.prepare<[], string>('SELECT DISTINCT seat FROM attempts').pluck().all();
  }

  #attempts(condition: string, ...values: string[]): Attempt[] {
    return this.#database
      .prepare<string[], Omit<Attempt, 'rules'> & { rules: string }>(
        `SELECT id, sitting, seat, pseudonym, rules FROM attempts WHERE ${condition}`,
      )
      .all(...values)
      .map((row) => ({ ...row, rules: JSON.parse(row.rules) }));
  }
}
