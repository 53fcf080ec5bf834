import { z } from 'zod';
import { type Rules, rulesSchema } from './rules.ts';

/*
 * Check-in and identity re-checks, between a seat and its hub.
 *
 * The seat makes up a check-in's id, and the attempt that follows takes that same id. The hub decides each step: it
 * answers every request with the check-in's `Standing`, and the seat shows that. No standing is a refusal. A request
 * may come twice, and then changes nothing. One that is out of its place just gets the present standing. A new
 * check-in at a seat ends the one before it there.
 *
 *   at a seat      begin → identify… → show-face → admitted
 *   at reception   begin → identify… → show-face → seat-code
 *   with that code redeem-code → show-face (against the face from reception) → admitted
 *   in person      begin → identify… → invigilator → admitted, or seat-code
 *   any setback    → invigilator → admitted, or seat-code
 *   hub away       the seat admits on the sitting's code, and later submits admit-offline
 *
 * Names, numbers, codes and pictures travel only in bodies (checkin-bodies.ts), because the outbox seals those alone.
 */

/** Raise it whenever the notice's words change: a consent is recorded with it. */
export const noticeVersion = 1;

/** `declined` and `face-covering` lead to supervision in person. For them no crop is ever sent. */
export const consentSchema = z.object({
  choice: z.enum(['agreed', 'declined', 'face-covering']),
  noticeVersion: z.int().positive(),
  /** A separate consent, off unless ticked: a check-in picture may join the centre's own face database. */
  keepCapture: z.boolean().optional(),
});
export type Consent = z.infer<typeof consentSchema>;

/** `head-only` and `eyes-only` are the accessible challenges. Only `passed` may admit without an invigilator. */
export const livenessSchema = z.object({
  method: z.enum(['turn-and-look', 'head-only', 'eyes-only']),
  outcome: z.enum(['passed', 'failed', 'not-tried']),
});
export type Liveness = z.infer<typeof livenessSchema>;

/** What a seat keeps of the invigilator's per-sitting code: enough to check it, not to read it. See codes.ts. */
export const codeVerifierSchema = z.object({ salt: z.base64url(), hash: z.base64url() });
export type CodeVerifier = z.infer<typeof codeVerifierSchema>;

/**
 * A box that staff have opened for check-in. It travels in the assignment message as `vacancy`, beside `assignment`
 * and together with the `clipKey`; it is null while the box is closed or taken. The seat saves it, for a start without
 * the hub, so it holds nothing of any candidate.
 */
export const vacancySchema = z.object({
  sitting: z.string().max(100),
  title: z.string().max(200),
  /** A reception kiosk hands out seat codes, one candidate after another, and monitors nobody. */
  desk: z.enum(['seat', 'reception']),
  /** The sitting's own, for a candidate admitted while the hub is away. */
  rules: rulesSchema,
  offlineCode: codeVerifierSchema,
  /** For the notice: how long face crops are kept after the exam. */
  captureDays: z.int().positive(),
});
export type Vacancy = z.infer<typeof vacancySchema>;

/**
 * How a seated candidate's identity is watched. It travels in the assignment as `identity`.
 * - `rechecked`: the hub has a check-in face, and the seat sends re-checks.
 * - `in-person`: no crop and no face-based flag. The hub narrows the rules with `inPersonRules`.
 * - `unchecked`: staff seated them directly, with no consent or face. They are monitored, and no crop is sent.
 */
export const identityWatchSchema = z.enum(['rechecked', 'in-person', 'unchecked']).default('unchecked');
export type IdentityWatch = z.infer<typeof identityWatchSchema>;

const faceBasedKinds = ['gaze-off-screen', 'head-turned', 'movement', 'absent', 'second-person'] as const;

/** Leaves phone, book and camera faults. */
export function inPersonRules(rules: Rules): Rules {
  return { ...rules, detectorsOff: [...new Set([...rules.detectorsOff, ...faceBasedKinds])] };
}

export const standingSchema = z.discriminatedUnion('step', [
  /** Nobody on the roster fits yet, or the seat code was wrong, used or expired. */
  z.object({ step: z.literal('unidentified') }),
  /** `needsPortrait`: the roster has no photo, so the seat adds its picture of the card if it has one. */
  z.object({ step: z.literal('face'), needsPortrait: z.boolean() }),
  /** Staff see it in their console. The seat asks `check-in-standing` every second. */
  z.object({ step: z.literal('invigilator') }),
  /** The hub sends the assignment, whose `attempt` is the check-in's id, before this answer. */
  z.object({ step: z.literal('admitted') }),
  /** Reception's result: good once, at any open seat of the sitting. */
  z.object({ step: z.literal('seat-code'), code: z.string().max(20), minutes: z.int().positive() }),
  /** The hub knows no such check-in, staff cleared it, or the box is closed. The kiosk goes back to its notice. */
  z.object({ step: z.literal('over') }),
]);
export type Standing = z.infer<typeof standingSchema>;

/** Why the seat itself calls an invigilator. The hub has reasons of its own, such as a face that does not match. */
export const helpReasonSchema = z.enum(['asked', 'card-unread', 'code-refused', 'no-face', 'camera-fault']);
export type HelpReason = z.infer<typeof helpReasonSchema>;

/** `return` follows an absence, a break or a lost camera; `follow-up` an answer other than `match`. */
export const recheckCauseSchema = z.enum(['flag', 'return', 'random', 'follow-up']);
export type RecheckCause = z.infer<typeof recheckCauseSchema>;

