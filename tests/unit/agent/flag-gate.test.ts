import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FlagGate, SETTLING_SECONDS } from '../../../agent/exam/flag-gate.ts';
import type { Flag } from '../../../protocol/flag.ts';

const BEGINS = 30;

/** Plays one episode, second by second, through an exam that begins at `BEGINS`. Returns what is sent. */
function play(start: number, end: number, changes: Partial<Flag> = {}) {
  const flag = { id: 'a', start, end: null, priority: 'high', thresholds: { minSeconds: 2 }, ...changes } as Flag;
  const gate = new FlagGate();
  return Array.from({ length: 100 }, (_, t) => {
    gate.setWaiting(t < BEGINS, t);
    return gate.step(t, [...(t === start + 2 ? [flag] : []), ...(t === end ? [{ ...flag, end }] : [])]);
  })
    .flat()
    .map((sent) => [sent.start, sent.end]);
}

it('flags only what is done once the exam has begun, and every camera fault', () => {
  const holds = fc.property(fc.nat(60), fc.integer({ min: 2, max: 35 }), (start, seconds) => {
    const end = start + seconds;
    const sent = (from: number) => [null, end].map((until) => [from, until]);
    const carriedOn = end > BEGINS + SETTLING_SECONDS ? sent(BEGINS) : [];
    expect(play(start, end)).toEqual(start >= BEGINS ? sent(start) : carriedOn);
    expect(play(start, end, { priority: 'technical' })).toEqual(sent(start));
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

it('ends a flag that it has sent though the start is put off, and sends none of a camera process that has gone', () => {
  const [sent, held] = ['sent', 'held'].map((id, start) => ({ id, start, end: null, thresholds: {} }) as Flag);
  const gate = new FlagGate();
  expect(gate.step(0, [sent])).toEqual([sent]);
  gate.setWaiting(true, 1);
  expect(gate.step(3, [held, { ...sent, end: 3 }])).toEqual([{ ...sent, end: 3 }]);
  gate.forget();
  gate.setWaiting(false, 4);
  expect(gate.step(60, [])).toEqual([]);
});
