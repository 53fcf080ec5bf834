import { newSeatCode } from '../../protocol/codes.ts';
import type { Attempt } from '../../protocol/staff.ts';
import type { Hold } from '../../protocol/staff-checkin.ts';
import { theHub, theSeat } from '../audit/events.ts';
import { dayMs } from '../cases/machine.ts';
import type { Records } from '../records.ts';
import { scrub } from '../store/scrub.ts';
import { type CheckIn, unfinishedSteps } from './check-in-store.ts';
import type { Examination, Examiner } from './examiner.ts';
import { stopMatching } from './photos-on-file.ts';
import { mayKeepCapture, watchFor } from './rules.ts';

/** Time to queue and walk to a seat. */
export const seatCodeMinutes = 15;
/** Longer than anyone waits for an invigilator. Their crops go then. */
const unfinishedLimitMs = 2 * 3_600_000;

/** The rest of the hub, as check-in needs it. */
export interface Seating {
  /** Tells the room and the seat of an attempt that has begun or changed. */
  announce(attempt: Attempt): void;
  finishAttempt(seat: string, actor?: string): void;
}

/** The moves of a check-in, whoever makes them. Each commits with its audit entry, and only then reaches the seat. */
export class Admissions {
  readonly #records: Records;
  readonly #seating: Seating;
  readonly #examiner: Examiner;
  #afterCommit: (() => void)[] = [];

  constructor(records: Records, examiner: Examiner, seating: Seating) {
    this.#records = records;
    this.#seating = seating;
    this.#examiner = examiner;
  }

