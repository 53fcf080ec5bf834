import { z } from 'zod';
import type { IdentityWatch } from './checkin.ts';
import { maxMessageLength } from './exam.ts';
import type { HidingMode, Rules } from './rules.ts';
import type { Candidate, Invitation, Occupant, Sitting, StoredFlag } from './staff.ts';

/** A working day. More is a slip of the keyboard. */
export const maxExtraMinutes = 480;
export const maxNoteLength = 2000;

const minutes = z.int().min(1).max(maxExtraMinutes);
const note = z.string().trim().max(maxNoteLength);
/** Left out, the act concerns the whole room. */
const seat = z.string().optional();
/** In place of `seat`, for someone on the roster who has left theirs. */
const candidate = z.string().optional();

export const dayRequests = {
  assignSeats: z.object({ seats: z.array(z.string()).min(1).max(1000), shuffle: z.boolean().default(false) }),
  move: z.object({ to: z.string() }),
  pause: z.object({ note: note.default('') }),
  message: z.object({ seat, text: z.string().trim().min(1).max(maxMessageLength) }),
  /** Negative minutes take back a grant made by mistake. */
  grantTime: z.object({
    seat,
    minutes: z
      .int()
      .min(-maxExtraMinutes)
      .max(maxExtraMinutes)
      .refine((value) => value !== 0, 'Give a number of minutes other than 0'),
    note: note.default(''),
  }),
  incident: z.object({ seat, candidate, note: note.min(1) }),
  timeLost: z.object({ seat, candidate, minutes, note: note.min(1), giveBack: z.boolean().default(false) }),
  lateArrival: z.object({
    candidate: z.string(),
    minutes: minutes.or(z.literal(0)).default(0),
    note: note.default(''),
  }),
  /** Without `candidate`, everyone on the roster who has not come. */
  noShow: z.object({ candidate: z.string().optional() }),
  standInChecked: z.object({ samePerson: z.boolean(), note: note.min(1) }),
};
export type DayRequest<Name extends keyof typeof dayRequests> = z.input<(typeof dayRequests)[Name]>;

/** These last a while, and are open until they have an end. */
export const lastingKinds = ['break', 'pause', 'outage', 'hand', 'proctor-message', 'no-show'] as const;
export type LogKind =
  | (typeof lastingKinds)[number]
  | 'message'
  | 'exam-begun'
  | 'extra-time'
  /** A change to the extra time on the roster, while they sit. The roster holds the total. */
  | 'time-arranged'
  | 'incident'
  | 'time-lost'
  | 'move'
  | 'late-arrival'
  | 'stand-in-checked';

/** One line of a sitting's log. With no seat and no person, it concerns the whole room. */
export interface LogEntry {
  id: string;
  sitting: string;
  kind: LogKind;
  atMs: number;
  untilMs: number | null;
  actor: string;
  text: string;
  minutes: number | null;
  seat: string | null;
  attempt: string | null;
  person: Candidate | null;
}

export interface SittingSummary extends Sitting {
  phase: 'before' | 'during' | 'after';
  pausedSinceMs: number | null;
  /** With the room's pauses and extra time. */
  roomEndsAt: number | null;
  counts: Record<
    'listed' | 'withPhoto' | 'withSeat' | 'openBoxes' | 'seated' | 'finished' | 'noShows' | 'toDecide',
    number
  >;
}

export interface SittingList {
  /** Newest first. */
  sittings: SittingSummary[];
  more: boolean;
  hidingWarnings: Record<HidingMode, string | null>;
}

export interface PlanView extends Pick<SittingList, 'hidingWarnings'> {
  sitting: SittingSummary;
  invitations: Invitation[];
  readiness: Record<SeatReadiness['state'], number>;
  openSeats: string[];
  closedSeats: string[];
  assignedSeats: string[];
}

export const readinessChecks = [
  'camera',
  'light',
  'frameRate',
  'provider',
  'clock',
  'disk',
  'displays',
  'temperature',
  'exam',
] as const;
export type ReadinessCheck = (typeof readinessChecks)[number];

export interface Finding {
  level: 'fine' | 'warning' | 'fault' | 'unknown';
  value: string;
  /** What to do about a warning or a fault. */
  fix?: string;
}

export interface SeatReadiness {
  seat: string;
  state: 'offline' | 'no-answer' | 'fault' | 'warning' | 'checking' | 'unchecked' | 'ready';
  checkedMs: number | null;
  findings: Record<ReadinessCheck, Finding> | null;
}

export interface ReadinessView {
  sitting: SittingSummary;
  seats: SeatReadiness[];
}

export interface SeatedCandidate extends Occupant {
  person: Candidate;
  /** `in-doubt` while a stand-in's case is undecided. */
  identity: IdentityWatch | 'in-doubt';
  endsAt: number | null;
  extraMinutes: number;
}

export interface MapSeat {
  seat: string;
  connected: boolean;
  desk: 'seat' | 'reception' | null;
  checkingIn: boolean;
  /** What waits for an invigilator under Calls. */
  call: 'check-in' | 'stand-in' | null;
  /** Whom the roster puts here, until they have come. */
  expected: Candidate | null;
  occupant: SeatedCandidate | null;
}

export interface RoomView {
  sitting: SittingSummary;
  /** The hub's clock, since a tablet's may be wrong. */
  nowMs: number;
  seats: MapSeat[];
  /** Where someone could be moved: empty, and connected. */
  freeSeats: string[];
  /** Every open entry and the latest others, newest first. */
  log: LogEntry[];
}

/** What else an officer should know before deciding a case. */
export interface CaseContext {
  sitting: Sitting;
  detectorsOff: Rules['detectorsOff'];
  /** The room's entries and the candidate's, oldest first. */
  log: LogEntry[];
  otherCases: StoredFlag[];
}

export const reportKinds = ['attendance', 'incidents', 'flag-rates'] as const;
export type ReportKind = (typeof reportKinds)[number];

/** The same cells go on the page and in the CSV. */
export interface Report {
  figures: [label: string, value: number | string][];
  headings: string[];
  rows: (string | number)[][];
  footnote: string;
}

export interface ReportView extends Report {
  sitting: SittingSummary;
  /** The page gets the first rows, and the CSV all. */
  rowCount: number;
}

const logTitles: Record<LogKind, string> = {
  break: 'Break',
  pause: 'Room paused',
  outage: 'Not monitored',
  hand: 'Hand raised',
  'proctor-message': 'From a proctor',
  'no-show': 'No-show',
  message: 'Message',
  'exam-begun': 'Opened the exam',
  'extra-time': 'Extra time',
  'time-arranged': 'Arranged time changed',
  incident: 'Incident',
  'time-lost': 'Time lost',
  move: 'Seat move',
  'late-arrival': 'Late arrival',
  'stand-in-checked': 'Identity checked in person',
};

export function titleOf({ kind, person }: LogEntry): string {
  return kind === 'message' && !person ? 'Announcement' : logTitles[kind];
}
