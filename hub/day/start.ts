import type { Attempt } from '../../protocol/staff.ts';
import { theSeat } from '../audit/events.ts';
import { makeReport } from '../reports/reports.ts';
import type { DayDesk, RoomDesk } from './api.ts';
import { subjectOf } from './log-store.ts';
import { OutageWatch } from './outages.ts';
import { partingFrom } from './parting.ts';
import type { DayParts } from './parts.ts';
import { openPlanning } from './planning.ts';
import { ReadinessBoard } from './readiness.ts';
import { openRoomDesk } from './room-desk.ts';
import { hasStarted } from './timing.ts';
import { roomView } from './views.ts';

/** A seat speaks only for the attempt that is there now, so one that has been left cannot finish it. */
function answerCandidates({ records, room, seats, desk }: DayParts, { beginExam }: RoomDesk): void {
  const { atomically, log } = records;
  const whenAt = (seat: string, told: { attempt: string; at: number }, act: (own: Attempt, atMs: number) => void) => {
    const own = room.attemptAt(seat);
    if (own?.id === told.attempt) act(own, Math.max(own.startedMs, seats.clocks.hubMsOf(seat, told.at)));
    return {};
  };
  seats.exchange.answer('raise-hand', ({ id, raised, ...told }, _, seat) =>
    whenAt(seat, told, (attempt, atMs) => {
      atomically(() => {
        const open = log.open('hand', subjectOf(attempt));
        if (!raised) log.close(open, atMs);
        else if (open.length === 0 && log.add(theSeat(seat), 'hand', subjectOf(attempt), { id, atMs }))
          log.forgetClosed(attempt.id, 'hand');
      });
      seats.sendAssignment(seat);
    }),
  );
  seats.exchange.answer('begin-exam', (told, _, seat) =>
    whenAt(seat, told, (_attempt, atMs) => beginExam(seat, theSeat(seat), atMs)),
  );
  seats.exchange.answer('explain-parting', ({ attempt }, _, seat) => ({
    parting: partingFrom(records, attempt, seat),
  }));
  seats.exchange.answer('finish-attempt', (told, _, seat) =>
    whenAt(seat, told, (_attempt, atMs) => desk.finishAttempt(seat, theSeat(seat), atMs)),
  );
}

/** Starts all that belongs to running a sitting. Call `tick` every second. */
export function startDay(parts: DayParts): { desk: DayDesk; tick(): void } {
  const { records, room, seats } = parts;
  const [board, outages] = [new ReadinessBoard(parts), new OutageWatch(records, room)];
  const roomDesk = openRoomDesk(parts);
  answerCandidates(parts, roomDesk);
  let started = new Set<string>();

  /** The quiz password goes out when its sitting starts. */
  function noticeStarts(): void {
    const occupants = room.occupants();
    const sittings = [...new Set(occupants.map(({ sitting }) => sitting))].map((id) => records.sittings.get(id));
    const due = new Set(sittings.flatMap((each) => (each.hasQuizPassword && hasStarted(each) ? each.id : [])));
    for (const { seat, sitting } of occupants)
      if (due.has(sitting) && !started.has(sitting)) seats.sendAssignment(seat);
    started = due;
  }

  return {
    desk: {
      ...openPlanning(parts),
      ...roomDesk,
      checkReadiness: (sitting, only) => board.check(sitting, only).then(() => board.of(sitting)),
      readiness: (sitting) => board.of(sitting),
      roomView: (sitting) => roomView(parts, sitting),
      report: (sitting, kind, timeZone) => makeReport(records, sitting, kind, timeZone),
    },
    tick(): void {
      noticeStarts();
      outages.tick();
    },
  };
}
