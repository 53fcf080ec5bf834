import { UserError } from '../../protocol/user-error.ts';
import { daysUntil, NOTICE_DAYS } from '../../provisioning/validity.ts';

export interface Check {
  readonly name: string;
  readonly result: 'ok' | 'warn' | 'fail' | 'skipped';
  readonly detail: string;
  readonly fix: string | null;
}

export const ok = (name: string, detail: string): Check => ({ name, result: 'ok', detail, fix: null });
export const skipped = (name: string, detail: string): Check => ({ name, result: 'skipped', detail, fix: null });
export const warn = (name: string, detail: string, fix: string): Check => ({ name, result: 'warn', detail, fix });
export const fail = (name: string, detail: string, fix: string): Check => ({ name, result: 'fail', detail, fix });

/** The product's own refusals end with their remedy. Any other error gets `fix`. */
export function failure(name: string, error: unknown, fix: string): Check {
  const message = (error instanceof Error ? error.message : String(error)).replace(/\s+/g, ' ');
  const [, detail, remedy] = (error instanceof UserError && /^(.*?\.) ([A-Z].*)$/.exec(message)) || [];
  return fail(name, detail ?? message, remedy ?? fix);
}

export function expiry(name: string, whose: string, untilMs: number, fix: string): Check {
  const [days, date] = [daysUntil(untilMs), new Date(untilMs).toISOString().slice(0, 10)];
  if (days < 0) return fail(name, `${whose} expired on ${date}.`, fix);
  return days < NOTICE_DAYS
    ? warn(name, `${whose} expires on ${date}.`, fix)
    : ok(name, `${whose} lasts until ${date}.`);
}

export function describeChecks(checks: readonly Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const line = (result: string, name: string, text: string): string =>
    `${result.padEnd(7)}  ${name.padEnd(width)}  ${text}`;
  return checks
    .flatMap(({ name, result, detail, fix }) => [
      line(result === 'fail' ? 'FAIL' : result, name, detail),
      ...(fix ? [line('', '', `Fix: ${fix}`)] : []),
    ])
    .join('\n');
}
