import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ClipCutter } from '../../../agent/clips/clip-cutter.ts';

interface Episode {
  start: number;
  raised: number;
  end: number;
}

/** Plays a frame a second, each flag ending a second after its episode, and stops the seat at `seconds`. */
function play(episodes: Episode[], seconds: number, hasFrame = (_t: number) => true) {
  const cutter = new ClipCutter<{ t: number }>();
  const cuts = [];
  for (let t = 0; t <= seconds; t++) {
    const flags = episodes.flatMap(({ start, raised, end }, index) => [
      ...(t === raised ? [{ id: `${index}`, start, end: null }] : []),
      ...(t === end + 1 ? [{ id: `${index}`, start, end }] : []),
    ]);
    cuts.push(...cutter.step(t, hasFrame(t) ? { t } : null, flags).map((cut) => ({ ...cut, at: t })));
  }
  cuts.push(...cutter.finish().map((cut) => ({ ...cut, at: seconds })));
  return cuts.map(({ flagId, frames, at }) => ({ flag: Number(flagId), from: frames[0].t, to: frames.at(-1)?.t, at }));
}

it('cuts a short episode whole, with seconds on both sides', () => {
  expect(play([{ start: 50, raised: 52, end: 55 }], 100)).toEqual([{ flag: 0, from: 47, to: 57, at: 57 }]);
});

it('cuts a long episode once, without waiting for its end', () => {
  expect(play([{ start: 50, raised: 52, end: 300 }], 400)).toEqual([{ flag: 0, from: 47, to: 60, at: 60 }]);
});

it('cuts what there is when the seat stops, or its camera does', () => {
  const episodes = [{ start: 50, raised: 52, end: 300 }];
  expect(play(episodes, 53)).toEqual([{ flag: 0, from: 47, to: 53, at: 53 }]);
  expect(play(episodes, 99, (t) => t < 50)).toEqual([{ flag: 0, from: 47, to: 49, at: 60 }]);
  expect(play(episodes, 99, () => false)).toEqual([]);
});

it('forgets old frames', () => {
  expect(play([{ start: 10, raised: 200, end: 200 }], 300)[0].from).toBeGreaterThan(160);
});

it('gives every flag exactly one prompt cut that shows its start', () => {
  const episode = fc
    .tuple(fc.integer({ min: 3, max: 100 }), fc.nat(20), fc.integer({ min: -1, max: 60 }))
    .map(([start, delay, more]) => ({ start, raised: start + delay, end: Math.max(start, start + delay + more) }));
  fc.assert(
    fc.property(fc.array(episode, { maxLength: 6 }), fc.integer({ min: 120, max: 200 }), (episodes, seconds) => {
      const cuts = play(episodes, seconds).sort((a, b) => a.flag - b.flag);
      expect(cuts.map(({ flag, from }) => [flag, from])).toEqual(episodes.map(({ start }, flag) => [flag, start - 3]));
      for (const { flag, at } of cuts) expect(at - episodes[flag].raised).toBeLessThanOrEqual(8);
    }),
    { seed: 1 },
  );
});
