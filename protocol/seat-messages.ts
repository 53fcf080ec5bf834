import { z } from 'zod';
import { calibrationGradeSchema } from './calibration.ts';
import { identityWatchSchema, vacancySchema } from './checkin.ts';
import { examPlanSchema, examStandingSchema } from './exam.ts';
import { flagSchema } from './flag.ts';
import { gazeTraceSchema } from './gaze-trace.ts';
import { type HidingMode, hidingModeSchema, rulesSchema } from './rules.ts';

/** A seat's name is a topic level and a certificate's subject, so it has no character that is special to either. */
export const seatNameSchema = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$/);

/** All that a seat needs to reach its hub. `ca`, `cert` and `key` are PEM text. */
export const seatCredentialsSchema = z.object({
  seat: seatNameSchema,
  url: z.url({ protocol: /^mqtts$/ }),
  ca: z.string(),
  cert: z.string(),
  key: z.string(),
});
export type SeatCredentials = z.infer<typeof seatCredentialsSchema>;

/** The public half of an age key (age-encryption.org). It seals, and cannot open. */
const publicKeySchema = z.string().regex(/^age1[0-9a-z]{58}$/);

export const liveFrameSize = { width: 320, height: 240 } as const;
/** For a room too crowded for its feed. Seats make these themselves: a hub could not shrink a thousand seats' frames. */
export const smallFrameSize = { width: 160, height: 120 } as const;
/** Ten times a typical avatar frame. */
export const maxFrameBytes = 64 * 1024;
/** Minutes of hidden video, yet little enough that a flag queued behind it waits under a second on a LAN. */
export const maxClipBytes = 8 * 1024 * 1024;

/** A clip's limit, with room for the 16 bytes that sealing adds to every 64 KiB, and for its own header. */
export const maxBodyBytes = maxClipBytes + 4096;

/** Who sits here now, as an opaque attempt, and under which rules. Plain clips are sealed to `clipKey`. */
export const assignmentSchema = z.object({
  attempt: z.uuid(),
  rules: rulesSchema,
  identity: identityWatchSchema,
  clipKey: publicKeySchema,
  exam: examStandingSchema.optional(),
});
export type Assignment = z.infer<typeof assignmentSchema>;

export const seatStatusSchema = z.object({
  state: z.enum(['starting', 'calibrating', 'monitoring', 'camera-fault']),
  calibration: calibrationGradeSchema,
  /** Frames since the agent started. */
  analysed: z.int().nonnegative(),
  dropped: z.int().nonnegative(),
  /** Monitoring goes on with the processor. */
  gpuFailed: z.boolean().optional(),
});
export type SeatStatus = z.infer<typeof seatStatusSchema>;

/** Up to the year 2286, which rules out milliseconds sent by mistake. */
const secondsSince1970 = z.number().min(0).max(1e10);

/** A reading of a seat's clock. Readings of one `run` lie on one steady line, whatever the system's clock does. */
export const clockReadingSchema = z.object({ run: z.number(), at: secondsSince1970 });
export type ClockReading = z.infer<typeof clockReadingSchema>;

export const liveFlagSchema = flagSchema
  .extend({ start: secondsSince1970, end: secondsSince1970.nullable() })
  .refine(({ start, end }) => end === null || end >= start, 'A flag cannot end before it starts');

/** An avatar clip travels as it is. A mask or blur clip is sealed to the hub's key, and a plain one to the clip key. */
export const clipHeaderSchema = z
  .object({
    flagId: z.uuid(),
    mode: hidingModeSchema.or(z.literal('plain')),
    start: secondsSince1970,
    end: secondsSince1970,
    /** On a hidden clip only. */
    gaze: gazeTraceSchema.optional(),
  })
  .refine(({ start, end }) => end >= start, 'A clip cannot end before it starts');
export type ClipHeader = z.infer<typeof clipHeaderSchema>;
export type HiddenClip = ClipHeader & { mode: HidingMode; mp4: Uint8Array };

export const refusalSchema = z.enum([
  'malformed',
  'unknown-attempt',
  'unknown-flag',
  'wrong-mode',
  'not-h264',
  'not-sealed',
  'over-limit',
]);
export type Refusal = z.infer<typeof refusalSchema>;

/** Sent after the hub's commit, or with `refused` when sending the same message again could not help. */
export const receiptSchema = z.object({ delivery: z.uuid(), refused: refusalSchema.nullable() });
export type Receipt = z.infer<typeof receiptSchema>;

/** The header of each message between a seat and its hub. `frame` has a JPEG as its body, and `clip` an MP4. */
export const seatMessageSchemas = {
  status: z.object({ attempt: z.uuid().nullable(), status: seatStatusSchema }),
  /** The seat's last will. */
  offline: z.object({}),
  frame: z.object({ attempt: z.uuid(), mode: hidingModeSchema }),
  /** `clock` is the seat's clock when the message was made, which may have been before a restart. */
  flag: z.object({ delivery: z.uuid(), clock: clockReadingSchema, attempt: z.uuid().nullable(), flag: liveFlagSchema }),
  clip: z.object({ delivery: z.uuid(), clock: clockReadingSchema, clip: clipHeaderSchema }),
  /** A request that goes through the outbox. Any body is sealed to the hub's key. */
  submission: z.object({ delivery: z.uuid(), kind: z.string(), content: z.unknown() }),
  /** Sent on connecting and every few seconds. */
  clock: clockReadingSchema,
  /** `assignment` is null while the seat is empty, and `vacancy` unless it is also open for check-in. */
  assignment: z.object({
    hubKey: publicKeySchema,
    /** The hub's clock, from which the seat counts the time left. */
    sentAt: secondsSince1970.optional(),
    assignment: assignmentSchema.nullable(),
    /** With `plan`, a candidate admitted while the hub is away reaches the exam too. */
    vacancy: vacancySchema.extend({ clipKey: publicKeySchema, plan: examPlanSchema.optional() }).nullish(),
  }),
  receipt: receiptSchema,
  /** The answer to a frame of the other size. It holds until the connection ends; each one starts at full size. */
  'frame-size': z.object({ small: z.boolean() }),
};
export type SeatChannel = keyof typeof seatMessageSchemas;
export type SeatMessage<Channel extends SeatChannel> = z.infer<(typeof seatMessageSchemas)[Channel]>;