  /** The methods that make a move are called inside this one. */
  atomically<Result>(work: () => Result): Result {
    this.#afterCommit = [];
    const result = this.#records.database.transaction(work).immediate();
    for (const effect of this.#afterCommit.splice(0)) effect();
    return result;
  }

  /** Ends whatever was unfinished at that seat. */
  begin(checkIn: CheckIn): CheckIn {
    const { checkIns } = this.#records;
    for (const other of checkIns.inSteps(unfinishedSteps)) {
      if (other.seat === checkIn.seat && other.id !== checkIn.id) this.end(other);
    }
    return checkIns.save(checkIn);
  }

  end(checkIn: CheckIn): CheckIn {
    const { checkIns, captures } = this.#records;
    captures.remove(captures.of(checkIn.id));
    return checkIns.save(checkIn, { step: 'over', hold: null });
  }

  /** Says whose check-in it is, which puts their consent on record. Any faces go with it. */
  identify(was: CheckIn, candidate: string, identifiedBy: CheckIn['identifiedBy']): CheckIn {
    const { checkIns, captures, audit } = this.#records;
    captures.move(captures.of(was.id), { candidate });
    const note =
      was.consent &&
      `${was.consent.choice}${was.consent.keepCapture ? ', and to keep a picture' : ''} (notice ${was.consent.noticeVersion})`;
    if (note) audit.record(theSeat(was.seat), 'consent-recorded', { subject: was.id, candidate, note });
    return checkIns.save(was, { candidate, identifiedBy });
  }

  /** Keeps a face check's pictures and findings. */
  keep(checkIn: CheckIn, { faces, portraits, comparison, sameFaceAt }: Examination): CheckIn {
    const { checkIns, captures } = this.#records;
    const { id, candidate } = checkIn;
    if (!candidate || faces.length + portraits.length === 0) return checkIn;
    captures.remove(captures.of(id).filter(({ role }) => role !== 'reception'));
    for (const face of faces) captures.add({ candidate, checkIn: id, role: 'check-in' }, face);
    for (const face of portraits) captures.add({ candidate, checkIn: id, role: 'portrait' }, face);
    return checkIns.save(checkIn, { comparison, sameFaceAt });
  }

  hold(checkIn: CheckIn, hold: Hold): CheckIn {
    const { checkIns, audit } = this.#records;
    const { id: subject, candidate, seat } = checkIn;
    audit.record(theSeat(seat), 'check-in-held', { subject, candidate: candidate ?? undefined, note: hold });
    return checkIns.save(checkIn, { step: checkIn.step === 'admitted' ? 'admitted' : 'invigilator', hold });
  }

  /** Another attempt under way in the check-in's name. */
  seatedElsewhere({ id, candidate }: CheckIn): Attempt | undefined {
    const attempts = this.#records.sittings.attemptsOf(candidate ?? '');
    return attempts.find((attempt) => attempt.finishedMs === null && attempt.id !== id);
  }

  /** When they last finished another attempt in this sitting. Whoever has left may have looked the answers up. */
  finishedBefore({ id, sitting, candidate }: CheckIn): number | null {
    const attempts = this.#records.sittings.attemptsOf(candidate ?? '');
    const ends = attempts.flatMap((each) => (each.sitting === sitting && each.id !== id && each.finishedMs) || []);
    return ends.length > 0 ? Math.max(...ends) : null;
  }

  /** Starts the attempt at a seat, hands out a code at reception, and confirms a provisional admission. */
  admit(was: CheckIn, candidate: string, actor: string, note?: string): CheckIn {
    const { checkIns, rosters, audit } = this.#records;
    const { id, sitting, seat, desk, comparison } = was;
    const found = comparison && `face ${comparison.decision} (${comparison.score.toFixed(2)})`;
    const words = [`Seat ${seat}`, was.hold, found, note].filter(Boolean).join('; ');
    audit.record(actor, desk === 'seat' ? 'checked-in' : 'seat-code-issued', { subject: id, candidate, note: words });
    rosters.setSetbacks(sitting, candidate, 0);
    for (const other of checkIns.ofCandidate(candidate)) {
      if (other.step === 'seat-code' && other.sitting === sitting) this.end(other);
    }
    const watch = was.watch === 'in-person' ? was.watch : watchFor(was.consent);
    if (watch === 'in-person') this.#stopMatching(candidate);
    if (watch === 'rechecked' && rosters.hasDeclined(candidate)) {
      rosters.setDeclined(candidate, false);
      this.#afterCommit.push(() => this.#examiner.resumeMatching(candidate));
    }
    const checkIn = { ...was, watch, hold: null, captureDue: mayKeepCapture(was) };
    if (desk === 'reception') {
      const waiting = checkIns.save(checkIn, { step: 'seat-code' });
      checkIns.setSeatCode(id, newSeatCode());
      return waiting;
    }
    if (was.step !== 'admitted') return this.startAttempt(checkIn, candidate, Date.now());
    this.applyAccommodations(sitting, candidate);
    return checkIns.save(checkIn);
  }

  startAttempt(checkIn: CheckIn, candidate: string, startedMs: number): CheckIn {
    const { checkIns, sittings, rosters, captures } = this.#records;
    const { id, sitting, seat } = checkIn;
    const detectorsOff = rosters.entries(sitting, candidate)[0]?.detectorsOff;
    sittings.start({ id, sitting, seat, candidate, startedMs }, detectorsOff);
    // From here on they are kept for as long as the attempt's captures.
    captures.move(captures.of(id));
    this.announce(id);
    return checkIns.save(checkIn, { step: 'admitted' });
  }

  withdraw(checkIn: CheckIn, candidate: string, atMs: number): void {
    const { checkIns, audit } = this.#records;
    this.#stopMatching(candidate);
    const consent = checkIn.consent && { ...checkIn.consent, withdrawnMs: atMs };
    // The hold tells invigilators, who now have to watch this seat themselves.
    checkIns.save(checkIn, { consent, watch: 'in-person', hold: checkIn.hold ?? 'withdrew', sinceMs: atMs });
    audit.record(theSeat(checkIn.seat), 'consent-withdrawn', { subject: checkIn.id, candidate });
    this.announce(checkIn.id);
  }

  /** Brings their attempt under way in the sitting into line with the roster's accommodations. */
  applyAccommodations(sitting: string, candidate: string): void {
    const { sittings, rosters } = this.#records;
    const detectorsOff = rosters.entries(sitting, candidate)[0]?.detectorsOff ?? [];
    for (const attempt of sittings.attemptsOf(candidate)) {
      if (attempt.sitting !== sitting || attempt.finishedMs !== null) continue;
      sittings.setRules(attempt.id, { ...attempt.rules, detectorsOff });
      this.announce(attempt.id);
    }
  }

  /** Call it before the transaction that needs the seat. */
  finishAt(seat: string, actor = theHub): void {
    this.#seating.finishAttempt(seat, actor);
  }

  announce(id: string): void {
    this.#afterCommit.push(() => {
      const attempt = this.#records.sittings.attempt(id);
      if (attempt?.finishedMs === null) this.#seating.announce(attempt);
    });
  }

  /** Its box has been closed or taken, or it has waited too long. */
  hasLapsed({ step, seat, sitting, desk, sinceMs }: CheckIn): boolean {
    if (step === 'seat-code') return Date.now() - sinceMs > seatCodeMinutes * 60_000;
    if (!unfinishedSteps.includes(step)) return false;
    const box = this.#records.openBoxes.vacant(seat);
    return box?.sitting !== sitting || box.desk !== desk || Date.now() - sinceMs > unfinishedLimitMs;
  }

  sweep(): void {
    const { checkIns } = this.#records;
    for (const checkIn of checkIns.inSteps([...unfinishedSteps, 'seat-code'])) {
      if (this.hasLapsed(checkIn)) this.atomically(() => this.end(checkIn));
    }
    checkIns.forgetOver(Date.now() - dayMs);
  }

  #stopMatching(candidate: string): void {
    stopMatching(this.#records, candidate);
    this.#afterCommit.push(() => {
      this.#examiner.forget();
      scrub(this.#records.database);
    });
  }
}
