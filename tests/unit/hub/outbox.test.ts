import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Delivery, Outbox } from '../../../protocol/outbox.ts';
import { scratchFolder } from '../../support/scratch.ts';

it('offers flags before clips, oldest first, and forgets nothing but what is removed', () => {
  const steps = fc.array(fc.constantFrom('flag', 'clip', 'remove', 'postpone', 'reopen'), { minLength: 15 });
  fc.assert(
    fc.property(steps, (steps) => {
      const file = join(scratchFolder(), 'outbox.sqlite');
      let outbox = new Outbox(file);
      const waiting: Delivery[] = [];
      const next = () => waiting.find(({ channel }) => channel === 'flag') ?? waiting[0];
      for (const [index, step] of steps.entries()) {
        if (step === 'flag' || step === 'clip') {
          waiting.push({ id: `${index}`, channel: step, payload: Buffer.from([index]) });
          outbox.add(waiting[waiting.length - 1]);
        } else if (step === 'reopen') {
          outbox.close();
          outbox = new Outbox(file);
        } else if (next()) {
          const [delivery] = waiting.splice(waiting.indexOf(next()), 1);
          outbox[step](delivery.id);
          if (step === 'postpone') waiting.push(delivery);
        }
        expect([outbox.next(), outbox.size]).toEqual([next(), waiting.length]);
      }
      outbox.close();
    }),
    { seed: 1, numRuns: 10 },
  );
});
