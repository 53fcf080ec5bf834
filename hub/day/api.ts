import type { Attempt, Sitting, SittingOptions } from '../../protocol/staff.ts';
import type { DayRequest, Report, ReportKind, RoomView, SeatReadiness } from '../../protocol/staff-day.ts';

/** What organisers do before a sitting. `actor` is for the logs; the default is the hub itself. */
export interface Planning {
  /** Seats learn of it at once. Leaving `quizPassword` out keeps the stored one, and an empty one removes it. */
  updateSitting(id: string, options: SittingOptions, actor?: string): Sitting;
  /** Only one in which nobody has sat. */
  deleteSitting(id: string, actor?: string): void;
  /** Gives the seats, in their order, to those on the roster who have none. Returns how many are still without. */
  assignSeats(sitting: string, request: DayRequest<'assignSeats'>, actor?: string): number;
}

/** What invigilators do in the room. Each act goes in the sitting's log and the audit log. */
export interface RoomDesk {
  /** The attempt, its pseudonym, time and flags go with the candidate. */
  moveSeat(from: string, to: string, actor?: string): Attempt;
  /** Their behaviour is flagged from now on, at any seat, as when they open the exam themselves. */
  beginExam(seat: string, actor?: string, atMs?: number): void;
  startBreak(seat: string, actor?: string): void;
  endBreak(seat: string, actor?: string): void;
  pauseRoom(sitting: string, request?: DayRequest<'pause'>, actor?: string): void;
  resumeRoom(sitting: string, actor?: string): void;
  /** Without a seat, an announcement to the room. */
  sendMessage(sitting: string, request: DayRequest<'message'>, actor?: string): void;
  grantTime(sitting: string, request: DayRequest<'grantTime'>, actor?: string): void;
  recordTimeLost(sitting: string, request: DayRequest<'timeLost'>, actor?: string): void;
  noteIncident(sitting: string, request: DayRequest<'incident'>, actor?: string): void;
  recordLateArrival(sitting: string, request: DayRequest<'lateArrival'>, actor?: string): void;
  /** It is undone when they arrive. */
  markNoShow(sitting: string, request?: DayRequest<'noShow'>, actor?: string): void;
  lowerHand(seat: string, actor?: string): void;
  /** Takes a raised hand or a proctor's message, by its entry's id, off the list of calls. */
  answerCall(entry: string, actor?: string): void;
  /** Records what an invigilator saw of a possible stand-in, and clears the call. The case stays for an officer. */
  checkStandIn(attempt: string, request: DayRequest<'standInChecked'>, actor?: string): void;
  /** Finishes every attempt, closes the boxes, and marks whoever never came as a no-show. */
  endSitting(sitting: string, actor?: string): void;
}

export interface DayDesk extends Planning, RoomDesk {
  /** Asks each of the sitting's seats to measure itself, and resolves when all have answered or timed out. */
  checkReadiness(sitting: string, seats?: readonly string[]): Promise<SeatReadiness[]>;
  readiness(sitting: string): SeatReadiness[];
  roomView(sitting: string): RoomView;
  /** Times are written in `timeZone`, or else the hub's. */
  report(sitting: string, kind: ReportKind, timeZone?: string): Report;
}
