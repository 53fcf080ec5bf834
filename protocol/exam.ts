import { z } from 'zod';

const secondsSince1970 = z.number().min(0).max(1e10);

/** A host name, which covers its subdomains too. */
export const hostSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(253)
  .regex(
    /^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/,
    'Give a host name, such as login.example.edu',
  );

/** Where the exam is sat. A box learns it before anyone checks in, so it holds no secret. */
export const examSiteSchema = z.object({
  url: z.url({ protocol: /^https?$/ }).max(2000),
  /** The sign-on and content hosts that the exam needs beside its own. */
  hosts: z.array(hostSchema).max(100).default([]),
});
export type ExamSite = z.infer<typeof examSiteSchema>;

/** A closed list, because proctors see it and free text could name someone. Paper has its own rule, `paperAllowed`. */
export const materials = ['calculator', 'dictionary', 'formula-sheet', 'notes', 'textbook', 'drink'] as const;
export const materialSchema = z.enum(materials);
export type Material = z.infer<typeof materialSchema>;

/** What the organiser sets for a sitting, beside its rules. Times are the hub's. */
export const examPlanSchema = z.object({
  room: z.string().trim().max(80).default(''),
  startsAt: secondsSince1970.nullable().default(null),
  endsAt: secondsSince1970.nullable().default(null),
  site: examSiteSchema.nullable().default(null),
  materials: z.array(materialSchema).default([]),
});
export type ExamPlan = z.infer<typeof examPlanSchema>;

export const maxMessageLength = 500;

/** Longer than a seat takes to start its camera. Until then neither the bar nor the room map raises an alarm. */
export const cameraStartSeconds = 20;

/** Enough to calibrate twice and read the ready screen. Not opening the exam holds off the flags no longer. */
export const graceMinutes = 5;

/**
 * When an exam counts as begun though its candidate has not opened it. Without an address it is started in some way
 * that the seat cannot see, so there is no opening to wait for.
 */
export function latestBeginning({ startsAt, site }: Pick<ExamPlan, 'startsAt' | 'site'>, admittedAt: number): number {
  return site ? Math.max(startsAt ?? 0, admittedAt) + 60 * graceMinutes : (startsAt ?? 0);
}

const addressed = z.object({ id: z.uuid(), at: secondsSince1970, to: z.enum(['room', 'candidate']) });

/** Staff's own words, or minutes that they have given or taken back, which the kiosk words in its language. */
export const examMessageSchema = z.union([
  addressed.extend({ text: z.string().max(maxMessageLength) }),
  addressed.extend({ minutes: z.int() }),
]);
export type ExamMessage = z.infer<typeof examMessageSchema>;

/**
 * How one attempt stands, as its seat is told in the assignment. It names nobody. Times are the hub's, and the seat
 * counts down from the assignment's `sentAt`, so a seat whose clock is wrong still shows the right time.
 */
export const examStandingSchema = examPlanSchema.omit({ room: true, endsAt: true }).extend({
  title: z.string(),
  /** With extra time and earlier pauses of the room added. Reaching it closes nothing. */
  endsAt: secondsSince1970.nullable(),
  /**
   * Either covers the screen and pauses the flags, and its end has identity re-checked. Time left stands still from
   * `since` in a pause of the room, and runs on in a break.
   */
  pause: z.object({ kind: z.enum(['break', 'room']), since: secondsSince1970 }).nullable(),
  /** Behaviour is flagged from then, or from when they open the exam. 0 once they have, at any seat. */
  beginsBy: secondsSince1970,
  /** Null when there is none, and until the sitting starts. */
  quizPassword: z.string().max(200).nullable(),
  /** The latest, oldest first. */
  messages: z.array(examMessageSchema).max(20),
  handRaised: z.boolean(),
});
export type ExamStanding = z.infer<typeof examStandingSchema>;

/** Why someone's attempt has left their seat. They have `finished` it themselves, and staff have `ended` it. */
const partingSchema = z.union([
  z.object({ why: z.enum(['finished', 'ended', 'unknown']) }),
  z.object({ why: z.literal('moved'), seat: z.string().max(32) }),
]);
export type Parting = z.infer<typeof partingSchema>;

/** Between a seat and the hub. Those with an `at`, which is on the seat's clock, go through the outbox. */
export const examRequests = {
  /** The candidate has reached the exam's site. */
  'begin-exam': { request: z.object({ attempt: z.uuid(), at: secondsSince1970 }), answer: z.object({}) },
  /** Null when there is nobody left to tell. */
  'explain-parting': {
    request: z.object({ attempt: z.uuid() }),
    answer: z.object({ parting: partingSchema.nullable() }),
  },
  'raise-hand': {
    request: z.object({ id: z.uuid(), attempt: z.uuid(), raised: z.boolean(), at: secondsSince1970 }),
    answer: z.object({}),
  },
  /** The candidate has finished. The seat stops capturing and forgets them at once, hub or no hub. */
  'finish-attempt': { request: z.object({ attempt: z.uuid(), at: secondsSince1970 }), answer: z.object({}) },
};
