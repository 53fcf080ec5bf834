import { z } from 'zod';

/** What a box measures of itself. Null is "could not be measured here". The hub judges it, and adds the clock. */
export const readinessSchema = z.object({
  camera: z.object({ working: z.boolean(), problem: z.string().max(300).nullable() }),
  /** The picture's mean grey level, 0 to 255. */
  light: z.number().nullable(),
  framesPerSecond: z.number().nullable(),
  /** The inference provider really in use, such as `cpu`. */
  provider: z.string().max(40).nullable(),
  /** Why a GPU that is installed is not in use. */
  providerProblem: z.string().max(300).nullish(),
  diskFreeBytes: z.number().nullable(),
  displays: z.int().nullable(),
  temperatureCelsius: z.number().nullable(),
  /** For each address that was asked about. */
  reach: z.array(z.object({ host: z.string().max(253), reached: z.boolean() })).max(101),
});
export type Readiness = z.infer<typeof readinessSchema>;

/** An empty seat opens its camera for a few seconds to answer, and keeps no picture. A busy one reports as it runs. */
export const readinessRequests = {
  'check-readiness': {
    request: z.object({ urls: z.array(z.url({ protocol: /^https?$/ })).max(101) }),
    answer: readinessSchema,
  },
};
