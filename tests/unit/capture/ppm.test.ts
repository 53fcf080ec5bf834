import fc from 'fast-check';
import { expect, it } from 'vitest';
import { splitPpm } from '../../../agent/capture/ppm.ts';

const side = fc.integer({ min: 1, max: 12 });
const picture = fc.tuple(side, side).chain(([width, height]) => {
  const bytes = width * height * 3;
  return fc.uint8Array({ minLength: bytes, maxLength: bytes }).map((rgb) => ({ width, height, rgb: Buffer.from(rgb) }));
});

it('gives back every whole picture, wherever the stream is split or cut', async () => {
  const splitting = fc.asyncProperty(
    fc.array(picture),
    fc.integer({ min: 1, max: 200 }),
    fc.boolean(),
    async (pictures, size, cut) => {
      const whole = Buffer.concat(
        pictures.flatMap(({ width, height, rgb }) => [Buffer.from(`P6\n${width} ${height}\n255\n`), rgb]),
      );
      const stream = cut ? whole.subarray(0, -1) : whole;
      const chunks = Array.from({ length: Math.ceil(stream.length / size) }, (_, n) =>
        stream.subarray(n * size, (n + 1) * size),
      );
      const found = [];
      for await (const { giveBack: _, ...each } of splitPpm(chunks)) found.push(each);
      expect(found).toEqual(cut ? pictures.slice(0, -1) : pictures);
    },
  );
  await fc.assert(splitting, { seed: 1, numRuns: 60 });
});

it('writes over a picture only once it has been given back, and then once', async () => {
  const greys = [1, 2, 3, 4].map((grey) => Buffer.from(`P6\n1 1\n255\n${String.fromCharCode(grey).repeat(3)}`));
  const found = [];
  for await (const { rgb, giveBack } of splitPpm(greys)) {
    if (rgb[0] === 2) for (const _ of ['once', 'again']) giveBack?.();
    found.push(rgb);
  }
  expect(found.map(([grey]) => grey)).toEqual([1, 3, 3, 4]);
});
