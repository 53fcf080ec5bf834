import { z } from 'zod';
import type { Consent, HelpReason, Liveness, Vacancy } from './checkin.ts';
import { rulesSchema } from './rules.ts';
import { type Candidate, candidateDetailsSchema } from './staff.ts';
import { type LogEntry, maxExtraMinutes, type SittingSummary } from './staff-day.ts';

/** Why a check-in needs an invigilator. None is a refusal. */
export type Hold =
  | HelpReason
  | 'in-person'
  | 'withdrew'
  | 'too-many-tries'
  | 'already-seated'
  | 'already-finished'
  | 'no-photo'
  | 'face-review'
  | 'face-mismatch'
  | 'liveness'
  | 'same-face'
  | 'wrong-code'
  | 'unknown-id';

/** `portrait` is from a card, and `recheck` is the latest face that was a mismatch. */
export type CaptureRole = 'portrait' | 'reception' | 'check-in' | 'recheck';

export const rosterFields = [
  'studentId',
  'name',
  'givenName',
  'familyName',
  'group',
  'photo',
  'role',
  'status',
] as const;
export type RosterField = (typeof rosterFields)[number];

const { studentId } = candidateDetailsSchema.shape;

export const checkInStaffRequests = {
  open: z.object({
    sitting: z.string(),
    seats: z.array(z.string()).min(1).max(500),
    desk: z.enum(['seat', 'reception']).default('seat'),
  }),
  close: z.object({ seats: z.array(z.string()).max(500) }),
  /** With a name, someone who is not on the roster is added to it. */
  name: z.object({ studentId, name: z.string().trim().max(200).default('') }),
  admit: z.object({ inPerson: z.boolean().default(false), note: z.string().trim().max(1000).default('') }),
  /** What is left out stays as it is. */
  accommodate: z.object({
    candidate: z.string(),
    detectorsOff: rulesSchema.shape.detectorsOff.unwrap().optional(),
    extraMinutes: z.int().min(0).max(maxExtraMinutes).optional(),
    seat: z.string().nullable().optional(),
  }),
  /** The heading of each field's column. An empty one means none, and a field left out is found by the hub. */
  columns: z.partialRecord(z.enum(rosterFields), z.string().max(200)),
  removePhotos: z.object({ studentId, capturesOnly: z.boolean() }),
};
export type OpeningOptions = z.input<typeof checkInStaffRequests.open>;
export type Accommodating = z.input<typeof checkInStaffRequests.accommodate>;
export type Naming = z.input<typeof checkInStaffRequests.name>;
export type Admitting = z.input<typeof checkInStaffRequests.admit>;

export interface OpenBox extends Pick<Vacancy, 'sitting' | 'desk'> {
  seat: string;
}

/** Two faces for a person to compare. */
export interface FacePair {
  /** The check-in's, which is also its attempt's. */
  id: string;
  seat: string;
  person: Candidate | null;
  sinceMs: number;
  reference: { id: string; role: CaptureRole | 'on-file' } | null;
  shown: { id: string; role: CaptureRole } | null;
}

/** One of the faces in a stand-in's case. */
export interface CaseFace {
  role: CaptureRole | 'on-file';
  /** In base64. */
  jpeg: string;
  /** Against the face that it was checked with. Higher is more alike. */
  score: number | null;
}

export interface WaitingCheckIn extends FacePair, OpenBox {
  hold: Hold;
  /** Admitted while the hub was away, and sitting meanwhile. */
  provisional: boolean;
  consent: Consent['choice'] | null;
  liveness: Liveness['outcome'] | null;
  /** Where this student number is seated already. */
  seatedAt: string | null;
  /** When this student number last finished in this sitting. */
  finishedMs: number | null;
  /** Where this face has been seen under another number. */
  sameFaceAt: string | null;
}

/** Seated now, with a proxy case that no officer has decided and no invigilator has looked into. */
export interface StandIn extends FacePair {
  caseId: string;
  reason: string;
}

/** All that needs an invigilator, the longest waiting first. */
export interface Calls {
  waiting: WaitingCheckIn[];
  standIns: StandIn[];
  /** Raised hands and proctors' messages. */
  requests: LogEntry[];
}

export interface RosterEntry extends Candidate {
  studentId: string;
  detectorsOff: z.infer<typeof rulesSchema>['detectorsOff'];
  extraMinutes: number;
  /** Where they are meant to sit. */
  seat: string | null;
}

export type Attendance = 'expected' | 'arrived' | 'no-show' | 'seated' | 'finished';
export type RosterFilter = 'all' | 'absent' | 'arranged' | 'no-photo';

export interface RosterView {
  sitting: SittingSummary;
  /** One page of those that fit the search, of whom there are `found`. */
  entries: (RosterEntry & {
    onFile: 'photo' | 'none' | 'declined';
    attendance: Attendance;
    seatedAt: string | null;
    /** Given on the day, to them or to the room, beside the `extraMinutes` that were arranged. */
    grantedMinutes: number;
  })[];
  found: number;
  /** From 0. */
  page: number;
  enrolledSeats: string[];
  assignedSeats: string[];
  freeSeats: string[];
}

export const rosterPageSize = 50;

/** What importing a file would do. */
export interface RosterPreview {
  headings: readonly string[];
  columns: Partial<Record<RosterField, string>>;
  /** The first few, of `candidateCount`. */
  candidates: readonly { studentId: string; name: string; group?: string }[];
  candidateCount: number;
  /** The first of them, those that block the import before the others. */
  problems: readonly { row: number; message: string; blocking: boolean }[];
  problemCount: number;
  blockingCount: number;
  skippedCount: number;
  /** How many of the file's candidates are on the roster already, and how many there are not in the file. */
  kept: number;
  missing: number;
  /** The first of those whom the centre knows under another name, which would change in every sitting and case. */
  renamings: readonly { row: number; studentId: string; was: string; name: string }[];
  renamingCount: number;
}

export interface RosterImport {
  added: number;
  /** On the sitting's roster already. */
  kept: number;
  removed: number;
  /** Student numbers that the centre knew under another name. */
  renamed: string[];
}

export interface CohortSurvey {
  people: number;
  photos: number;
  groups: readonly { group: string; people: number; photos: number; share: number }[];
  duplicates: readonly { studentIds: [string, string] }[];
  /** Student numbers whose photos show more than one person. */
  mixed: readonly string[];
}

export interface CohortJob {
  kind: 'import' | 'training';
  running: boolean;
  failed: boolean;
  /** Once it has ended, its outcome. */
  progress: string;
  /** The first of them, of `rejectedCount`. */
  rejected: { file: string; why: string }[];
  rejectedCount: number;
}

export type GroupErrors = { group: string } & Record<
  'impostorsMatched' | 'genuineUnmatched' | 'genuineMismatched',
  { errors: number; of: number }
>;

export interface TrainingSummary {
  trainedMs: number;
  people: number;
  /** On held-out photos. `used` is as that training left it. */
  verifiers: { name: string; used: boolean; groups: readonly GroupErrors[] }[];
}

export interface CohortView {
  /** The last that has finished. In a large database the next takes minutes. */
  survey: CohortSurvey | null;
  isSurveying: boolean;
  inUse: { embedder: string | null; head: boolean; classifier: string | null };
  job: CohortJob | null;
  /** The last that was started from the console. */
  training: TrainingSummary | null;
}
