import { type Body, type bodies, readBody } from '../../protocol/checkin-bodies.ts';
import { checkInStaffRequests } from '../../protocol/staff-checkin.ts';
import type { Desk } from '../api.ts';
import { theHub } from '../audit/events.ts';
import { subjectOf } from '../day/log-store.ts';
import { announce, underWayIn } from '../day/parts.ts';
import { isFace } from '../identity/embedding-service.ts';
import { enrol, IMPORT_WORDS } from '../identity/enrolment.ts';
import type { Records } from '../records.ts';
import type { SeatSide } from '../seats/seat-side.ts';
import type { Room } from '../sittings/room.ts';
import { checked } from '../store/checked.ts';
import { checkSeatName } from '../store/sittings.ts';
import { Admissions } from './admissions.ts';
import type { CheckInDesk, NewCandidate } from './api.ts';
import { CohortDesk } from './cohort-desk.ts';
import { Examiner } from './examiner.ts';
import { Invigilation } from './invigilation.ts';
import { admitOffline, type CheckInParts, withdrawConsent } from './late-news.ts';
import { setAsideDeclined } from './photos-on-file.ts';
import { Rechecks } from './rechecks.ts';
import { importRoster } from './roster-import.ts';
import { Steps } from './steps.ts';

export interface CheckInOptions {
  records: Records;
  room: Room;
  seats: SeatSide;
  finishAttempt: Desk['finishAttempt'];
  onFault(doing: string, error: unknown): void;
}

export interface CheckInSide {
  desk: CheckInDesk;
  /** Ends lapsed check-ins, and asks for clips that are owed. Call it every second. */
  tick(): void;
  /** Files consented captures, and sets aside new photos of those who have declined. Call it every minute. */
  tidy(): void;
  /** Call it after an erasure. */
  forget(): void;
  close(): Promise<void>;
}

/** Starts check-in, identity re-checks and the face database's desk. */
export function startCheckIn({ records, room, seats, finishAttempt, onFault }: CheckInOptions): CheckInSide {
  const examiner = new Examiner(records, onFault);
  const admissions = new Admissions(records, examiner, {
    finishAttempt,
    announce: (attempt) => announce({ room, seats }, attempt),
  });
  const parts = { records, admissions, examiner };
  const rechecks = new Rechecks(records, examiner, seats.exchange);
  const cohort = new CohortDesk(records, examiner, onFault);
  answerKiosks(parts, rechecks, seats);
  if (records.openBoxes.all().length > 0) examiner.warmUp();
  return {
    desk: openCheckInDesk(parts, cohort, seats),
    tick(): void {
      admissions.sweep();
      rechecks.chaseClips();
    },
    tidy(): void {
      setAsideDeclined(records);
      examiner.inBackground('file check-in pictures', cohort.fileCaptures());
    },
    forget: () => examiner.forget(),
    close(): Promise<void> {
      examiner.close();
      return cohort.close();
    },
  };
}

/** A body that cannot be read counts as an empty one: it admits nobody, and holds up no seat's outbox. */
const emptyBodies: { [Kind in keyof typeof bodies]: Body<Kind> } = {
  identify: { kind: 'typed', id: '' },
  'redeem-code': { code: '' },
  'show-face': { crops: [], card: null },
  'call-invigilator': { crops: [] },
  'admit-offline': { code: '', claim: { kind: 'typed', id: '' }, crops: [], card: null },
  recheck: { crops: [] },
};

function bodyOf<Kind extends keyof typeof bodies>(kind: Kind, bytes: Buffer): Body<Kind> {
  return readBody(kind, bytes) ?? emptyBodies[kind];
}

function answerKiosks(parts: CheckInParts, rechecks: Rechecks, { exchange, clocks }: SeatSide): void {
  const { records, admissions, examiner } = parts;
  const steps = new Steps(records, admissions, examiner);
  const timed = <Request extends { at: number }>(
    request: Request,
    seat: string,
  ): Request & { seat: string; atMs: number } => ({
    ...request,
    seat,
    atMs: clocks.hubMsOf(seat, request.at),
  });
  const done = (): Record<string, never> => ({});

  exchange.answer('begin-check-in', ({ checkIn: id, consent }, _, seat) => steps.begin({ id, seat }, consent));
  exchange.answer('identify', ({ checkIn: id }, body, seat) => steps.identify({ id, seat }, bodyOf('identify', body)));
  exchange.answer('redeem-code', ({ checkIn: id }, body, seat) =>
    steps.redeem({ id, seat }, bodyOf('redeem-code', body).code),
  );
  exchange.answer('show-face', ({ checkIn: id, liveness }, body, seat) =>
    steps.showFace({ id, seat }, liveness, bodyOf('show-face', body)),
  );
  exchange.answer('call-invigilator', ({ checkIn: id, reason }, body, seat) =>
    steps.callInvigilator({ id, seat }, reason, bodyOf('call-invigilator', body).crops),
  );
  exchange.answer('check-in-standing', ({ checkIn: id }, _, seat) => steps.standing({ id, seat }));
  exchange.answer('abandon-check-in', ({ checkIn: id }, _, seat) => {
    steps.abandon({ id, seat });
    return done();
  });
  exchange.answer('admit-offline', (request, body, seat) =>
    admitOffline(parts, timed(request, seat), bodyOf('admit-offline', body)).then(done),
  );
  exchange.answer('withdraw-consent', (request, _, seat) => {
    withdrawConsent(parts, timed(request, seat));
    return done();
  });
  exchange.answer('recheck', (request, body, seat) =>
    rechecks.take(timed(request, seat), bodyOf('recheck', body).crops).then(done),
  );
  exchange.answer('clips-lost', ({ flags, cause }, _, seat) => {
    const words = cause === 'disk-full' ? "the seat's disk was full" : 'the seat could not make the clip';
    for (const flag of flags.flatMap((id) => records.flags.fromSeat(seat, id) ?? []))
      records.cases.loseClip(flag, words);
    return done();
  });
}

