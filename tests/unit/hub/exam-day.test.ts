import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { endOf } from '../../../hub/day/timing.ts';
import { csvOf } from '../../../hub/reports/reports.ts';

const plan = { startsAt: 1000, endsAt: 4600 };
const pause = (since: number, until: number) =>
  ({ kind: 'pause', atMs: since * 1000, untilMs: until * 1000, minutes: null }) as const;

it('gives everyone their whole time, however the room is paused', () => {
  const lengths = fc.array(fc.tuple(fc.nat(2500), fc.nat(1500)), { maxLength: 6 });
  fc.assert(
    fc.property(lengths, fc.nat(60), (gaps, extraMinutes) => {
      let clock = 0;
      const spans = gaps.map(([running, paused]) => {
        clock += running + paused;
        return [clock - paused, clock];
      });
      const end =
        endOf(
          plan,
          spans.map(([since, until]) => pause(since, until)),
          extraMinutes,
        ) ?? 0;
      const paused = spans.reduce(
        (sum, [since, until]) => sum + Math.max(0, Math.min(until, end) - Math.max(since, plan.startsAt)),
        0,
      );
      expect(end - plan.startsAt - paused).toBe(3600 + 60 * extraMinutes);
    }),
    { seed: 6 },
  );
});

it('writes any text to CSV so that it reads back, and no cell is a formula', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n ,;"\'aé1') });
  fc.assert(
    fc.property(text, (cell) => {
      const csv = csvOf({ headings: ['A', 'B', 'C'], rows: [['x', cell, -5]] });
      const [, read, number] = Papa.parse<string[]>(csv, { delimiter: ',', newline: '\r\n' }).data[1];
      expect([cell, `'${cell}`]).toContain(read);
      expect(read).not.toMatch(/^\s*[=+\-@]/);
      expect(number).toBe('-5');
    }),
    { seed: 6, numRuns: 500 },
  );
});
