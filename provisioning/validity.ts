import { X509Certificate } from 'node:crypto';

/** A renewal has to be asked for, issued and rolled out. */
export const NOTICE_DAYS = 30;
export const DAY_MS = 86_400_000;

/** Of the first certificate in PEM text. */
export function validityOf(cert: string): { fromMs: number; untilMs: number } {
  const { validFrom, validTo } = new X509Certificate(cert);
  return { fromMs: Date.parse(validFrom), untilMs: Date.parse(validTo) };
}

/** Negative once it has passed. */
export function daysUntil(ms: number): number {
  return Math.floor((ms - Date.now()) / DAY_MS);
}
