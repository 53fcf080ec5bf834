import { z } from 'zod';
import type { Verdict } from './feed-messages.ts';

export const caseStates = ['rechecking', 'review', 'dismissed', 'referred', 'decided', 'expired'] as const;
export type CaseState = (typeof caseStates)[number];

export const casesPerPage = 50;
export const caseFilterSchema = z.object({
  state: z.enum(caseStates).default('referred'),
  sitting: z.string().optional(),
  /** Part of a candidate's name or number. */
  search: z.string().trim().max(200).optional(),
  page: z.coerce.number().pipe(z.int().min(0)).default(0),
});
export type CaseFilter = z.infer<typeof caseFilterSchema>;

/** Why a case came to staff. */
export type Referral = 'proxy' | 'confirmed' | 'cannot-tell' | 'unreviewed' | 'reopened' | 'by-staff' | 'by-officer';

export const decisionSchema = z.enum(['upheld', 'cleared']);
export type Decision = z.infer<typeof decisionSchema>;

/** Where a flag stands. Each flag is one case, with the flag's id. */
export interface Standing {
  state: CaseState;
  /** When the state, or a proctor's verdict, last changed. */
  sinceMs: number;
  /** A fault of the equipment, which can never be found to be misconduct. */
  technical: boolean;
  /** Its re-check found a mismatch, and waited for another. */
  doubted?: boolean;
  /** Staff raised it, for reasons that proctors cannot read, so it goes to an officer whatever they say. */
  byStaff?: boolean;
  /** Whether proctors may see the flag. */
  onFeed: boolean;
  verdict: Verdict | null;
  referral: Referral | null;
  /** An officer has acted on the case, so proctors no longer can. */
  takenUp: boolean;
  decision: Decision | null;
  /** Held for appeal: nothing of it expires. */
  held: boolean;
}

/** How long a dismissed or cleared case can be reopened. Its evidence is deleted then. */
export const reopenDays = 14;

const days = z.int().min(1).max(3650);

export const retentionSchema = z.object({
  /** The clips of an upheld case, from its decision. The default covers a term and its appeals. */
  upheldDays: days.default(180),
  /** Crops and embeddings taken during an attempt, from its end. */
  captureDays: days.default(30),
  /** An attempt's record from its end, and a candidate's from when they were last added or seated. */
  recordDays: days.default(730),
});
export type Retention = z.infer<typeof retentionSchema>;
