import type { Presence } from '../../protocol/feed-messages.ts';
import type { SeatStatus } from '../../protocol/seat-messages.ts';

/** Five missed heartbeats: longer than a busy seat stalls, shorter than it takes to read a note. */
export const silenceLimitMs = 5000;

/** What the hub last heard of an attempt, and when on its own steady clock. */
export interface Signs {
  status: SeatStatus;
  statusAtMs: number;
  frameAtMs: number;
}

/** A seat counts as monitored only on fresh evidence of both its agent and its picture. */
export function presenceOf(signs: Signs | undefined, nowMs: number, paused = false): Presence {
  const unmonitored = (cause: Presence['cause']): Presence => ({ state: 'not-monitored', cause, calibration: null });
  if (!signs || nowMs - signs.statusAtMs > silenceLimitMs) return unmonitored('no-signal');
  const { state, calibration } = signs.status;
  if (state === 'starting' || state === 'camera-fault') return unmonitored(state);
  if (nowMs - signs.frameAtMs > silenceLimitMs) return unmonitored('no-picture');
  return paused ? { state: 'paused', cause: null, calibration: null } : { state, cause: null, calibration };
}
