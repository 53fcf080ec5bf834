import type { Consent, HelpReason, Liveness, Standing } from '../../protocol/checkin.ts';
import type { Body, Claim } from '../../protocol/checkin-bodies.ts';
import type { RosterEntry } from '../../protocol/staff-checkin.ts';
import { theHub } from '../audit/events.ts';
import { Allowance } from '../broker/allowance.ts';
import type { Records } from '../records.ts';
import { type Admissions, seatCodeMinutes } from './admissions.ts';
import { type CheckIn, newCheckIn, unfinishedSteps } from './check-in-store.ts';
import type { Examiner } from './examiner.ts';
import { photoOnFile } from './photos-on-file.ts';
import { holdFor, watchFor } from './rules.ts';

/** Wrong IDs and seat codes at one box, over all its check-ins: a few slips, and no way to comb the roster. */
const wrongTries = { atOnce: 8, perSecond: 1 / 15 };
/** A card is read several times a second until it fits, so each reading that fits nobody is a small part of a try. */
const cardTryShare = 1 / 25;

/** A check-in, as a seat names it. */
export interface Visit {
  id: string;
  seat: string;
}

export function whoIs({ rosters }: Records, sitting: string, claim: Claim): RosterEntry | null {
  const matcher = rosters.matcher(sitting);
  if (claim.kind === 'card') return matcher.matchCard(claim.readings);
  return matcher.matchId(claim.id) ?? matcher.matchCard([{ kind: 'code', codes: [claim.id] }]);
}

/** The hub's answers to a kiosk. A request that comes twice, or out of its place, gets the present standing. */
export class Steps {
  readonly #records: Records;
  readonly #admissions: Admissions;
  readonly #examiner: Examiner;
  readonly #tries = new Map<string, Allowance>();

  constructor(records: Records, admissions: Admissions, examiner: Examiner) {
    this.#records = records;
    this.#admissions = admissions;
    this.#examiner = examiner;
  }

