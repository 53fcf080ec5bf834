import { expect, it } from 'vitest';
import { listeningClock, presenceOf, silenceLimitMs } from '../../../hub/sittings/presence.ts';
import { monitoring } from '../../support/test-centre.ts';

it('takes a seat’s silence for unmonitored, but not the hub’s own stall', () => {
  let steadyMs = 0;
  const nowMs = listeningClock(() => steadyMs);
  const signs = { status: monitoring, statusAtMs: nowMs(), frameAtMs: nowMs() };
  const after = (ms: number) => {
    steadyMs += ms;
    return presenceOf(signs, nowMs()).state;
  };
  expect(after(20_000)).toBe('monitoring');
  const ticks = Array.from({ length: silenceLimitMs / 250 }, () => after(250));
  expect([ticks[0], ticks.at(-1)]).toEqual(['monitoring', 'not-monitored']);
});
