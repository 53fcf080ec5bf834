import { createHash, randomBytes } from 'node:crypto';

/** In hex, a secret never starts with "-", which a command line would take for an option. */
export const newSecret = (): string => randomBytes(24).toString('hex');

/** Fit for secrets of `newSecret`: with 192 random bits, a fast hash is as safe as a slow one. */
export const sha256 = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');
