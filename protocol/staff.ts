import { z } from 'zod';
import { type CaseState, decisionSchema, type Standing } from './cases.ts';
import { examPlanSchema } from './exam.ts';
import type { Presence } from './feed-messages.ts';
import type { CaseFlag } from './flag.ts';
import { type HidingMode, type Rules, rulesSchema } from './rules.ts';
import type { SeatStatus } from './seat-messages.ts';

export const roles = ['invigilator', 'officer', 'admin'] as const;
export type Role = (typeof roles)[number];

const text = (most: number): z.ZodString => z.string().trim().min(1).max(most);
/** Names of the hub's own actors have a colon or a capital, so no account can pass for one. */
export const accountNameSchema = z
  .string()
  .regex(
    /^(?!proctor-)[a-z][a-z0-9._-]{1,39}$/,
    'A user name, such as a.okafor, has 2 to 40 small letters, digits, ".", "-" and "_"',
  );
/** A stolen disk allows guessing offline, and an officer's passphrase is all that then guards the plain clips. */
export const minPassphraseLength = 15;
const typedSecret = z.string().max(200);
export const newPassphraseSchema = typedSecret.min(
  minPassphraseLength,
  `Use at least ${minPassphraseLength} characters, such as five unrelated words`,
);
const reasonSchema = z.string().trim().min(10, 'Give a reason of at least 10 characters').max(1000);

const sittingSchema = rulesSchema.omit({ detectorsOff: true }).extend({
  ...examPlanSchema.shape,
  /** Proctors see it. */
  title: text(120),
  /** Proctors get flags and clips, and no live frames. */
  clipsOnly: z.boolean().default(false),
});
export const sittingOptionsSchema = sittingSchema
  .extend({ quizPassword: typedSecret.optional() })
  .refine(({ startsAt, endsAt }) => endsAt === null || endsAt > (startsAt ?? 0), {
    path: ['endsAt'],
    message: 'A sitting must end after it starts',
  })
  .refine(({ site }) => !/^https?:\/\/[^/?#]*@/i.test(site?.url ?? ''), {
    path: ['site'],
    message: "Take the name and password out of the exam's address",
  });
export type SittingOptions = z.input<typeof sittingOptionsSchema>;
export type Sitting = z.infer<typeof sittingSchema> & { id: string; hasQuizPassword: boolean };

/** A2 comes before A10. */
export const seatOrder = new Intl.Collator('en', { numeric: true }).compare;

/** Without accents or case, so that "zoe" finds Zoé. */
export const searchable = (words: string): string => words.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();

/** A screenful. Whoever wants another candidate types more of the name. */
export const maxCandidatesFound = 50;

export const candidateDetailsSchema = z.object({ studentId: text(64), name: text(200) });
export type CandidateDetails = z.infer<typeof candidateDetailsSchema>;

export const seatingSchema = z.object({
  /** The sitting's id. */
  sitting: z.string(),
  seat: z.string(),
  candidate: candidateDetailsSchema.optional(),
  detectorsOff: rulesSchema.shape.detectorsOff,
});
export type SeatingOptions = z.input<typeof seatingSchema>;

/** The bodies of the staff routes' requests. */
export const staffRequests = {
  signIn: z.object({ name: z.string().max(100), passphrase: typedSecret }),
  changePassphrase: z.object({ current: typedSecret, next: newPassphraseSchema }),
  addAccount: z.object({ name: accountNameSchema, role: z.enum(roles) }),
  shareClipKey: z.union([z.object({ recoveryKey: typedSecret }), z.object({ passphrase: typedSecret })]),
  boxToken: z.object({ seat: z.string() }),
  invite: z.object({ sittings: z.array(z.string()).min(1).max(50), proctor: text(100), hours: z.number() }),
  flagByHand: z.object({ note: z.string().trim().max(1000).default('') }),
  openClip: z.object({ reason: reasonSchema, passphrase: typedSecret }),
  /** `repeats` are other cases of the same group, to be decided alike. */
  decide: z.object({ decision: decisionSchema, reason: reasonSchema, repeats: z.array(z.string()).default([]) }),
  hold: z.object({ held: z.boolean(), reason: reasonSchema }),
  reason: z.object({ reason: reasonSchema }),
};

export interface Account {
  name: string;
  role: Role;
  /** The passphrase was made by the hub, and is good only for choosing one's own. */
  mustChange: boolean;
  disabled: boolean;
  holdsClipKey: boolean;
}

export interface Candidate {
  id: string;
  studentId: string | null;
  name: string;
}

/** One candidate at one seat in one sitting. Proctors know it by its pseudonym alone. */
export interface Attempt {
  id: string;
  sitting: string;
  candidate: string;
  seat: string;
  pseudonym: string;
  rules: Rules;
  startedMs: number;
  finishedMs: number | null;
}

export type Occupant = Attempt & { presence: Presence; status: SeatStatus | null };

export interface Box {
  seat: string;
  expiresMs: number;
  revoked: boolean;
}

export type BoxStanding = Box & { connected: boolean };

export interface Invitation {
  id: string;
  proctor: string;
  sitting: string;
  expiresMs: number;
}

/** A flag and its case. All times are the hub's. */
export interface StoredFlag extends Pick<Attempt, 'sitting' | 'candidate' | 'seat' | 'pseudonym'> {
  id: string;
  group: string;
  attempt: string;
  revision: number;
  interrupted: boolean;
  /** In the seat's words, and so not fit for proctors. */
  reported: CaseFlag;
  standing: Standing;
  clip: { mode: HidingMode; start: number; end: number } | null;
  plainClip: { start: number; end: number } | null;
}

export interface TimelineEntry {
  atMs: number;
  actor: string;
  event: string;
  detail: string | null;
  note: string | null;
}

export type CaseSummary = StoredFlag & { person: Candidate; title: string };
export type CaseFile = CaseSummary & { timeline: TimelineEntry[]; expiresMs: number | null };

/** `repeats` are the other undecided cases that the proctor saw as one item with this one. */
export type CaseView = CaseFile & { repeats: string[] };

export interface CaseList {
  cases: CaseSummary[];
  counts: Partial<Record<CaseState, number>>;
  /** The one asked for, or else the last. */
  page: number;
  sittingTitle: string | null;
  /** More candidates may fit the search than it took. */
  tooManyFit: boolean;
}

export interface DiskState {
  /** At `full`, clips are being shed or left waiting at the seats. */
  level: 'fine' | 'low' | 'full';
  freeBytes: number;
}

export interface Overview {
  account: Account;
  disk: DiskState;
  feed: { connected: boolean; waiting: number };
  referred: number;
  /** Seats that need an invigilator. */
  calls: number;
}
