import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FloodGate, packetBurst, packetsPerSecond } from '../../../hub/broker/flood-gate.ts';
import { ClaimBoard } from '../../../hub/feed/claims.ts';
import { dueAfterMs, isCrowded, planFrames } from '../../../hub/feed/frame-plan.ts';
import { claimLifeMs } from '../../../protocol/feed-messages.ts';

const packets = (count: number, bytes = [0xc0, 0]) => Buffer.from(Array(count).fill(bytes).flat());

it('never holds back a peer that keeps to the rate, however its packets are bunched', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: packetBurst })), (bunches) => {
      const gate = new FloodGate(1000);
      let nowMs = 0;
      for (const count of bunches) {
        nowMs += (1000 * count) / packetsPerSecond + 1;
        expect(gate.rule(packets(count), nowMs)).toBe(0);
      }
    }),
    { seed: 1 },
  );
});

it('slows a peer that sends as fast as it is read, and drops it if it never lets up', () => {
  const gate = new FloodGate(1000);
  let [nowMs, sent] = [0, 0];
  let ruling = gate.rule(packets(1), nowMs);
  for (; typeof ruling === 'number' && sent < 10_000; sent++) {
    nowMs += ruling;
    ruling = gate.rule(packets(1), nowMs);
  }
  expect(ruling).toBe('flooding');
  expect(sent).toBeGreaterThan(2 * packetBurst);
  expect(sent).toBeLessThan(3 * packetBurst);
});

it("drops a sudden flood at once, but not the acknowledgements of a large sitting's flags", () => {
  expect(new FloodGate(100_000).rule(packets(200), 0)).toBe('flooding');
  expect(new FloodGate(100_000).rule(packets(5000, [0x40, 2, 0, 1]), 0)).toBe(0);
});

it('slows a run of large uploads without dropping it', () => {
  const gate = new FloodGate(127);
  const rulings = Array.from({ length: 10 }, () => gate.rule(packets(1, [0x30, 125, ...Array(125).fill(0)]), 0));
  expect([rulings[1], rulings[9]]).toEqual([0, expect.closeTo(8000)]);
});

it('shows due seats first, then flagged, then moving, and still ones only when due', () => {
  const seat = (name: string, ageMs: number, moved: boolean, flagged = false) => ({
    name,
    sentAtMs: -ageMs,
    moved,
    flagged,
  });
  const seats = [
    seat('moving', 1000, true),
    seat('still', 2000, false),
    seat('flagged', 400, true, true),
    seat('due', dueAfterMs, false),
    seat('new', Infinity, true),
  ];
  const { due, spare } = planFrames(seats, 0);
  expect([due, spare].map((list) => list.map(({ name }) => name))).toEqual([
    ['new', 'due'],
    ['flagged', 'moving'],
  ]);
});

it('halves the pictures of a crowded room, and does not flicker at the edge', () => {
  expect([30, 40, 100].map((seats) => isCrowded(seats * 6000, 235_000, false))).toEqual([false, false, true]);
  expect([30, 40, 100].map((seats) => isCrowded(seats * 6000, 235_000, true))).toEqual([false, true, true]);
});

it('gives a group one desk and a desk one group, announces every change, and lets claims lapse', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const step = fc.tuple(fc.constantFrom('claim', 'take', 'release', 'wait'), name, name);
  fc.assert(
    fc.property(fc.array(step, { minLength: 20 }), (steps) => {
      let announced: unknown = [];
      const sorted = () => board.inSitting('s').sort((a, b) => a.desk.localeCompare(b.desk));
      const board: ClaimBoard = new ClaimBoard(() => (announced = sorted()));
      let nowMs = 0;
      for (const [action, desk, group] of steps) {
        const at = { invitation: 'i', sitting: 's', desk };
        const holder = sorted().find((claim) => claim.group === group)?.desk ?? desk;
        if (action === 'wait') nowMs += claimLifeMs / 2;
        else if (action === 'release') board.release(at);
        else expect(board.claim(at, group, action === 'take', nowMs)).toBe(action === 'take' || holder === desk);
        board.expire(nowMs);
        const claims = sorted();
        expect(announced).toEqual(claims);
        for (const key of ['group', 'desk'] as const)
          expect(new Set(claims.map((one) => one[key])).size).toBe(claims.length);
      }
      board.expire(nowMs + claimLifeMs);
      expect(announced).toEqual([]);
    }),
    { seed: 1 },
  );
});
