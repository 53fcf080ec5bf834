import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import type { SeatSettings } from '../../../agent/config.ts';
import { standingOf } from '../../../agent/exam/standing.ts';
import { Orders } from '../../../agent/link/orders.ts';
import { RunFiles } from '../../../agent/run-files.ts';
import { isBusy } from '../../../agent/seat-status.ts';
import { rulesSchema } from '../../../protocol/rules.ts';
import { scratchFolder } from '../../support/scratch.ts';

const key = `age1${'q'.repeat(58)}`;
/** Years from the seat's own clock. */
const hubTime = 1_500_000_000;
afterEach(() => void vi.useRealTimers());

it.each([
  { minutesLeft: 60, busyFor: 90 },
  { minutesLeft: -120, busyFor: 30 },
  { minutesLeft: null, busyFor: 270 },
  { minutesLeft: 3000, busyFor: 960 },
])('is busy for $busyFor min after its agent stops with $minutesLeft min left', ({ minutesLeft, busyFor }) => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  const [directory, attempt] = [scratchFolder(), crypto.randomUUID()];
  const exam = { ...standingOf(''), endsAt: minutesLeft && hubTime + 60 * minutesLeft };
  const assignment = { attempt, rules: rulesSchema.parse({}), identity: 'unchecked', clipKey: key, exam } as const;
  new Orders(join(directory, 'assignment.json'), []).hear({ hubKey: key, sentAt: hubTime, assignment });
  const agent = { version: '1', connected: true, busy: true, clockSeconds: 0, providerProblem: null, attempt };
  new RunFiles(directory, expect.unreachable).update({ ...agent, site: null, isKnown: true, showsFarewell: false });
  const busyAfter = (minutes: number) => {
    vi.advanceTimersByTime(minutes * 60_000);
    return isBusy({ directory } as SeatSettings);
  };
  expect([busyAfter(busyFor - 1), busyAfter(2)]).toEqual([true, false]);
});
