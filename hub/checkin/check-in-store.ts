import type { Consent, IdentityWatch, Liveness, Standing } from '../../protocol/checkin.ts';
import type { Claim } from '../../protocol/checkin-bodies.ts';
import { normalCode } from '../../protocol/codes.ts';
import type { Database } from '../../protocol/database.ts';
import type { Hold, OpenBox } from '../../protocol/staff-checkin.ts';
import type { Comparison } from '../identity/decisions.ts';
import { decrypt, encrypt } from '../vault/cipher.ts';

export interface CheckIn extends OpenBox {
  id: string;
  step: Standing['step'];
  /** When the step last changed. */
  sinceMs: number;
  candidate: string | null;
  identifiedBy: Claim['kind'] | 'seat-code' | 'staff' | null;
  consent: (Consent & { atMs: number; withdrawnMs?: number }) | null;
  /** Set while it needs an invigilator. With `admitted`, the admission is provisional. */
  hold: Hold | null;
  liveness: Liveness | null;
  comparison: Comparison | null;
  sameFaceAt: string | null;
  /** Settled on admission. */
  watch: IdentityWatch;
  /** Its best picture joins the face database once the attempt is over. */
  captureDue: boolean;
}

export const unfinishedSteps: readonly CheckIn['step'][] = ['unidentified', 'face', 'invigilator'];

export function newCheckIn(id: string, box: OpenBox, consent: Consent | null, atMs = Date.now()): CheckIn {
  const unknown = {
    candidate: null,
    identifiedBy: null,
    hold: null,
    liveness: null,
    comparison: null,
    sameFaceAt: null,
  };
  const begun = { step: 'unidentified', sinceMs: atMs, watch: 'unchecked', captureDue: false } as const;
  return { id, ...box, ...begun, ...unknown, consent: consent && { ...consent, atMs } };
}

/** Each check-in once, under the id that its seat gave it. */
export class CheckInStore {
  readonly #database: Database;
  readonly #vaultKey: Buffer;

  constructor(database: Database, vaultKey: Buffer) {
    this.#database = database;
    this.#vaultKey = vaultKey;
  }

  /** Returns it with the changes made. A seat code lasts as long as its step. */
  save(was: CheckIn, changes: Partial<CheckIn> = {}): CheckIn {
    const checkIn = { ...was, ...(changes.step && { sinceMs: Date.now() }), ...changes };
    const { id, candidate, step } = checkIn;
    this.#database
      .prepare(
        `INSERT INTO check_ins (id, record, candidate, attempt) VALUES (@id, @record, @candidate, @attempt)
         ON CONFLICT DO UPDATE SET record = @record, candidate = @candidate, attempt = @attempt, 
           seat_code = iif(@record ->> 'step' = 'seat-code', seat_code, NULL)`,
      )
      .run({ id, candidate, record: JSON.stringify(checkIn), attempt: step === 'admitted' ? id : null });
    return checkIn;
  }

  get(id: string): CheckIn | undefined {
    return this.#select('id = ?', id)[0];
  }

  inSteps(steps: readonly CheckIn['step'][]): CheckIn[] {
    return this.#select('step IN (SELECT value FROM json_each(?))', JSON.stringify(steps));
  }

  ofCandidate(candidate: string): CheckIn[] {
    return this.#select('candidate = ?', candidate);
  }

  held(): CheckIn[] {
    return this.#select("hold > ''");
  }

  withCapturesDue(): CheckIn[] {
    return this.#select('capture_due = 1 AND (SELECT finished_ms FROM attempts WHERE attempts.id = attempt) NOT NULL');
  }

  setSeatCode(id: string, code: string): void {
    const encrypted = encrypt(this.#vaultKey, id, Buffer.from(code));
    this.#database.prepare('UPDATE check_ins SET seat_code = ? WHERE id = ?').run(encrypted, id);
  }

  seatCode(id: string): string {
    const query = this.#database.prepare<[string], Buffer>('SELECT seat_code FROM check_ins WHERE id = ?');
    const encrypted = query.pluck().get(id);
    return encrypted ? decrypt(this.#vaultKey, id, encrypted).toString() : '';
  }

  bySeatCode(sitting: string, typed: string): CheckIn | undefined {
    return this.inSteps(['seat-code']).find(
      (checkIn) => checkIn.sitting === sitting && normalCode(this.seatCode(checkIn.id)) === normalCode(typed),
    );
  }

  /** Those that came to nothing are kept a while, so that a request that comes twice does not begin one again. */
  forgetOver(beforeMs: number): void {
    this.#database.prepare("DELETE FROM check_ins WHERE step = 'over' AND record ->> 'sinceMs' < ?").run(beforeMs);
  }

  /** Oldest first. */
  #select(condition: string, ...values: string[]): CheckIn[] {
    return this.#database
      .prepare<string[], string>(`SELECT record FROM check_ins WHERE ${condition} ORDER BY record ->> 'sinceMs'`)
      .pluck()
      .all(...values)
      .map((record) => JSON.parse(record));
  }
}
