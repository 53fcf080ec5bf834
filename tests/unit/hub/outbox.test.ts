import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Delivery, Outbox } from '../../../protocol/outbox.ts';
import { scratchFolder } from '../../support/scratch.ts';

const channels = ['flag', 'clip'];

it('offers each channel oldest first, and forgets nothing but what is removed', () => {
  const steps = fc.array(fc.constantFrom('flag', 'clip', 'remove', 'postpone', 'reopen'), { minLength: 15 });
  fc.assert(
    fc.property(steps, (steps) => {
      const file = join(scratchFolder(), 'outbox.sqlite');
      let outbox = new Outbox(file, channels);
      const waiting: Delivery<string>[] = [];
      const next = () => waiting.find(({ channel }) => channel === 'flag') ?? waiting[0];
      for (const [index, step] of steps.entries()) {
        if (step === 'flag' || step === 'clip') {
          waiting.push({ id: `${index}`, channel: step, payload: Buffer.from([index]) });
          outbox.add(waiting[waiting.length - 1]);
        } else if (step === 'reopen') {
          outbox.close();
          outbox = new Outbox(file, channels);
        } else if (next()) {
          const [delivery] = waiting.splice(waiting.indexOf(next()), 1);
          outbox[step](delivery.id);
          if (step === 'postpone') waiting.push(delivery);
        }
        expect([channels.flatMap((channel) => outbox.oldest(channel, 1))[0], outbox.size]).toEqual([
          next(),
          waiting.length,
        ]);
      }
      outbox.close();
    }),
    { seed: 1, numRuns: 10 },
  );
});

it('narrows a channel to the ids with a prefix', () => {
  const outbox = new Outbox(join(scratchFolder(), 'outbox.sqlite'), channels);
  outbox.add(...['a/2', 'ab/1', 'b/1', 'a/1'].map((id) => ({ id, channel: 'clip', payload: Buffer.from(id) })));
  expect(outbox.oldest('clip', 9, 'a/').map(({ id }) => id)).toEqual(['a/2', 'a/1']);
  expect(outbox.oldest('flag', 9, 'a/')).toEqual([]);
  outbox.close();
});
