import { z } from 'zod';
import { linkSchema } from '../../protocol/feed-messages.ts';

const sessionSchema = z.object({
  link: linkSchema,
  /** Names this tab in claims. */
  desk: z.string(),
  /** The proctor's account at a relay. The hub's own broker takes the invitation instead. */
  account: z.object({ username: z.string(), password: z.string() }).optional(),
});
export type Session = z.infer<typeof sessionSchema>;

const key = 'invigil-session';

/** Null when the text is not JSON of that shape. */
export function parsed<Value>(schema: z.ZodType<Value>, text: string | null): Value | null {
  try {
    return schema.parse(JSON.parse(text ?? ''));
  } catch {
    return null;
  }
}

/** Null when the link was not copied whole. */
export function sessionFrom(fragment: string): Session | null {
  const { data: link } = linkSchema.safeParse(Object.fromEntries(new URLSearchParams(fragment)));
  return link ? { link, desk: crypto.randomUUID() } : null;
}

/** A session outlives a reload, and ends with its tab. */
export const keptSession = (): Session | null => parsed(sessionSchema, sessionStorage.getItem(key));
export const keepSession = (session: Session): void => sessionStorage.setItem(key, JSON.stringify(session));
export const endSession = (): void => sessionStorage.removeItem(key);
