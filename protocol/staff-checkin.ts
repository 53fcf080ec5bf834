import { z } from 'zod';
import type { Consent, HelpReason, Liveness, Vacancy } from './checkin.ts';
import { rulesSchema } from './rules.ts';
import { type Candidate, candidateDetailsSchema, type Sitting } from './staff.ts';

/** Why a check-in needs an invigilator. None is a refusal. */
export type Hold =
  | HelpReason
  | 'in-person'
  | 'withdrew'
  | 'too-many-tries'
  | 'already-seated'
  | 'no-photo'
  | 'face-review'
  | 'face-mismatch'
  | 'liveness'
  | 'same-face'
  | 'wrong-code'
  | 'unknown-id';

/** `portrait` is from a card, and `recheck` is the latest face that was a mismatch. */
export type CaptureRole = 'portrait' | 'reception' | 'check-in' | 'recheck';

/** Of a zip of photos, which the hub holds in memory. `invigil cohort import` takes more. */
export const uploadBytes = 256 * 2 ** 20;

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
  accommodate: rulesSchema.pick({ detectorsOff: true }).extend({ candidate: z.string() }),
  removePhotos: z.object({ studentId, capturesOnly: z.boolean() }),
};
export type OpeningOptions = z.input<typeof checkInStaffRequests.open>;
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

export interface WaitingCheckIn extends FacePair, OpenBox {
  hold: Hold;
  /** Admitted while the hub was away, and sitting meanwhile. */
  provisional: boolean;
  consent: Consent['choice'] | null;
  liveness: Liveness['outcome'] | null;
  /** Where this student number is seated already. */
  seatedAt: string | null;
  /** Where this face has been seen under another number. */
  sameFaceAt: string | null;
}

export interface CheckInRoom {
  sittings: (Sitting & { listed: number; withPhoto: number; admitted: number })[];
  open: OpenBox[];
  closedSeats: string[];
  waiting: WaitingCheckIn[];
  /** Seated now, with a proxy case that nobody has decided. */
  standIns: (FacePair & { reason: string })[];
}

export interface RosterEntry extends Candidate {
  studentId: string;
  detectorsOff: z.infer<typeof rulesSchema>['detectorsOff'];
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
  rejected: { file: string; why: string }[];
}

export type GroupErrors = { group: string } & Record<
  'impostorsMatched' | 'genuineUnmatched' | 'genuineMismatched',
  { errors: number; of: number }
>;

export interface CohortView {
  survey: CohortSurvey;
  inUse: { embedder: string | null; head: boolean; classifier: string | null };
  job: CohortJob | null;
  /** From the last training, on held-out photos. */
  verifiers: { name: string; used: boolean; groups: readonly GroupErrors[] }[];
}
