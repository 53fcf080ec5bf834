import fc from 'fast-check';
import { expect, it } from 'vitest';
import { publicGaze } from '../../../hub/feed/public-flag.ts';
import { looksOf } from '../../../kiosk-ui/proctor/gaze.ts';
import { steadyOrder } from '../../../kiosk-ui/proctor/steady-order.ts';
import { thresholdsInWords } from '../../../kiosk-ui/proctor/threshold-words.ts';
import { undoingOf } from '../../../kiosk-ui/proctor/undo.ts';
import { verdictSchema } from '../../../protocol/feed-messages.ts';

const keys = [...'abcdefgh'];
const order = fc.shuffledSubarray(keys, { minLength: keys.length });
const seeded = { seed: 6 };

it('shows every entry once, whatever comes, goes or is pinned', () => {
  const some = fc.shuffledSubarray(keys);
  const property = fc.property(some, some, some, fc.boolean(), (wanted, shown, pinned, held) => {
    expect(steadyOrder(wanted, shown, pinned, held).sort()).toEqual([...wanted].sort());
  });
  fc.assert(property, seeded);
});

it('leaves pinned entries in their places and sorts the rest, or moves nothing while held', () => {
  const property = fc.property(order, order, fc.subarray(keys), (wanted, shown, pinned) => {
    const next = steadyOrder(wanted, shown, pinned, false);
    const free = (list: string[]) => list.filter((key) => !pinned.includes(key));
    for (const key of pinned) expect(next.indexOf(key)).toBe(shown.indexOf(key));
    expect(free(next)).toEqual(free(wanted));
    expect(steadyOrder(['new', ...wanted], shown, pinned, true)).toEqual([...shown, 'new']);
  });
  fc.assert(property, seeded);
});

it('puts each flag back as it was before a verdict', () => {
  const verdict = fc.constantFrom(...verdictSchema.options);
  const property = fc.property(verdict, fc.array(fc.option(verdict)), (given, before) => {
    const now: (string | null)[] = before.map(() => given);
    for (const undo of undoingOf({ verdict: given, flags: before.map((seen, id) => ({ id: String(id), seen })) })) {
      for (const { id, seen } of undo.flags) {
        expect(now[Number(id)]).toBe(seen);
        now[Number(id)] = undo.verdict;
      }
    }
    expect(now).toEqual(before);
  });
  fc.assert(property, seeded);
});

it('passes on a trace in order, in tenths of a second and within its clip', () => {
  const point = fc.tuple(fc.double({ min: 0, max: 12, noNaN: true }), fc.nat(8), fc.nat(8));
  const property = fc.property(fc.array(point), (trace) => {
    const times = publicGaze(trace, 10).map(([at]) => at);
    expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
    for (const at of times) expect(at <= 10 && String(at)).toMatch(/^\d+(\.\d)?$/);
    expect(times.length > 0).toBe(trace.some(([at]) => at < 10.05));
  });
  fc.assert(property, seeded);
});

it('joins points on one spot, and does not guess where gaze was while it was unseen', () => {
  const looks = looksOf([
    [0, 4, 4],
    [0.1, 4, 4],
    [0.2, 9, 4],
    [0.4, 10, 4],
    [5, 10, 4],
  ]);
  expect(looks.map(({ from, to, isOff }) => [from, to, isOff])).toEqual([
    [0, 0.2, false],
    [0.2, 0.4, false],
    [0.4, 1, true],
    [5, 5.6, true],
  ]);
});

it('words a gaze boundary by its distance from the nearer edge, and an unknown threshold by its name', () => {
  for (const boundaryScreens of [1.12, -0.12]) {
    expect(thresholdsInWords({ boundaryScreens })).toEqual(['gaze over 12% of a screen past its edge']);
  }
  expect(thresholdsInWords({ toString: 3 })).toEqual(['to string: 3']);
});
