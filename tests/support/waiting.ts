import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for a machine that is swamped. A passing test never waits it out. */
export const PATIENCE_MS = 90_000;
const INTERVAL_MS = 25;

/** Waits until `check` gives something truthy, and returns that. */
export async function until<Value>(check: () => Value | Promise<Value>) {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(INTERVAL_MS)) {
    const value = await check();
    if (value) return value as Exclude<NonNullable<Value>, false>;
  }
  throw new Error(`This never came true: ${check}`);
}

/** Waits until `check` no longer throws, as an `expect` does, and returns its value. */
export async function eventually<Value>(check: () => Value | Promise<Value>) {
  // Benchmarks use `until`, and run without vitest.
  const { vi } = await import('vitest');
  return vi.waitFor(check, { timeout: PATIENCE_MS, interval: INTERVAL_MS });
}
