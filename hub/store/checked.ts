import type { z } from 'zod';
import { UserError } from '../../protocol/user-error.ts';

export function checked<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new UserError(`Correct the value${path.length > 0 ? ` of ${path.join('.')}` : ''}. ${message}.`);
}
