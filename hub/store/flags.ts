import { randomUUID } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import type { CaseFlag } from '../../protocol/flag.ts';
import type { GazeTrace } from '../../protocol/gaze-trace.ts';
import type { StoredFlag } from '../../protocol/staff.ts';

const clipJson = (form: string): string =>
  `(SELECT json_object('mode', mode, 'start', start_s, 'end', end_s) FROM clips
    WHERE clips.flag = flags.id AND form = '${form}' AND size > 0)`;

/** Flags, each read with its case's standing. `Cases` makes the writes, so that every flag has a case. */
export class FlagStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get(id: string): StoredFlag | undefined {
    return this.#select('flags.id = ?', id)[0];
  }

  inSitting(sitting: string): StoredFlag[] {
    return this.#select('sitting = ? ORDER BY flags.id', sitting);
  }

  ofCandidate(candidate: string): StoredFlag[] {
    return this.#select('candidate = ? ORDER BY flags.rowid', candidate);
  }

  /** Of attempts under way, oldest first. */
  undecidedProxies(): StoredFlag[] {
    return this.#select(
      `in_sitting IN (SELECT sitting FROM attempts WHERE finished_ms IS NULL)
       AND state = 'referred' AND finished_ms IS NULL AND reported ->> 'kind' = 'proxy' ORDER BY flags.rowid`,
    );
  }

  /** By the id that the seat knows it by. The attempt may have moved to another seat since. */
  fromSeat(seat: string, id: string): StoredFlag | undefined {
    const hadSeat = '? IN (SELECT attempts.seat UNION SELECT seat FROM former_seats WHERE attempt = attempts.id)';
    return this.#select(`seat_id = ? AND ${hadSeat}`, id, seat)[0];
  }

  gazeOf(id: string): GazeTrace | undefined {
    const select = this.#database.prepare<[string], string>('SELECT trace FROM gaze_traces WHERE flag = ?');
    const trace = select.pluck().get(id);
    return trace === undefined ? undefined : JSON.parse(trace);
  }

  /** Call it whenever the flag's hidden clip is stored or dropped, so that a trace never outlives its clip. */
  setGaze(id: string, trace: GazeTrace | undefined): void {
    if (trace) this.#database.prepare('REPLACE INTO gaze_traces VALUES (?, ?)').run(id, JSON.stringify(trace));
    else this.#database.prepare('DELETE FROM gaze_traces WHERE flag = ?').run(id);
  }

  count(attempt: string): number {
    return Number(this.#database.prepare('SELECT count(*) FROM flags WHERE attempt = ?').pluck().get(attempt));
  }

  /**
   * Returns the hub's id for the flag, unless nothing changed. An ended flag is final, so a late copy of the raised
   * one cannot reopen it. `shift` turns the seat's times into the hub's, and is fixed by the first copy.
   */
  save(attempt: string, flag: CaseFlag, shift: number): string | undefined {
    return this.#ids(
      `INSERT INTO flags (id, group_id, attempt, seat_id, seat_group, reported, shift_s, ended)
       VALUES (@id, coalesce((SELECT group_id FROM flags WHERE attempt = @attempt AND seat_group = @seatGroup), @id),
               @attempt, @seatId, @seatGroup, @reported, @shift, @ended)
       ON CONFLICT (seat_id, attempt) DO UPDATE
         SET reported = @reported, ended = @ended, interrupted = 0, revision = revision + 1
         WHERE NOT ended AND reported != @reported AND reported ->> 'kind' = @reported ->> 'kind'`,
      {
        id: randomUUID(),
        attempt,
        seatId: flag.id,
        seatGroup: flag.group,
        reported: JSON.stringify(flag),
        shift,
        ended: Number(flag.end !== null),
      },
    )[0];
  }

  /** Marks the attempt's open flags as having an end that nobody may have seen. */
  interrupt(attempt: string): string[] {
    const update = 'UPDATE flags SET interrupted = 1, revision = revision + 1';
    return this.#ids(`${update} WHERE attempt = ? AND NOT ended AND NOT interrupted`, attempt);
  }

  revise(id: string): void {
    this.#ids('UPDATE flags SET revision = revision + 1 WHERE id = ?', id);
  }

  /** Runs a write, and returns the ids of the flags that it touched. */
  #ids(write: string, values: unknown): string[] {
    return this.#database.prepare<[unknown], string>(`${write} RETURNING id`).pluck().all(values);
  }

  #select(condition: string, ...values: unknown[]): StoredFlag[] {
    type Json = 'reported' | 'standing' | 'clip' | 'plainClip';
    return this.#database
      .prepare<unknown[], Omit<StoredFlag, Json> & Record<Json, string> & { shift: number }>(
        `SELECT flags.id, group_id AS "group", attempt, sitting, candidate, seat, pseudonym, reported, interrupted,
           shift_s AS shift, revision, standing, ${clipJson('hidden')} AS clip, ${clipJson('plain')} AS plainClip
         FROM flags JOIN attempts ON attempts.id = attempt JOIN cases ON cases.flag = flags.id WHERE ${condition}`,
      )
      .all(...values)
      .map(({ shift, ...row }) => {
        const flag: CaseFlag = JSON.parse(row.reported);
        return {
          ...row,
          interrupted: Boolean(row.interrupted),
          reported: { ...flag, start: flag.start + shift, end: flag.end === null ? null : flag.end + shift },
          standing: JSON.parse(row.standing),
          clip: JSON.parse(row.clip),
          plainClip: JSON.parse(row.plainClip),
        };
      });
  }
}
