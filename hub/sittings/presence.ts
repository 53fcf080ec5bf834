import type { Presence } from '../../protocol/feed-messages.ts';
import type { SeatStatus } from '../../protocol/seat-messages.ts';

/** Five missed heartbeats: longer than a busy seat stalls, shorter than it takes to read a note. */
export const silenceLimitMs = 5000;

/** Four of the hub's ticks. In a longer gap between two readings of the clock, it was not listening. */
const longestGapMs = 1000;

/**
 * A steady clock that leaves out the hub's own stalls, as in a very long import. The seats' heartbeats wait in their
 * sockets meanwhile, and timers run before sockets are read, so a stall would otherwise pass for a silent room.
 */
export function listeningClock(steadyMs = (): number => performance.now()): () => number {
  let [readMs, listenedMs] = [steadyMs(), 0];
  return () => {
    const nowMs = steadyMs();
    listenedMs += Math.min(nowMs - readMs, longestGapMs);
    readMs = nowMs;
    return listenedMs;
  };
}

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
