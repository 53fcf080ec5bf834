import { availableParallelism } from 'node:os';
import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { spread } from '../../../hub/identity/spread.ts';

function crewOf(atMost: number) {
  const workers: { busy: boolean; closed: boolean }[] = [];
  type Worker = (typeof workers)[number];
  return {
    ...{ workers, atMost, itemsEach: 1 },
    open: async () => workers[workers.push({ busy: false, closed: false }) - 1],
    close: (worker: Worker) => Object.assign(worker, { closed: true }),
  };
}

it('keeps the order, gives a worker one task at a time, and opens no worker that it does not need', async () => {
  const lengths = fc.array(fc.nat(5), { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(lengths, fc.integer({ min: 1, max: 3 }), async (turns, atMost) => {
      const crew = crewOf(atMost);
      const done: number[] = [];
      const results = spread([...turns.keys()], crew, async (at, borrow) => {
        if (turns[at] === 0) return { at };
        return borrow(async (worker) => {
          expect(worker).toEqual({ busy: false, closed: false });
          worker.busy = true;
          for (let left = turns[at]; left > 0; left--) await turn();
          worker.busy = false;
          return { at };
        });
      });
      for await (const { at } of results) done.push(at);
      expect(done).toEqual([...turns.keys()]);
      expect(crew.workers.length).toBeLessThanOrEqual(
        Math.min(atMost, availableParallelism(), turns.filter(Boolean).length),
      );
      expect(crew.workers.filter(({ closed }) => !closed)).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('closes its workers when a task fails, and when its reader stops', async () => {
  const items = [...Array(50).keys()];
  for (const failing of [3, -1]) {
    const crew = crewOf(2);
    const read = async () => {
      const task = async (at: number) => (at === failing ? Promise.reject(new Error('task')) : { at });
      for await (const { at } of spread(items, crew, (at, borrow) => borrow(() => task(at)))) {
        if (at === 5) throw new Error('reader');
      }
    };
    await expect(read()).rejects.toThrow(failing === 3 ? 'task' : 'reader');
    expect(new Set(crew.workers.map(({ closed }) => closed))).toEqual(new Set([true]));
  }
});
