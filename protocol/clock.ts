import type { ClockReading } from './seat-messages.ts';

/**
 * The clock for every time that a seat reports: seconds since 1970 as the seat believed when the agent started,
 * counted on by the machine's monotonic clock. Child processes inherit the origin, so they read the same time even
 * if the system's clock has been set since. The hub measures how far off each run is, and corrects for it.
 */
export function readSeatClock(): ClockReading {
  const steady = Number(process.hrtime.bigint()) / 1e9;
  process.env.INVIGIL_CLOCK_ORIGIN ??= String(Date.now() / 1000 - steady);
  const run = Number(process.env.INVIGIL_CLOCK_ORIGIN);
  return { run, at: run + steady };
}
