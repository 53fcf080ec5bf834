import { randomUUID } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import { seatNameSchema } from '../../protocol/seat-messages.ts';
import {
  type Attempt,
  type Sitting,
  type SittingOptions,
  type StoredFlag,
  sittingOptionsSchema,
} from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import { drawPseudonym } from '../sittings/pseudonym.ts';
import { decrypt, encrypt } from '../vault/cipher.ts';
import { checked } from './checked.ts';

/** A seat's clock is left uncorrected while it is this near the hub's. */
const clockSlackMs = 2000;

export function checkSeatName(seat: string): void {
  if (seatNameSchema.safeParse(seat).success) return;
  throw new UserError(
    `${JSON.stringify(seat)} cannot name a seat. Use up to 32 letters, digits, hyphens and underscores.`,
  );
}

/** Sittings and their attempts. Only here are seats and candidates joined to pseudonyms. */
export class SittingStore {
  readonly #database: Database;
  readonly #vaultKey: Buffer;

  constructor(database: Database, vaultKey: Buffer) {
    this.#database = database;
    this.#vaultKey = vaultKey;
  }

  create(options: SittingOptions): Sitting {
    return this.#save(randomUUID(), options);
  }

  update(id: string, options: SittingOptions): Sitting {
    return this.#save(this.get(id).id, options);
  }

  delete(id: string): void {
    this.#database.prepare('DELETE FROM sittings WHERE id = ?').run(id);
  }

