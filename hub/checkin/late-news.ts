import type { CheckInRequests } from '../../protocol/checkin.ts';
import type { Body } from '../../protocol/checkin-bodies.ts';
import { normalCode } from '../../protocol/codes.ts';
import type { RequestOf } from '../../protocol/exchange.ts';
import type { Hold } from '../../protocol/staff-checkin.ts';
import { theHub, theSeat } from '../audit/events.ts';
import type { Records } from '../records.ts';
import type { Admissions } from './admissions.ts';
import { type CheckIn, newCheckIn } from './check-in-store.ts';
import type { Examiner } from './examiner.ts';
import { holdFor, watchFor } from './rules.ts';
import { whoIs } from './steps.ts';

export interface CheckInParts {
  records: Records;
  admissions: Admissions;
  examiner: Examiner;
}

/** A seat's submission, with its time on the hub's clock. */
export type Submitted<Kind extends keyof CheckInRequests> = RequestOf<CheckInRequests, Kind> & {
  seat: string;
  atMs: number;
};

/** Starts the attempt that a seat began without its hub, and checks the code, the ID and the face. */
export async function admitOffline(
  { records, admissions, examiner }: CheckInParts,
  { checkIn: id, seat, sitting, atMs, consent, liveness, wrongCodes }: Submitted<'admit-offline'>,
  { code, claim, ...pictures }: Body<'admit-offline'>,
): Promise<void> {
  const { checkIns, sittings, candidates, openBoxes, rosters, audit } = records;
  const wanted = openBoxes.code(sitting)?.code;
  const isNews = (): boolean => !sittings.attempt(id) && (checkIns.get(id)?.seat ?? seat) === seat;
  // No seat can have been offered a sitting that has no code.
  if (!wanted || !isNews()) return;

  const isVouchedFor = normalCode(code) === normalCode(wanted);
  // The hub may have learnt who this is before it went.
  const begun = checkIns.get(id);
  const known = (begun?.step !== 'over' && begun?.candidate) || null;
  const person = whoIs(records, sitting, claim)?.id ?? known;
  const offline: CheckIn = {
    ...newCheckIn(id, { sitting, seat, desk: 'seat' }, consent, atMs),
    ...{ candidate: person, identifiedBy: claim.kind, liveness },
  };
  const watch = watchFor(offline.consent);
  const found = watch === 'rechecked' ? await examiner.examine(offline, pictures) : null;
  if (!isNews()) return;

  // Whoever the hub had at that seat is not the person in front of it.
  admissions.finishAt(seat);
  admissions.atomically(() => {
    if (begun && known !== person) admissions.end(begun);
    const candidate = person ?? candidates.save().id;
    let checkIn = admissions.identify(admissions.begin({ ...offline, watch }), candidate, claim.kind);
    checkIn = admissions.startAttempt(found ? admissions.keep(checkIn, found) : checkIn, candidate, atMs);
    const note = wrongCodes > 0 ? `Wrong codes typed first: ${wrongCodes}` : undefined;
    audit.record(theSeat(seat), 'admitted-offline', { subject: id, candidate, note });
    const doubts: (Hold | false | null)[] = [
      !isVouchedFor && 'wrong-code',
      !person && 'unknown-id',
      admissions.seatedElsewhere(checkIn) !== undefined && 'already-seated',
      found && holdFor(found, liveness, rosters.setbacks(sitting, candidate)),
      admissions.finishedBefore(checkIn) !== null && 'already-finished',
    ];
    const hold = doubts.find(Boolean);
    if (hold) admissions.hold(checkIn, hold);
    else admissions.admit(checkIn, candidate, theHub, 'checked on reconnection');
  });
}

export function withdrawConsent({ records, admissions }: CheckInParts, submitted: Submitted<'withdraw-consent'>): void {
  const attempt = records.sittings.attempt(submitted.attempt);
  if (!attempt || !records.sittings.wasAt(attempt, submitted.seat, submitted.atMs)) return;
  const { id, sitting, seat, candidate } = attempt;
  // Someone whom staff seated directly has no check-in yet.
  const checkIn = records.checkIns.get(id) ?? {
    ...newCheckIn(id, { sitting, seat, desk: 'seat' }, null),
    ...({ candidate, step: 'admitted' } as const),
  };
  if (checkIn.watch !== 'in-person')
    admissions.atomically(() => admissions.withdraw(checkIn, candidate, submitted.atMs));
}
