import { randomUUID } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import { seatNameSchema } from '../../protocol/seat-messages.ts';
import { type Attempt, type Sitting, type SittingOptions, sittingSchema } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import { drawPseudonym } from '../sittings/pseudonym.ts';
import { checked } from './checked.ts';

export function checkSeatName(seat: string): void {
  if (seatNameSchema.safeParse(seat).success) return;
  throw new UserError(`${JSON.stringify(seat)} cannot name a seat. Use up to 32 letters, digits, "-" and "_".`);
}

/** Sittings and their attempts. Only here are seats and candidates joined to pseudonyms. */
export class SittingStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  create(options: SittingOptions): Sitting {
    const sitting = { id: randomUUID(), ...checked(sittingSchema, options) };
    this.#database
      .prepare('INSERT INTO sittings VALUES (?, ?, ?, ?, ?)')
      .run(sitting.id, sitting.title, sitting.hiding, Number(sitting.paperAllowed), Number(sitting.clipsOnly));
    return sitting;
  }

  get(id: string): Sitting {
    const [sitting] = this.#sittings('WHERE id = ?', id);
    if (!sitting) throw new UserError(`There is no sitting ${JSON.stringify(id)}. Create it first.`);
    return sitting;
  }

  /** Newest first. */
  all(): Sitting[] {
    return this.#sittings('ORDER BY rowid DESC');
  }

  seat(seating: Pick<Attempt, 'sitting' | 'seat' | 'candidate'>, detectorsOff?: readonly string[]): Attempt {
    const { seat, candidate } = seating;
    checkSeatName(seat);
    if (this.#attempts('seat = ? AND finished_ms IS NULL', seat).length > 0) {
      throw new UserError(`Seat ${seat} is occupied. Finish that attempt first, or choose another seat.`);
    }
    const [elsewhere] = this.#attempts('candidate = ? AND finished_ms IS NULL', candidate);
    if (elsewhere) throw new UserError(`That candidate is at seat ${elsewhere.seat}. Finish that attempt first.`);
    return this.start({ ...seating, id: randomUUID(), startedMs: Date.now() }, detectorsOff);
  }

  /** At an empty seat. The candidate may be at another too, as when a seat admitted them without the hub. */
  start(
    begun: Pick<Attempt, 'id' | 'sitting' | 'seat' | 'candidate' | 'startedMs'>,
    detectorsOff?: readonly string[],
  ): Attempt {
    const { id, sitting, seat, candidate, startedMs } = begun;
    const rules = checked(rulesSchema, { ...this.get(sitting), detectorsOff });
    const pseudonym = drawPseudonym(
      (name) => this.#attempts('sitting = ? AND pseudonym = ?', sitting, name).length > 0,
    );
    this.#database
      .prepare('INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, NULL)')
      .run(id, sitting, candidate, seat, pseudonym, JSON.stringify(rules), startedMs);
    return { id, sitting, candidate, seat, pseudonym, rules, startedMs, finishedMs: null };
  }

  setRules(attempt: string, rules: Attempt['rules']): void {
    this.#database.prepare('UPDATE attempts SET rules = ? WHERE id = ?').run(JSON.stringify(rules), attempt);
  }

  finish(attempt: string): void {
    this.#database.prepare('UPDATE attempts SET finished_ms = ? WHERE id = ?').run(Date.now(), attempt);
  }

  attempt(id: string): Attempt | undefined {
    return this.#attempts('id = ?', id)[0];
  }

  attemptsIn(sitting: string): Attempt[] {
    return this.#attempts('sitting = ?', sitting);
  }

  attemptsOf(candidate: string): Attempt[] {
    return this.#attempts('candidate = ?', candidate);
  }

  attemptsUnderWay(): Attempt[] {
    return this.#attempts('finished_ms IS NULL');
  }

  #sittings(clause: string, ...values: string[]): Sitting[] {
    return this.#database
      .prepare<string[], Sitting>(
        `SELECT id, title, hiding, paper_allowed AS paperAllowed, clips_only AS clipsOnly FROM sittings ${clause}`,
      )
      .all(...values)
      .map((row) => ({ ...row, paperAllowed: Boolean(row.paperAllowed), clipsOnly: Boolean(row.clipsOnly) }));
  }

  #attempts(condition: string, ...values: string[]): Attempt[] {
    return this.#database
      .prepare<string[], Omit<Attempt, 'rules'> & { rules: string }>(
        `SELECT id, sitting, candidate, seat, pseudonym, rules, started_ms AS startedMs, finished_ms AS finishedMs
         FROM attempts WHERE ${condition}`,
      )
      .all(...values)
      .map((row) => ({ ...row, rules: JSON.parse(row.rules) }));
  }
}
