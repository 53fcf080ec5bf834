import type { RecheckResult } from '../../protocol/checkin.ts';
import type { Attempt } from '../../protocol/staff.ts';
import { sha256 } from '../access/secrets.ts';
import type { Records } from '../records.ts';
import type { SeatExchange } from '../seats/handlers.ts';
import type { Examiner, RecheckFindings } from './examiner.ts';
import type { Submitted } from './late-news.ts';
import { recheckRoundSeconds } from './recheck-pace.ts';
import type { StoredRecheck } from './recheck-store.ts';
import { showsProxy } from './rules.ts';

const digestLength = 12;
/** An older re-check has waited out an outage, and may be the only sight of that time. It is never put off. */
const freshMs = 15_000;
/** Flags wait through a first mismatch, for the seat's next look. */
const forFlags = {
  match: 'same-person',
  review: 'not-possible',
  'not-possible': 'not-possible',
  mismatch: 'doubted',
} as const;

/** A face that is not clearly the candidate's, and is clearly another seat's, is a mismatch. */
function resultOf({ comparison, sameFaceAt }: RecheckFindings): RecheckResult {
  if (!comparison) return 'not-possible';
  return sameFaceAt ? 'mismatch' : comparison.decision;
}

/** Compares what seats see during the exam with the check-in face, and opens proxy cases. */
export class Rechecks {
  readonly #records: Records;
  readonly #examiner: Examiner;
  readonly #exchange: SeatExchange;
  readonly #asking = new Set<string>();

  constructor(records: Records, examiner: Examiner, exchange: SeatExchange) {
    this.#records = records;
    this.#examiner = examiner;
    this.#exchange = exchange;
    records.cases.expectsRecheck = ({ attempt }) => this.#isRechecked(attempt);
  }

  async take(submitted: Submitted<'recheck'>, crops: readonly Uint8Array[]): Promise<void> {
    const { database, sittings, checkIns, rechecks } = this.#records;
    const { recheck: id, seat, cause, flags, atMs } = submitted;
    const [attempt, checkIn] = [sittings.attempt(submitted.attempt), checkIns.get(submitted.attempt)];
    if (!attempt || !sittings.wasAt(attempt, seat, atMs)) return;
    let recheck = rechecks.get(attempt.id, id);
    if (!recheck && cause === 'random' && this.#examiner.isBehind && Date.now() - atMs < freshMs) {
      // Queued, it would hold up all else in its seat's outbox. A later look at the face is as good.
      void this.#exchange.ask(seat, 'recheck-answer', {
        recheck: id,
        result: null,
        proxyFlag: null,
        roundSeconds: this.#round(),
      });
      return;
    }
    if (!recheck) {
      const found =
        checkIn && this.#isRechecked(attempt.id) ? await this.#examiner.recheck(checkIn, crops, cause) : null;
      // Staff may have named the candidate, or stopped face matching, meanwhile.
      const [now, usable] = [sittings.attempt(attempt.id), this.#isRechecked(attempt.id) ? found : null];
      if (!now) return;
      const digests = usable ? crops.map((crop) => sha256(crop).slice(0, digestLength)) : [];
      const result = usable ? resultOf(usable) : 'not-possible';
      const score = usable?.comparison?.score ?? null;
      const fresh = { id, attempt: now.id, cause, flags, atMs, result, score, digests, proxyFlag: null };
      const store = (): StoredRecheck => rechecks.get(now.id, id) ?? this.#store(now, fresh, usable);
      recheck = database.transaction(store).immediate();
    }
    void this.#answer(recheck);
  }

  /** Asks again for the clips of proxy cases, also after a restart. Call it every second. */
  chaseClips(): void {
    for (const recheck of this.#records.rechecks.owingClips()) void this.#answer(recheck);
  }

  #store(attempt: Attempt, fresh: StoredRecheck, found: RecheckFindings | null): StoredRecheck {
    const { rechecks, cases, flags } = this.#records;
    const run = [...rechecks.sinceLastMatch(attempt.id), fresh];
    const isProxy = showsProxy(run);
    const hasCase = run.some(({ proxyFlag }) => proxyFlag);
    const reason = found?.sameFaceAt
      ? `The face at this seat is the one that checked in at seat ${found.sameFaceAt}`
      : 'The face at this seat is not the one that checked in';
    const raised = isProxy && !hasCase ? cases.raiseProxy(attempt, reason, fresh.atMs) : null;
    const recheck = { ...fresh, proxyFlag: raised?.flagId ?? null };
    rechecks.add(recheck);
    if (found && !hasCase) this.#keepFaces(attempt, recheck, found);

    const doubted = hasCase ? [] : run.filter(({ result }) => result === 'mismatch');
    const settled = isProxy || fresh.result === 'match' ? [...doubted, fresh] : [fresh];
    const outcome = isProxy ? 'proxy' : forFlags[fresh.result];
    for (const flagId of new Set(settled.flatMap((each) => each.flags))) {
      const flag = flags.fromSeat(attempt.seat, flagId);
      if (flag?.attempt === attempt.id) cases.rechecked(flag.id, outcome);
    }
    return recheck;
  }

  /** The latest mismatch is kept for staff to see. A good face stands in for a check-in that had none. */
  #keepFaces({ id: checkIn, candidate }: Attempt, { result }: StoredRecheck, { faces: seen }: RecheckFindings): void {
    const { captures } = this.#records;
    const good = seen.filter(({ quality }) => quality.problem === null);
    const own = captures.of(checkIn, 'check-in');
    if (result === 'mismatch') {
      captures.remove(captures.of(checkIn, 'recheck'));
      for (const { crop, quality } of good.slice(0, 1))
        captures.add({ candidate, checkIn, role: 'recheck' }, { crop, quality });
    } else if (own.every(({ quality }) => quality.problem) && (own.length === 0 || result === 'match')) {
      for (const face of good) captures.add({ candidate, checkIn, role: 'check-in' }, face);
    }
  }

  async #answer(recheck: StoredRecheck): Promise<void> {
    const { database, sittings, flags, cases, rechecks } = this.#records;
    const { id, attempt, result, proxyFlag } = recheck;
    const seat = sittings.attempt(attempt)?.seat;
    if (!seat || this.#asking.has(id)) return;
    this.#asking.add(id);
    const roundSeconds = this.#round();
    const answer = await this.#exchange.ask(seat, 'recheck-answer', { recheck: id, result, proxyFlag, roundSeconds });
    this.#asking.delete(id);
    if (!answer || !proxyFlag || !database.open) return;
    rechecks.settleClip(recheck);
    const flag = flags.fromSeat(seat, proxyFlag);
    if (flag && !answer.clipSent && !flag.plainClip) cases.loseClip(flag, 'the seat no longer had the clip');
  }

  #round(): number {
    const seated = this.#records.database.prepare('SELECT count(*) FROM attempts WHERE finished_ms IS NULL');
    return recheckRoundSeconds(Number(seated.pluck().get()));
  }

  #isRechecked(attempt: string): boolean {
    return this.#records.checkIns.get(attempt)?.watch === 'rechecked';
  }
}
