import { expect, it } from 'vitest';
import { refusalLog } from '../../../hub/broker/refusal-log.ts';
import { type Errand, ReadingOrder } from '../../../hub/checkin/reading-order.ts';
import { recheckRoundSeconds } from '../../../hub/checkin/recheck-pace.ts';
import { WaitingRoom } from '../../../hub/seats/waiting-room.ts';

it('reads one face at a time, the most urgent first, and carries on past a failure', async () => {
  const [order, read] = [new ReadingOrder(), [] as string[]];
  let reading = 0;
  const ask = (name: string, purpose: Errand['purpose'], ageMs = 0) =>
    order.inTurn({ purpose, sinceMs: performance.now() - ageMs }, async () => {
      expect(++reading).toBe(1);
      await Promise.resolve();
      reading--;
      read.push(name);
      if (name === 'check-in') throw new Error('The reader died');
    });
  await Promise.allSettled([
    ask('begun', 'filing'),
    ask('random', 'random'),
    ask('overdue flag', 'flag', 60_000),
    ask('check-in', 'check-in'),
    // Dated ahead, so that no slow machine makes it overdue.
    ask('flag', 'flag', -60_000),
  ]);
  expect(read).toEqual(['begun', 'flag', 'check-in', 'overdue flag', 'random']);
});

it('spaces out random re-checks only in a large centre', () => {
  expect([100, 216, 1000].map((seats) => recheckRoundSeconds(seats, 1))).toEqual([54, 54, 250]);
  expect(recheckRoundSeconds(500, 2)).toBe(54);
});

it('holds one delivery a seat, within its bytes, and frees their places', async () => {
  const [room, taken] = [new WaitingRoom(10), [] as string[]];
  const offer = (seat: string, bytes: number) => room.admit(seat, bytes, async () => void taken.push(seat + bytes));
  offer('A', 6);
  offer('A', 1);
  offer('B', 5);
  offer('C', 4);
  await room.emptied();
  offer('B', 50);
  expect(taken).toEqual(['A6', 'C4', 'B50']);
});

it('logs a refusal once in ten minutes, and only so many', () => {
  const lines: string[] = [];
  let nowMs = 0;
  const refuse = refusalLog(
    (line) => lines.push(line),
    () => nowMs,
  );
  for (let box = 0; box < 500; box++) for (const _again of [1, 2]) refuse(`${box}`);
  expect([lines.length, new Set(lines).size]).toEqual([100, 100]);
  nowMs = 600_000;
  refuse('0');
  expect(lines).toHaveLength(101);
});