async function filePhotos(
  { records, examiner }: CheckInParts,
  sitting: string,
  person: NewCandidate,
): Promise<string[]> {
  const { studentId, group, photos = [] } = person;
  const { id } = records.rosters.matcher(sitting).matchId(studentId) ?? { id: '' };
  const rejections: string[] = [];
  for (const photo of photos) {
    const face = await examiner.faces.read(photo);
    const problem = isFace(face) ? enrol(records.faceStore, id, face, { source: 'import', group }) : face;
    if (problem) rejections.push(`A photo of ${studentId} ${IMPORT_WORDS[problem]}`);
  }
  return rejections;
}

function openCheckInDesk(parts: CheckInParts, cohort: CohortDesk, seats: SeatSide): CheckInDesk {
  const { records, admissions, examiner } = parts;
  const { sittings, openBoxes, audit } = records;
  const invigilation = new Invigilation(records, admissions);
  const tell = (changed: readonly string[]): void => {
    admissions.sweep();
    for (const seat of changed) seats.sendAssignment(seat);
  };
  return {
    invigilation,
    cohort,
    async addCandidates(sitting, candidates, actor = theHub) {
      await importRoster(records, actor, { sitting }, { candidates, problems: [] });
      const rejections: string[] = [];
      for (const person of candidates) rejections.push(...(await filePhotos(parts, sitting, person)));
      setAsideDeclined(records);
      return rejections;
    },
    accommodate(sitting, accommodating, actor = theHub) {
      const { candidate, ...changes } = checked(checkInStaffRequests.accommodate, accommodating);
      if (typeof changes.seat === 'string') checkSeatName(changes.seat);
      admissions.atomically(() => {
        const was = records.rosters.entry(sitting, candidate);
        const { detectorsOff, extraMinutes, seat } = records.rosters.arrange(sitting, candidate, changes);
        const seated = underWayIn(records, sitting).find((attempt) => attempt.candidate === candidate);
        const minutes = extraMinutes - was.extraMinutes;
        if (seated && minutes !== 0) records.log.add(actor, 'time-arranged', subjectOf(seated), { minutes });
        admissions.applyAccommodations(sitting, candidate);
        const note = `Detectors off: ${detectorsOff.join(', ') || 'none'}; extra time: ${extraMinutes} min; seat: ${seat ?? 'none'}`;
        audit.record(actor, 'accommodations-set', { subject: sitting, candidate, note });
      });
    },
    async openCheckIn(options, actor = theHub) {
      const { sitting, seats: names, desk } = checked(checkInStaffRequests.open, options);
      names.forEach(checkSeatName);
      await openBoxes.ensureCode(sittings.get(sitting).id);
      admissions.atomically(() => {
        for (const seat of names) openBoxes.open({ seat, sitting, desk });
        audit.record(actor, 'check-in-opened', { subject: sitting, note: `As ${desk}: ${names.join(', ')}` });
      });
      tell(names);
      examiner.warmUp();
    },
    closeCheckIn(names, actor = theHub) {
      const closed = admissions.atomically(() => {
        const closed = names.filter((seat) => openBoxes.close(seat));
        if (closed.length > 0) audit.record(actor, 'check-in-closed', { note: closed.join(', ') });
        return closed;
      });
      tell(closed);
    },
    async offlineCode(sitting, actor = theHub) {
      const code = await openBoxes.ensureCode(sittings.get(sitting).id);
      audit.record(actor, 'offline-code-shown', { subject: sitting });
      return code;
    },
    waitingCheckIns: () => invigilation.waiting(),
    nameCheckIn: (id, naming, actor = theHub) => invigilation.name(actor, id, naming),
    admitCheckIn: (id, admitting = {}, actor = theHub) => invigilation.admit(actor, id, admitting),
    clearCheckIn: (id, actor = theHub) => invigilation.clear(actor, id),
    referCheckIn(id, reason, actor = theHub) {
      const { attempt, flag } = invigilation.refer(actor, id, reason);
      if (attempt.finishedMs === null) seats.sealRecent(attempt, flag);
    },
  };
}
