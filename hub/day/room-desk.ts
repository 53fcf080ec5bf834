import type { Attempt } from '../../protocol/staff.ts';
import { dayRequests, type LogEntry, type LogKind } from '../../protocol/staff-day.ts';
import { UserError } from '../../protocol/user-error.ts';
import { type AuditEvent, theHub } from '../audit/events.ts';
import { checked } from '../store/checked.ts';
import { checkSeatName } from '../store/sittings.ts';
import type { RoomDesk } from './api.ts';
import { type Subject, subjectOf } from './log-store.ts';
import { announce, type DayParts, openIn, underWayIn } from './parts.ts';
import { hasBegun, minutesOf } from './timing.ts';

const unseenAtSeats: readonly AuditEvent[] = ['incident-noted', 'no-show-marked'];

/** Raised hands and proctors' messages that nobody has answered, oldest first, each with its candidate's present seat. */
export function openRequests({ log, sittings }: DayParts['records']): LogEntry[] {
  return [...log.open('hand'), ...log.open('proctor-message')]
    .map((entry) => ({ ...entry, seat: sittings.attempt(entry.attempt ?? '')?.seat ?? entry.seat }))
    .sort((a, b) => a.atMs - b.atMs);
}

export function openRoomDesk(parts: DayParts): RoomDesk {
  const { records, room, seats, desk } = parts;
  const { atomically, sittings, rosters, checkIns, cases, log, audit } = records;

  /** Commits the work with its audit entry, and only then tells the seats. Free text stays out of the audit log. */
  function act(actor: string, event: AuditEvent, subject: Subject, work: () => void, note?: string): void {
    const { sitting, seat, attempt, candidate } = subject;
    atomically(() => {
      work();
      audit.record(actor, event, { subject: attempt ?? sitting, candidate, note });
    });
    if (unseenAtSeats.includes(event)) return;
    for (const each of underWayIn(records, sitting))
      if (candidate ? each.candidate === candidate : !seat) announce(parts, each);
  }

  function subjectIn(sitting: string, seat?: string): Subject {
    sittings.get(sitting);
    if (seat === undefined) return { sitting };
    checkSeatName(seat);
    const attempt = room.attemptAt(seat);
    return attempt?.sitting === sitting ? subjectOf(attempt) : { sitting, seat };
  }

  function seatedIn(sitting: string, seat?: string): Subject {
    const subject = subjectIn(sitting, seat);
    if (seat === undefined || subject.attempt) return subject;
    throw new UserError(`Nobody is at seat ${seat} in this sitting. Look at the room again.`);
  }

  function listedIn(sitting: string, candidate: string): Subject {
    rosters.entry(sitting, candidate);
    return { sitting, candidate };
  }

  function extraMinutesOf({ sitting, candidate }: Subject): number {
    const arranged = candidate ? (rosters.entries(sitting, candidate)[0]?.extraMinutes ?? 0) : 0;
    return arranged + minutesOf(log.bearingOn(sitting, candidate), 'extra-time');
  }

  /** Doing either twice changes nothing, as when two invigilators press at once. */
  function begin(actor: string, event: AuditEvent, kind: LogKind, subject: Subject, text?: string): void {
    if (log.open(kind, subject).length === 0) act(actor, event, subject, () => log.add(actor, kind, subject, { text }));
  }

  function end(actor: string, event: AuditEvent, kind: LogKind, subject: Subject): void {
    const open = log.open(kind, subject);
    if (open.length > 0) act(actor, event, subject, () => log.close(open));
  }

  /** Someone who was seen to arrive is no no-show, even if they never sat. */
  function unheardOf(sitting: string): string[] {
    const late = log.inSitting(sitting).filter(({ kind }) => kind === 'late-arrival');
    const arrived = new Set(late.map(({ person }) => person?.id));
    return rosters.idsIn(sitting).filter((candidate) => !arrived.has(candidate));
  }

  function markAbsent(actor: string, sitting: string, candidates: readonly string[]): void {
    const came = sittings.attemptsIn(sitting).map(({ candidate }) => candidate);
    const settled = new Set([...came, ...log.open('no-show', { sitting }).map(({ person }) => person?.id)]);
    const absent = candidates.filter((candidate) => !settled.has(candidate));
    for (const candidate of absent) log.add(actor, 'no-show', { sitting, candidate });
  }

  return {
    moveSeat(from, to, actor = theHub) {
      const was = room.occupantOf(from);
      if (!records.boxes.all().some(({ seat, revoked }) => seat === to && !revoked)) {
        throw new UserError(`No box is enrolled as seat ${JSON.stringify(to)}. Choose another seat.`);
      }
      const text = `From ${from} to ${to}`;
      const moved = atomically((): Attempt => {
        const moved = sittings.move(was, to);
        const checkIn = checkIns.get(was.id);
        if (checkIn) checkIns.save(checkIn, { seat: to });
        log.close(log.open('hand', subjectOf(was)));
        log.add(actor, 'move', subjectOf(was), { text });
        audit.record(actor, 'seat-moved', { subject: was.id, candidate: was.candidate, note: text });
        return moved;
      });
      room.release(was);
      seats.sendAssignment(from);
      announce(parts, moved);
      return moved;
    },
    beginExam(seat, actor = theHub, atMs = Date.now()) {
      const attempt = room.occupantOf(seat);
      if (hasBegun(log.bearingOn(attempt.sitting, attempt.candidate))) return;
      log.add(actor, 'exam-begun', subjectOf(attempt), { atMs });
      seats.sendAssignment(seat);
    },
    startBreak: (seat, actor = theHub) => begin(actor, 'break-started', 'break', subjectOf(room.occupantOf(seat))),
    endBreak: (seat, actor = theHub) => end(actor, 'break-ended', 'break', subjectOf(room.occupantOf(seat))),
    pauseRoom: (sitting, request = {}, actor = theHub) =>
      begin(actor, 'room-paused', 'pause', subjectIn(sitting), checked(dayRequests.pause, request).note),
    resumeRoom: (sitting, actor = theHub) => end(actor, 'room-resumed', 'pause', subjectIn(sitting)),
    lowerHand: (seat, actor = theHub) => end(actor, 'call-answered', 'hand', subjectOf(room.occupantOf(seat))),
    answerCall(id, actor = theHub) {
      const entry = openRequests(records).find((each) => each.id === id);
      const attempt = sittings.attempt(entry?.attempt ?? '');
      if (entry && attempt) act(actor, 'call-answered', subjectOf(attempt), () => log.close([entry]));
    },
    sendMessage(sitting, request, actor = theHub) {
      const { seat, text } = checked(dayRequests.message, request);
      const subject = seatedIn(sitting, seat);
      act(actor, 'message-sent', subject, () => log.add(actor, 'message', subject, { text }));
    },
    grantTime(sitting, request, actor = theHub) {
      const { seat, minutes, note: text } = checked(dayRequests.grantTime, request);
      const subject = seatedIn(sitting, seat);
      const granted = extraMinutesOf(subject);
      if (granted + minutes < 0) {
        throw new UserError(`Only ${granted} min were granted. To shorten the exam itself, edit the sitting.`);
      }
      const grant = (): boolean => log.add(actor, 'extra-time', subject, { minutes, text });
      act(actor, 'time-granted', subject, grant, `${minutes} min`);
    },
    recordTimeLost(sitting, request, actor = theHub) {
      const { seat, minutes, note: text, giveBack, candidate } = checked(dayRequests.timeLost, request);
      const subject = candidate ? listedIn(sitting, candidate) : seatedIn(sitting, seat);
      const record = (): void => {
        log.add(actor, 'time-lost', subject, { minutes, text });
        if (giveBack) log.add(actor, 'extra-time', subject, { minutes, text: 'For time lost' });
      };
      act(actor, 'time-lost', subject, record, `${minutes} min${giveBack ? ', given back' : ''}`);
    },
    noteIncident(sitting, request, actor = theHub) {
      const { seat, note: text, candidate } = checked(dayRequests.incident, request);
      const subject = candidate ? listedIn(sitting, candidate) : subjectIn(sitting, seat);
      act(actor, 'incident-noted', subject, () => log.add(actor, 'incident', subject, { text }));
    },
    recordLateArrival(sitting, request, actor = theHub) {
      const { candidate, minutes, note: text } = checked(dayRequests.lateArrival, request);
      const subject = listedIn(sitting, candidate);
      const record = (): void => {
        log.close(log.open('no-show', subject));
        log.add(actor, 'late-arrival', subject, { text });
        if (minutes > 0) log.add(actor, 'extra-time', subject, { minutes, text: 'For arriving late' });
      };
      act(actor, 'late-arrival', subject, record, `${minutes} min granted`);
    },
    markNoShow(sitting, request = {}, actor = theHub) {
      const { candidate } = checked(dayRequests.noShow, request);
      const subject = candidate ? listedIn(sitting, candidate) : subjectIn(sitting);
      if (candidate && sittings.attemptsOf(candidate).some((attempt) => attempt.sitting === sitting)) {
        throw new UserError('They have been admitted, so they are no no-show. Look at the roster again.');
      }
      const candidates = candidate ? [candidate] : unheardOf(sitting);
      act(actor, 'no-show-marked', subject, () => markAbsent(actor, sitting, candidates));
    },
    checkStandIn(id, request, actor = theHub) {
      const { samePerson, note } = checked(dayRequests.standInChecked, request);
      const standIn = desk.invigilation.standIns().find((each) => each.id === id);
      if (!standIn) throw new UserError('That call has been dealt with already. Look at the list again.');
      const subject = subjectOf(room.occupantOf(standIn.seat));
      const text = samePerson ? 'It is the candidate' : 'It may be someone else';
      const record = (): void => {
        for (const flag of records.flags.undecidedProxies())
          if (flag.attempt === id) cases.note(flag.id, actor, 'stand-in-checked', text, note);
        log.add(actor, 'stand-in-checked', subject, { text });
      };
      act(actor, 'stand-in-checked', subject, record, text);
    },
    endSitting(sitting, actor = theHub) {
      const subject = subjectIn(sitting);
      desk.closeCheckIn(openIn(records, sitting), actor);
      const taken = underWayIn(records, sitting).map(({ seat }) => seat);
      desk.finishAttempt(taken, actor);
      act(actor, 'sitting-ended', subject, () => {
        log.close([...log.open('pause', subject), ...log.open('proctor-message', subject)]);
        markAbsent(actor, sitting, unheardOf(sitting));
      });
    },
  };
}
