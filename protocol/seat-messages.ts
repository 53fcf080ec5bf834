import { z } from 'zod';
import { calibrationGradeSchema } from './calibration.ts';
import { flagSchema } from './flag.ts';
import { hidingModeSchema, rulesSchema } from './rules.ts';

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

export const liveFrameSize = { width: 320, height: 240 } as const;
/** Ten times a typical avatar frame. */
export const maxFrameBytes = 64 * 1024;
/** Minutes of hidden video, yet little enough that a flag queued behind it waits under a second on a LAN. */
export const maxClipBytes = 8 * 1024 * 1024;

/** Who sits here now, as an opaque attempt, and under which rules. Null while the seat is empty. */
export const assignmentSchema = z.object({ attempt: z.uuid(), rules: rulesSchema });
export type Assignment = z.infer<typeof assignmentSchema>;

export const seatStatusSchema = z.object({
  state: z.enum(['starting', 'calibrating', 'monitoring', 'camera-fault']),
  calibration: calibrationGradeSchema,
  /** Frames since the agent started. */
  analysed: z.int().nonnegative(),
  dropped: z.int().nonnegative(),
});
export type SeatStatus = z.infer<typeof seatStatusSchema>;

/** Up to the year 2286, which rules out milliseconds sent by mistake. */
const secondsSince1970 = z.number().min(0).max(1e10);

export const liveFlagSchema = flagSchema
  .extend({ start: secondsSince1970, end: secondsSince1970.nullable() })
  .refine(({ start, end }) => end === null || end >= start, 'A flag cannot end before it starts');

export const clipHeaderSchema = z
  .object({ flagId: z.uuid(), mode: hidingModeSchema, start: secondsSince1970, end: secondsSince1970 })
  .refine(({ start, end }) => end >= start, 'A clip cannot end before it starts');
export type ClipHeader = z.infer<typeof clipHeaderSchema>;
export type HiddenClip = ClipHeader & { mp4: Uint8Array };

export const refusalSchema = z.enum(['malformed', 'unknown-attempt', 'unknown-flag', 'wrong-mode', 'not-h264']);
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
  flag: z.object({ delivery: z.uuid(), attempt: z.uuid().nullable(), flag: liveFlagSchema }),
  clip: z.object({ delivery: z.uuid(), clip: clipHeaderSchema }),
  assignment: assignmentSchema.nullable(),
  receipt: receiptSchema,
};
export type SeatChannel = keyof typeof seatMessageSchemas;
export type SeatMessage<Channel extends SeatChannel> = z.infer<(typeof seatMessageSchemas)[Channel]>;
