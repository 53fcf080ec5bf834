import { randomUUID } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import type { FeedFlag, Verdict, VerdictRequest } from '../../protocol/feed-messages.ts';
import type { Flag } from '../../protocol/flag.ts';
import type { HiddenClip } from '../../protocol/seat-messages.ts';
import type { Grant } from './invitations.ts';

export interface StoredFlag extends Pick<FeedFlag, 'id' | 'group' | 'pseudonym' | 'revision' | 'clip' | 'verdict'> {
  sitting: string;
  attempt: string;
  interrupted: boolean;
  /** As the seat sent it, and so not fit for proctors. */
  reported: Flag;
}

export type VerdictRefusal = 'unknown-flag' | 'technical-fault' | 'already-reviewed';

function refusalOf(flag: StoredFlag | undefined, seen: Verdict | null, verdict: Verdict): VerdictRefusal | null {
  if (!flag) return 'unknown-flag';
  if (verdict === 'confirmed' && flag.reported.kind === 'camera-fault') return 'technical-fault';
  return flag.verdict === seen || flag.verdict === verdict ? null : 'already-reviewed';
}

/** Flags with their clips and verdicts. Each write has committed when it returns, and repeating it changes nothing. */
export class FlagStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  inSitting(sitting: string): StoredFlag[] {
    return this.#select('sitting = ?', sitting);
  }

  /** By the id that the seat gave it. */
  fromSeat(seat: string, id: string): StoredFlag | undefined {
    return this.#select('seat_id = ? AND seat = ?', id, seat)[0];
  }

  /** An ended flag is final: a late copy of the raised one cannot reopen it. */
  save(attempt: string, flag: Flag): StoredFlag[] {
    const ids = this.#ids(
      `INSERT INTO flags (id, group_id, attempt, seat_id, seat_group, reported, ended)
       VALUES (@id, coalesce((SELECT group_id FROM flags WHERE attempt = @attempt AND seat_group = @seatGroup), @id),
               @attempt, @seatId, @seatGroup, @reported, @ended)
       ON CONFLICT (seat_id, attempt) DO UPDATE
         SET reported = @reported, ended = @ended, interrupted = 0, revision = revision + 1
         WHERE NOT ended AND reported != @reported`,
      {
        id: randomUUID(),
        attempt,
        seatId: flag.id,
        seatGroup: flag.group,
        reported: JSON.stringify(flag),
        ended: Number(flag.end !== null),
      },
    );
    return this.#byIds(ids);
  }

  /** Marks the attempt's open flags as having an end that nobody may have seen. */
  interrupt(attempt: string): StoredFlag[] {
    const update = 'UPDATE flags SET interrupted = 1, revision = revision + 1';
    return this.#byIds(this.#ids(`${update} WHERE attempt = ? AND NOT ended AND NOT interrupted`, attempt));
  }

  /** Of several clips of one flag, the longest is kept. */
  saveClip(flag: string, { mode, start, end, mp4 }: Omit<HiddenClip, 'flagId'>): StoredFlag[] {
    const upsert = this.#database.prepare(
      `INSERT INTO clips VALUES (@flag, @mode, @start, @end, @mp4)
       ON CONFLICT DO UPDATE SET start_s = @start, end_s = @end, mp4 = @mp4 WHERE @end - @start > end_s - start_s`,
    );
    return this.#database.transaction(() =>
      upsert.run({ flag, mode, start, end, mp4 }).changes > 0 ? this.#revise(flag) : [],
    )();
  }

  clip(sitting: string, flag: string): Buffer<ArrayBuffer> | undefined {
    return this.#database
      .prepare<[string, string], Buffer<ArrayBuffer>>(
        `SELECT mp4 FROM clips JOIN flags ON flags.id = flag JOIN attempts ON attempts.id = attempt
         WHERE flag = ? AND sitting = ?`,
      )
      .pluck()
      .get(flag, sitting);
  }

  /** All or nothing. Returns the flags that changed. */
  saveVerdict({ sitting, invitation }: Grant, { verdict, flags }: VerdictRequest): StoredFlag[] | VerdictRefusal {
    const insert = this.#database.prepare(
      'INSERT INTO verdicts (flag, verdict, invitation, given_ms) VALUES (?, ?, ?, ?)',
    );
    return this.#database.transaction(() => {
      const changing = new Set<string>();
      for (const { id, seen } of flags) {
        const [flag] = this.#select('flags.id = ? AND sitting = ?', id, sitting);
        const refusal = refusalOf(flag, seen, verdict);
        if (refusal) return refusal;
        if (flag.verdict !== verdict) changing.add(id);
      }
      return [...changing].flatMap((id) => {
        insert.run(id, verdict, invitation, Date.now());
        return this.#revise(id);
      });
    })();
  }

  #revise(id: string): StoredFlag[] {
    return this.#byIds(this.#ids('UPDATE flags SET revision = revision + 1 WHERE id = ?', id));
  }

  /** Runs a write, and returns the ids of the flags that it touched. */
  #ids(write: string, values: unknown): string[] {
    return this.#database.prepare<[unknown], string>(`${write} RETURNING id`).pluck().all(values);
  }

  #byIds(ids: string[]): StoredFlag[] {
    return ids.flatMap((id) => this.#select('flags.id = ?', id));
  }

  #select(condition: string, ...values: string[]): StoredFlag[] {
    type Row = Omit<StoredFlag, 'reported' | 'clip'> & { reported: string; clip: string | null };
    return this.#database
      .prepare<string[], Row>(
        `SELECT flags.id, group_id AS "group", attempt, sitting, pseudonym, reported, interrupted, revision,
           (SELECT json_object('mode', mode, 'start', start_s, 'end', end_s) FROM clips WHERE flag = flags.id) AS clip,
           (SELECT verdict FROM verdicts WHERE flag = flags.id ORDER BY position DESC) AS verdict
         FROM flags JOIN attempts ON attempts.id = attempt WHERE ${condition} ORDER BY flags.id`,
      )
      .all(...values)
      .map((row) => ({
        ...row,
        interrupted: Boolean(row.interrupted),
        reported: JSON.parse(row.reported),
        clip: row.clip === null ? null : JSON.parse(row.clip),
      }));
  }
}
