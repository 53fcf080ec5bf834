import type { Attempt } from '../../protocol/staff.ts';
import {
  type Admitting,
  checkInStaffRequests,
  type FacePair,
  type Naming,
  type StandIn,
  type WaitingCheckIn,
} from '../../protocol/staff-checkin.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { RaisedFlag } from '../cases/cases.ts';
import type { Records } from '../records.ts';
import { checked } from '../store/checked.ts';
import type { Admissions } from './admissions.ts';
import type { Capture } from './captures.ts';
import type { CheckIn } from './check-in-store.ts';
import { photoOnFile } from './photos-on-file.ts';
import { whoIs } from './steps.ts';

/** What invigilators see of check-ins, and do about them. */
export class Invigilation {
  readonly #records: Records;
  readonly #admissions: Admissions;

  constructor(records: Records, admissions: Admissions) {
    this.#records = records;
    this.#admissions = admissions;
  }

  /** Longest wait first. */
  waiting(): WaitingCheckIn[] {
    const { checkIns, sittings } = this.#records;
    return checkIns.held().flatMap((checkIn) => {
      const { id, sitting, seat, desk, sinceMs, hold, step, candidate, consent, liveness, sameFaceAt } = checkIn;
      if (!hold || this.#admissions.hasLapsed(checkIn)) return [];
      // Nobody needs to watch a seat that has been left.
      if (hold === 'withdrew' && sittings.attempt(id)?.finishedMs) return [];
      return {
        ...{ id, sitting, seat, desk, sinceMs, hold, sameFaceAt },
        person: this.#personOf(candidate),
        ...this.#facesAtCheckIn(id, candidate),
        provisional: step === 'admitted' && hold !== 'withdrew',
        consent: consent?.choice ?? null,
        liveness: liveness?.outcome ?? null,
        seatedAt: this.#admissions.seatedElsewhere(checkIn)?.seat ?? null,
        finishedMs: this.#admissions.finishedBefore(checkIn),
      };
    });
  }

  /** The faces are the two that were doubted: at a re-check, or else at check-in. */
  standIns(): StandIn[] {
    const { flags, cases } = this.#records;
    const unseen = flags
      .undecidedProxies()
      .filter(({ id }) => !cases.timeline(id).some(({ event }) => event === 'stand-in-checked'));
    const latest = new Map(unseen.map((flag) => [flag.attempt, flag]));
    return [...latest].map(([id, { id: caseId, seat, candidate, reported, standing }]) => {
      const later = this.#best(id, 'recheck');
      return {
        ...{ id, caseId, seat, sinceMs: standing.sinceMs, reason: reported.reason },
        person: this.#personOf(candidate),
        ...(later ? { reference: this.#best(id, 'check-in'), shown: later } : this.#facesAtCheckIn(id, candidate)),
      };
    });
  }

  /** Only a face that is before invigilators now. */
  picture(id: string): Buffer<ArrayBuffer> {
    const pairs = [...this.waiting(), ...this.standIns()];
    const isShown = pairs.some(({ reference, shown }) => reference?.id === id || shown?.id === id);
    const jpeg = isShown && this.#records.vault.read(id);
    if (jpeg) return jpeg;
    throw new UserError('That face is no longer waiting to be looked at. Look at the list again.');
  }

  name(actor: string, id: string, naming: Naming): void {
    const { rosters, sittings, checkIns, audit } = this.#records;
    const { studentId, name } = checked(checkInStaffRequests.name, naming);
    const was = this.#held(id);
    const find = (): string | undefined => whoIs(this.#records, was.sitting, { kind: 'typed', id: studentId })?.id;
    this.#admissions.atomically(() => {
      if (!find() && name) rosters.add(was.sitting, [{ studentId, name }]);
      const candidate = find();
      if (!candidate) throw new UserError('That number is not on the roster. Correct it, or give a name to add them.');
      if (candidate === was.candidate) return;
      // What they chose at reception holds at the seat, also when their code has run out.
      const earlier = checkIns.ofCandidate(candidate).findLast(({ sitting }) => sitting === was.sitting)?.consent;
      const consent = was.consent ?? (earlier && earlier.choice !== 'agreed' ? earlier : null);
      this.#admissions.identify({ ...was, consent, comparison: null }, candidate, 'staff');
      audit.record(actor, 'check-in-named', { subject: id, candidate });
      const attempt = sittings.attempt(id);
      if (attempt) this.#handOver(attempt, candidate);
    });
  }

  /** If their number is seated elsewhere, that attempt is finished: they have moved. */
  admit(actor: string, id: string, admitting: Admitting): void {
    const { inPerson, note } = checked(checkInStaffRequests.admit, admitting);
    const checkIn = this.#held(id);
    if (checkIn.hold === 'withdrew') {
      this.clear(actor, id);
      return;
    }
    const candidate = this.#named(checkIn);
    const elsewhere = this.#admissions.seatedElsewhere(checkIn);
    if (elsewhere && !this.#records.sittings.attempt(id)?.finishedMs) this.#admissions.finishAt(elsewhere.seat, actor);
    const watched: CheckIn = inPerson ? { ...checkIn, watch: 'in-person' } : checkIn;
    this.#admissions.atomically(() => this.#admissions.admit(watched, candidate, actor, note));
  }

  /** Sends the kiosk back to its notice, or takes note of a withdrawal. */
  clear(actor: string, id: string): void {
    const { checkIns, audit } = this.#records;
    const checkIn = this.#held(id);
    if (checkIn.step === 'admitted' && checkIn.hold !== 'withdrew') {
      throw new UserError('They are sitting the exam already. Confirm who they are, or refer it to an officer.');
    }
    this.#admissions.atomically(() => {
      if (checkIn.step === 'admitted') checkIns.save(checkIn, { hold: null });
      else this.#admissions.end(checkIn);
      const candidate = checkIn.candidate ?? undefined;
      audit.record(actor, 'check-in-cleared', { subject: id, candidate, note: checkIn.hold ?? undefined });
    });
  }

  /** They sit the exam, and an officer decides afterwards. Anyone else seated under their number sits on too. */
  refer(actor: string, id: string, reason: string): { attempt: Attempt; flag: RaisedFlag } {
    const { sittings, checkIns, cases, audit } = this.#records;
    const checkIn = this.#held(id);
    if (checkIn.desk === 'reception') {
      throw new UserError('A case needs an attempt, and none begins at reception. Have them check in at a seat.');
    }
    return this.#admissions.atomically(() => {
      if (checkIn.step === 'admitted') checkIns.save(checkIn, { hold: null });
      else this.#admissions.admit(checkIn, this.#named(checkIn), actor, 'referred to an officer');
      const attempt = sittings.attempt(id) as Attempt;
      this.#admissions.announce(id);
      const flag = cases.raiseProxy(attempt, 'An invigilator could not confirm who was admitted');
      cases.note(flag.id, actor, 'noted', null, reason);
      audit.record(actor, 'flagged-by-hand', { subject: flag.id, candidate: attempt.candidate, note: reason });
      return { attempt, flag };
    });
  }

  #handOver({ id, candidate: from }: Attempt, to: string): void {
    const { database, flags, vault } = this.#records;
    for (const flag of flags.ofCandidate(from)) if (flag.attempt === id) vault.handOverClips(flag, to);
    database.prepare('UPDATE attempts SET candidate = ? WHERE id = ?').run(to, id);
    database.prepare('DELETE FROM candidates WHERE id = ? AND student_id IS NULL').run(from);
    this.#admissions.announce(id);
  }

  #held(id: string): CheckIn {
    const checkIn = this.#records.checkIns.get(id);
    if (checkIn?.hold && !this.#admissions.hasLapsed(checkIn)) return checkIn;
    throw new UserError('That check-in is no longer waiting. Someone may have dealt with it; look at the list again.');
  }

  #named({ candidate }: CheckIn): string {
    const person = this.#personOf(candidate);
    if (!person) throw new UserError('Nobody is named yet. Give their student number first.');
    return person.id;
  }

  #best(id: string, role: Capture['role']): FacePair['shown'] {
    const [face] = this.#records.captures.of(id, role);
    return face ? { id: face.id, role } : null;
  }

  #facesAtCheckIn(id: string, candidate: string | null): Pick<FacePair, 'reference' | 'shown'> {
    const reference = this.#best(id, 'reception') ?? photoOnFile(this.#records, candidate ?? '');
    return { reference: reference ?? this.#best(id, 'portrait'), shown: this.#best(id, 'check-in') };
  }

  #personOf(candidate: string | null): FacePair['person'] {
    const person = candidate ? this.#records.candidates.get(candidate) : null;
    return person?.studentId ? person : null;
  }
}