  quizPassword(id: string): string | null {
    const query = this.#database.prepare<[string], Buffer | null>('SELECT quiz_password FROM sittings WHERE id = ?');
    const encrypted = query.pluck().get(id);
    return encrypted ? decrypt(this.#vaultKey, `quiz ${id}`, encrypted).toString() : null;
  }

  /** `sat` counts people, and `seated` the attempts under way. */
  tally(id: string): Record<'listed' | 'withSeat' | 'withPhoto' | 'sat' | 'seated' | 'toDecide', number> {
    const counts = `SELECT
      (SELECT count(*) FROM rosters WHERE sitting = @id) AS listed,
      (SELECT count(*) FROM rosters WHERE sitting = @id AND seat NOT NULL) AS withSeat,
      (SELECT count(*) FROM rosters CROSS JOIN photographed USING (candidate) WHERE sitting = @id) AS withPhoto,
      (SELECT count(*) FROM cases WHERE in_sitting = @id AND state = 'referred') AS toDecide,
      count(DISTINCT candidate) AS sat, count(*) - count(finished_ms) AS seated FROM attempts WHERE sitting = @id`;
    return this.#database.prepare<{ id: string }, ReturnType<SittingStore['tally']>>(counts).all({ id })[0];
  }

  /** Those on the roster who are in the face database. */
  photographedIn(id: string): string[] {
    const query = 'SELECT candidate FROM rosters CROSS JOIN photographed USING (candidate) WHERE sitting = ?';
    return this.#database.prepare<[string], string>(query).pluck().all(id);
  }

  get(id: string): Sitting {
    const [sitting] = this.#sittings('WHERE id = ?', id);
    if (!sitting) throw new UserError(`There is no sitting ${JSON.stringify(id)}. Create it first.`);
    return sitting;
  }

  /** The sitting with that id, or that has the case, attempt or check-in with it. */
  holding(id: string): Sitting | undefined {
    const owner = `coalesce((SELECT in_sitting FROM cases WHERE flag = ?), (SELECT sitting FROM attempts WHERE id = ?),
                            (SELECT record ->> 'sitting' FROM check_ins WHERE id = ?), ?)`;
    return this.#sittings(`WHERE id = ${owner}`, id, id, id, id)[0];
  }

  /** The ids of those that are under way, and of those that nobody has sat and whose day has not passed. */
  unfinished(): string[] {
    const query = `SELECT id FROM sittings
      WHERE id IN (SELECT sitting FROM open_boxes UNION SELECT sitting FROM attempts INDEXED BY one_attempt_a_seat WHERE finished_ms IS NULL)
        OR (NOT EXISTS (SELECT 1 FROM attempts WHERE sitting = sittings.id) AND coalesce(details ->> 'startsAt' > ? - 86400, 1))`;
    return this.#database
      .prepare<[number], string>(query)
      .pluck()
      .all(Date.now() / 1000);
  }

  /** Newest first. */
  all(): Sitting[] {
    return this.#sittings('ORDER BY rowid DESC');
  }

  seat(seating: Pick<Attempt, 'sitting' | 'seat' | 'candidate'>, detectorsOff?: readonly string[]): Attempt {
    const { seat, candidate } = seating;
    this.#checkEmpty(seat);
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
    const pseudonym = drawPseudonym((name) => this.byPseudonym(sitting, name) !== undefined);
    this.#database
      .prepare('INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, NULL)')
      .run(id, sitting, candidate, seat, pseudonym, JSON.stringify(rules), startedMs);
    return { id, sitting, candidate, seat, pseudonym, rules, startedMs, finishedMs: null };
  }

  setRules(attempt: string, rules: Attempt['rules']): void {
    this.#database.prepare('UPDATE attempts SET rules = ? WHERE id = ?').run(JSON.stringify(rules), attempt);
  }

  move(attempt: Attempt, seat: string): Attempt {
    this.#checkEmpty(seat);
    this.#database.prepare('UPDATE attempts SET seat = ? WHERE id = ?').run(seat, attempt.id);
    return { ...attempt, seat };
  }

  /** Where the flag was raised. Its own `seat` is where the candidate is now, or finished. */
  seatOf({ attempt, seat, reported }: StoredFlag): string {
    const left = "SELECT seat FROM sitting_log WHERE attempt = ? AND kind = 'move' AND at_ms >= ? ORDER BY at_ms";
    return (
      this.#database
        .prepare<[string, number], string>(left)
        .pluck()
        .get(attempt, 1000 * reported.start) ?? seat
    );
  }

  /** Whether the candidate is at that seat, or had not yet left it at that time. */
  wasAt(attempt: Attempt, seat: string, atMs: number): boolean {
    const left = "SELECT 1 FROM sitting_log WHERE attempt = ? AND kind = 'move' AND seat = ? AND at_ms >= ?";
    return (
      attempt.seat === seat || this.#database.prepare(left).get(attempt.id, seat, atMs - clockSlackMs) !== undefined
    );
  }

  finish(attempt: string, atMs = Date.now()): void {
    this.#database.prepare('UPDATE attempts SET finished_ms = ? WHERE id = ?').run(atMs, attempt);
  }

  attempt(id: string): Attempt | undefined {
    return this.#attempts('id = ?', id)[0];
  }

  /** By pseudonym, which tells nothing of seats or of the order of seating. */
  attemptsIn(sitting: string): Attempt[] {
    return this.#attempts('sitting = ? ORDER BY pseudonym', sitting);
  }

  byPseudonym(sitting: string, pseudonym: string): Attempt | undefined {
    return this.#attempts('sitting = ? AND pseudonym = ?', sitting, pseudonym)[0];
  }

  attemptsOf(candidate: string): Attempt[] {
    return this.#attempts('candidate = ?', candidate);
  }

  attemptsUnderWay(): Attempt[] {
    return this.#attempts('finished_ms IS NULL');
  }

  #checkEmpty(seat: string): void {
    checkSeatName(seat);
    if (this.#attempts('seat = ? AND finished_ms IS NULL', seat).length === 0) return;
    throw new UserError(`Seat ${seat} is occupied. Finish that attempt first, or choose another seat.`);
  }

  #save(id: string, options: SittingOptions): Sitting {
    const { quizPassword, ...details } = checked(sittingOptionsSchema, options);
    const encrypted = quizPassword ? encrypt(this.#vaultKey, `quiz ${id}`, Buffer.from(quizPassword)) : null;
    this.#database
      .prepare(
        `INSERT INTO sittings VALUES (@id, @details, @encrypted)
         ON CONFLICT DO UPDATE SET details = @details, quiz_password = iif(@keep, quiz_password, @encrypted)`,
      )
      .run({ id, details: JSON.stringify(details), encrypted, keep: Number(quizPassword === undefined) });
    return this.get(id);
  }

  #sittings(clause: string, ...values: string[]): Sitting[] {
    return this.#database
      .prepare<string[], { id: string; details: string; locked: number }>(
        `SELECT id, details, quiz_password NOT NULL AS locked FROM sittings ${clause}`,
      )
      .all(...values)
      .map(({ id, details, locked }) => ({ id, ...JSON.parse(details), hasQuizPassword: Boolean(locked) }));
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
