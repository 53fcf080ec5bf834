import fc from 'fast-check';
import { expect, it } from 'vitest';
import { advance, type CaseEvent, dayMs, nextDue, openCase } from '../../../hub/cases/machine.ts';
import { retentionSchema } from '../../../protocol/cases.ts';

const retention = retentionSchema.parse({});
/** Expiry and the time-outs are not drawn: they come only when due, as in the hub. */
const event = fc.constantFrom<CaseEvent>(
  ...(['same-person', 'proxy', 'not-possible'] as const).map((result) => ({ type: 'rechecked', result }) as const),
  ...(['confirmed', 'dismissed', 'cannot-tell', 'undone'] as const).map(
    (verdict) => ({ type: 'verdict', verdict }) as const,
  ),
  ...(['upheld', 'cleared'] as const).map((decision) => ({ type: 'decided', decision }) as const),
  ...[true, false].map((held) => ({ type: 'held', held }) as const),
  { type: 'opened', inPack: false },
  { type: 'reopened' },
);
const steps = fc.array(fc.tuple(fc.constantFrom(0, 0, 0, 5000, dayMs, 14 * dayMs, 400 * dayMs), event), {
  maxLength: 25,
  size: 'max',
});

it('keeps the promises of the workflow through any run of events', () => {
  const reached = new Set<string>();
  const property = fc.property(fc.boolean(), steps, (technical, steps) => {
    let [now, nowMs, isProxy] = [openCase(technical, 0), 0, false];
    const apply = (event: CaseEvent) => {
      const next = advance(now, event, nowMs);
      const isClosed = ['dismissed', 'decided'].includes(now.state);
      if (event.type === 'reopened' && isClosed && nowMs < now.sinceMs + 14 * dayMs)
        expect(next).toMatchObject({ state: 'referred' });
      if (typeof next === 'string') return;
      isProxy ||= next.referral === 'proxy';
      expect(now.state).not.toBe('expired');
      if (isProxy || next.state === 'rechecking') expect(next.onFeed).toBe(false);
      if (event.type === 'opened') expect(now.referral).not.toBeNull();
      if (event.type === 'verdict') expect([now.onFeed, now.takenUp]).toEqual([true, false]);
      if (next.state === 'decided' && now.state !== 'decided')
        expect([now.state, event.type]).toEqual(['referred', 'decided']);
      if (next.technical)
        expect([next.verdict, next.decision]).toSatisfy(([v, d]) => v !== 'confirmed' && d !== 'upheld');
      if (next.state === 'expired') {
        expect([isClosed, now.held]).toEqual([true, false]);
        expect(nowMs - now.sinceMs).toBeGreaterThanOrEqual((now.decision === 'upheld' ? 180 : 14) * dayMs);
      }
      reached.add(next.state);
      now = next;
    };
    for (const [waitMs, event] of steps) {
      nowMs += waitMs;
      const due = nextDue(now, retention);
      if (['rechecking', 'review'].includes(now.state)) expect(due).not.toBeNull();
      if (due && due.atMs <= nowMs) {
        const before = now.state;
        apply(due.event);
        expect(now.state).not.toBe(before);
      }
      apply(event);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
  expect(reached.size).toBe(6);
});