/** The mean time between random re-checks: soon enough that the repeats after a mismatch reach staff within 90 s. */
export const usualRoundSeconds = 54;

/** `not-possible`: no usable crop, or nothing to compare it with. */
export const recheckResultSchema = z.enum(['match', 'review', 'mismatch', 'not-possible']);
export type RecheckResult = z.infer<typeof recheckResultSchema>;

const checkIn = z.uuid();
const done = z.object({});
/** The seat's clock, as in a flag. */
const seatSeconds = z.number().min(0).max(1e10);

/** Part of `seatRequests`. Each body's schema is in `bodies`, under the same name. */
export const checkInRequests = {
  /** Records the consent. Answered `unidentified`. */
  'begin-check-in': { request: z.object({ checkIn, consent: consentSchema }), answer: standingSchema },
  /**
   * Body: the latest readings of a card, or a typed or scanned ID. Asked again and again while `unidentified`. A match
   * is answered `face`, or `invigilator` for one who sits in person or is already seated elsewhere.
   */
  identify: { request: z.object({ checkIn }), answer: standingSchema },
  /**
   * Body: the code. It starts a check-in at a seat, which takes over the candidate and consent from reception. Answered
   * `face`; `admitted` for one who sits in person; `unidentified` for a bad code, after which the same id may try again.
   */
  'redeem-code': { request: z.object({ checkIn }), answer: standingSchema },
  /**
   * Body: crops, and the card. A match with liveness passed is answered `admitted` or `seat-code`, and all else
   * `invigilator`. The seat has already offered a failed challenge again. The crops are the check-in face.
   */
  'show-face': { request: z.object({ checkIn, liveness: livenessSchema }), answer: standingSchema },
  /**
   * At any step, also before the candidate is known: staff then name them. Body: any crops that the seat has, which is
   * none before the face check. Answered `invigilator`, and starts the check-in if a bad seat code left none.
   */
  'call-invigilator': { request: z.object({ checkIn, reason: helpReasonSchema }), answer: standingSchema },
  'check-in-standing': { request: z.object({ checkIn }), answer: standingSchema },
  /** The candidate started again or walked away. Whatever was sent for an unfinished check-in is deleted. */
  'abandon-check-in': { request: z.object({ checkIn }), answer: done },

  // The rest are submissions: they go through the outbox, and may be hours old.

  /**
   * An invigilator admitted someone while the hub was away. The seat has monitored them since `at`, as attempt
   * `checkIn`, and delivers this ahead of every flag. The hub must start that attempt whatever it finds, and send the
   * assignment before the receipt, or the flags that follow are lost. It checks the code, the ID and the face; any that
   * fails leaves the admission provisional, for staff to settle. The check-in may have been begun before the hub went.
   */
  'admit-offline': {
    request: z.object({
      checkIn,
      sitting: vacancySchema.shape.sitting,
      at: seatSeconds,
      consent: consentSchema,
      liveness: livenessSchema,
      /** Wrong codes typed at this seat beforehand. */
      wrongCodes: z.int().nonnegative(),
    }),
    answer: done,
  },
  /**
   * The seat has already stopped its crops and face-based flags. The hub deletes the attempt's crops and embeddings,
   * tells staff, and sends the assignment again as `in-person`.
   */
  'withdraw-consent': { request: z.object({ attempt: z.uuid(), at: seatSeconds }), answer: done },
  /**
   * Body: up to three crops from good frames, or none if there were none. Each flag of a `rechecked` attempt is
   * followed at once by one that names it in `flags`, so its case need not wait for a time-out. A flag's crops are from
   * the seconds up to its raising, and may have been in the re-check before. The hub replies with `recheck-answer`.
   */
  recheck: {
    request: z.object({
      recheck: z.uuid(),
      attempt: z.uuid(),
      cause: recheckCauseSchema,
      flags: z.array(z.uuid()).max(20),
      at: seatSeconds,
    }),
    answer: done,
  },
  /** A gap in the evidence: the seat dropped these flags' clips, or could not make them. */
  'clips-lost': {
    request: z.object({ flags: z.array(z.uuid()).max(100), cause: z.enum(['disk-full', 'not-encoded']) }),
    answer: done,
  },
};
export type CheckInRequests = typeof checkInRequests;

/** Part of `hubRequests`. */
export const recheckAnswers = {
  /**
   * For every re-check. After `mismatch` the seat checks again within seconds, so the hub can wait for repeats. The seat
   * holds each re-check's plain clip sealed until this comes. When the re-check opened a proxy case, `proxyFlag` is the
   * `flagId` that the hub raised for it, and the seat sends that clip under it; ask again until the seat answers.
   * `clipSent` is false when the seat no longer has it, as after a restart.
   */
  'recheck-answer': {
    request: z.object({
      recheck: z.uuid(),
      /** Null puts a random re-check off, unread, because the hub is behind. The seat makes another within a minute or so. */
      result: recheckResultSchema.nullable(),
      proxyFlag: z.uuid().nullable(),
      /** In place of `usualRoundSeconds`, from a hub that has more seats than it could re-check so often. */
      roundSeconds: z.number().min(usualRoundSeconds).optional(),
    }),
    answer: z.object({ clipSent: z.boolean() }),
  },
};
