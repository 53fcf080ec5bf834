import { z } from 'zod';
import { checkInRequests, recheckAnswers } from './checkin.ts';
import { examRequests } from './exam.ts';
import { readinessRequests } from './readiness.ts';

/** How far back a flag raised by hand reaches. */
export const manualFlagSeconds = 30;

/** Kind to schemas. A request and its answer may each carry bytes too, beside their header. */
export type RequestKinds = Record<string, { request: z.ZodType; answer: z.ZodType }>;

/** What a seat may ask of its hub, with `HubLink.ask`. The hub's handlers are in hub/seats/ and hub/checkin/. */
export const seatRequests = {
  ...checkInRequests,
  ...examRequests,
  /** `signingRequest` and `cert` are PEM. The old certificate works until the new one has been used. */
  'renew-certificate': {
    request: z.object({ signingRequest: z.string().max(2000) }),
    answer: z.object({ cert: z.string() }),
  },
} satisfies RequestKinds;

/** What the hub may ask of a seat, which answers through `HubLink.answer`. */
export const hubRequests = {
  ...recheckAnswers,
  ...readinessRequests,
  /**
   * Someone flagged the seat by hand, `secondsAgo` before this was sent. The seat sends the `seconds` up to that
   * moment as a hidden and a sealed clip of `flagId`, and no flag of its own. It may be asked twice.
   */
  'seal-recent': {
    request: z.object({ attempt: z.uuid(), flagId: z.uuid(), seconds: z.number(), secondsAgo: z.number() }),
    answer: z.object({ sealed: z.boolean() }),
  },
} satisfies RequestKinds;

export type SeatRequests = typeof seatRequests;
export type HubRequests = typeof hubRequests;
