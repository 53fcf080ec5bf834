import { z } from 'zod';

/** All that a new box needs: where the hub's staff listener is, the CA to trust there, and a single-use secret. */
const tokenSchema = z.object({ url: z.url({ protocol: /^https?$/ }), ca: z.string(), secret: z.string() });
export type EnrolmentToken = z.infer<typeof tokenSchema>;

export const enrolmentPath = '/enrol';
export const enrolmentRequestSchema = z.object({ secret: z.string().max(100), signingRequest: z.string().max(2000) });

export const encodeToken = (token: EnrolmentToken): string => Buffer.from(JSON.stringify(token)).toString('base64url');

export function decodeToken(text: string): EnrolmentToken | null {
  try {
    return tokenSchema.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
  } catch {
    return null;
  }
}