  standing(visit: Visit): Standing {
    const { checkIns, captures } = this.#records;
    const checkIn = this.#find(visit);
    if (!checkIn) return { step: 'over' };
    const { id, step, candidate } = checkIn;
    if (step === 'seat-code') return { step, code: checkIns.seatCode(id), minutes: seatCodeMinutes };
    if (step !== 'face') return { step };
    return { step, needsPortrait: captures.of(id).length === 0 && !photoOnFile(this.#records, candidate ?? '') };
  }

  begin(visit: Visit, consent: Consent | null): Standing {
    const box = this.#records.openBoxes.vacant(visit.seat);
    if (box && !this.#records.checkIns.get(visit.id)) {
      this.#admissions.atomically(() => this.#admissions.begin(newCheckIn(visit.id, box, consent)));
    }
    return this.standing(visit);
  }

  identify(visit: Visit, claim: Claim): Standing {
    return this.#at(visit, ['unidentified'], (checkIn) => {
      if (!checkIn.consent) return;
      if (!this.#hasTries(visit)) return this.#admissions.hold(checkIn, 'too-many-tries');
      const person = whoIs(this.#records, checkIn.sitting, claim);
      if (!person) return this.#spendTry(visit, claim.kind === 'card' ? cardTryShare : 1);
      const known = this.#admissions.identify(checkIn, person.id, claim.kind);
      if (watchFor(known.consent) === 'in-person') return this.#admissions.hold(known, 'in-person');
      this.#records.checkIns.save(known, { step: 'face' });
      if (this.#admissions.seatedElsewhere(known)) this.#admissions.hold(known, 'already-seated');
    });
  }

  redeem(visit: Visit, code: string): Standing {
    const { checkIns, openBoxes, captures } = this.#records;
    const [box, begun] = [openBoxes.vacant(visit.seat), checkIns.get(visit.id)];
    if (!box || (begun && this.#find(visit)?.step !== 'unidentified')) return this.standing(visit);
    if (!this.#hasTries(visit)) {
      this.begin(visit, null);
      return this.#at(visit, ['unidentified'], (checkIn) => this.#admissions.hold(checkIn, 'too-many-tries'));
    }
    const ticket = box.desk === 'seat' ? checkIns.bySeatCode(box.sitting, code) : undefined;
    const candidate = ticket && !this.#admissions.hasLapsed(ticket) && ticket.candidate;
    if (!ticket || !candidate) {
      this.#spendTry(visit, 1);
      return { step: 'unidentified' };
    }
    this.#admissions.atomically(() => {
      const { consent, watch, captureDue } = ticket;
      const taken = { consent, watch, captureDue, candidate, identifiedBy: 'seat-code', step: 'face' } as const;
      const checkIn = this.#admissions.begin({ ...newCheckIn(visit.id, box, null), ...taken });
      captures.move(captures.of(ticket.id, 'check-in'), { checkIn: visit.id, role: 'reception' });
      this.#admissions.end(ticket);
      if (this.#admissions.seatedElsewhere(checkIn)) this.#admissions.hold(checkIn, 'already-seated');
      else if (watch !== 'rechecked') this.#admissions.admit(checkIn, candidate, theHub, 'on a seat code');
    });
    return this.standing(visit);
  }

  async showFace(visit: Visit, liveness: Liveness, pictures: Body<'show-face'>): Promise<Standing> {
    const before = this.#find(visit);
    if (before?.step !== 'face') return this.standing(visit);
    const found = await this.#examiner.examine(before, pictures);
    return this.#at(visit, ['face'], (was) => {
      const { rosters, checkIns } = this.#records;
      const checkIn = this.#admissions.keep(checkIns.save(was, { liveness }), found);
      const { sitting, candidate } = checkIn;
      if (!candidate) return;
      const setbacks = rosters.setbacks(sitting, candidate);
      const hold = this.#admissions.seatedElsewhere(checkIn) ? 'already-seated' : holdFor(found, liveness, setbacks);
      // Whoever has a seat code was held for this at reception.
      const isBack = checkIn.identifiedBy !== 'seat-code' && this.#admissions.finishedBefore(checkIn) !== null;
      if (!hold && isBack) return this.#admissions.hold(checkIn, 'already-finished');
      if (!hold) return this.#admissions.admit(checkIn, candidate, theHub);
      rosters.setSetbacks(sitting, candidate, setbacks + 1);
      this.#admissions.hold(checkIn, hold);
    });
  }

  async callInvigilator(visit: Visit, reason: HelpReason, crops: Uint8Array[]): Promise<Standing> {
    const { step } = this.begin(visit, null);
    const before = this.#find(visit);
    // Only the face step follows consent to face matching. Crops that come at any other are not looked at.
    const found = before && step === 'face' && (await this.#examiner.examine(before, { crops, card: null }));
    return this.#at(visit, ['unidentified', 'face'], (checkIn) =>
      this.#admissions.hold(found ? this.#admissions.keep(checkIn, found) : checkIn, reason),
    );
  }

  abandon(visit: Visit): void {
    this.#at(visit, unfinishedSteps, (checkIn) => this.#admissions.end(checkIn));
  }

  /** Makes a move if the check-in is at one of the steps. */
  #at(visit: Visit, steps: readonly CheckIn['step'][], move: (checkIn: CheckIn) => unknown): Standing {
    const checkIn = this.#find(visit);
    if (checkIn && steps.includes(checkIn.step)) this.#admissions.atomically(() => move(checkIn));
    return this.standing(visit);
  }

  #find({ id, seat }: Visit): CheckIn | undefined {
    const checkIn = this.#records.checkIns.get(id);
    return checkIn?.seat === seat && !this.#admissions.hasLapsed(checkIn) ? checkIn : undefined;
  }

  #hasTries({ seat }: Visit): boolean {
    return (this.#tries.get(seat)?.balance(performance.now()) ?? 1) >= 1;
  }

  #spendTry({ seat }: Visit, share: number): void {
    const tries = this.#tries.get(seat) ?? new Allowance(wrongTries.perSecond, wrongTries.atOnce);
    this.#tries.set(seat, tries);
    tries.spend(share, performance.now());
  }
}
