import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { flagSchema } from '../../protocol/flag.ts';
import { Flagger } from '../../vision/anomaly/flagger.ts';

const behaviour = (reason, kind = 'gaze-off-screen') => ({
  kind,
  reason,
  priority: 'medium',
  timing: { minSeconds: 2, gapSeconds: 1.5 },
  thresholds: { boundaryScreens: 1.2 },
  models: ['face-mesh'],
});
const looking = (toward) => ({ level: 'over', behaviour: { ...behaviour(toward), toward } });
const cues = {
  up: looking('up'),
  down: looking('down'),
  left: { level: 'over', behaviour: behaviour('left') },
  right: { level: 'over', behaviour: behaviour('right') },
  turned: { level: 'over', behaviour: behaviour('turned', 'head-turned') },
  near: { level: 'near', behaviour: behaviour('left') },
  blink: { level: 'unknown' },
  clear: { level: 'clear' },
};

/** Plays [cue, seconds] stretches and returns every message. */
function play(stretches, fps = 10) {
  const flagger = new Flagger();
  const frames = stretches.flatMap(([name, seconds]) => Array(Math.round(seconds * fps)).fill(cues[name]));
  const messages = frames.flatMap((away, frame) => flagger.step({ away }, frame / fps, 1 / fps));
  return [...messages, ...flagger.finish(frames.length / fps)];
}
const ended = (stretches, fps) => play(stretches, fps).filter((flag) => flag.end !== null);

describe('episodes', () => {
  test('a look that swings another way and stays there gets a flag of its own; one that wavers does not', () => {
    const [up, down] = [(seconds) => ['up', seconds], (seconds) => ['down', seconds]];
    expect(ended([up(4), down(4)])).toMatchObject([
      { reason: 'up', start: 0, end: 4 },
      { reason: 'down', start: 4, end: 7.9 },
    ]);
    expect(ended([up(4), down(1.5), up(0.2), down(1.5)])).toMatchObject([{ reason: 'up', start: 0, end: 7.1 }]);
  });

  test('a long look is raised, then ended under the same id, with its thresholds and models', () => {
    const [raised, closed, ...rest] = play([
      ['clear', 5],
      ['left', 4],
      ['clear', 5],
    ]);
    expect(rest).toEqual([]);
    expect(raised).toMatchObject({ start: 5, end: null, thresholds: { boundaryScreens: 1.2, minSeconds: 2 } });
    expect(Object.keys(raised.models)).toEqual(['face-mesh']);
    expect(closed).toEqual({ ...raised, end: 8.9 });
  });

  test.each([2, 5, 10, 30])('at %i frames a second, a glance under 2 s raises nothing and one of 3 s does', (fps) => {
    expect(
      ended(
        [
          ['clear', 2],
          ['left', 1.9],
          ['clear', 3],
        ],
        fps,
      ),
    ).toEqual([]);
    expect(
      ended(
        [
          ['clear', 2],
          ['left', 3],
          ['clear', 3],
        ],
        fps,
      ),
    ).toHaveLength(1);
  });

  test('blinks and a brief look back do not split a look', () => {
    const look = [
      ['left', 1.5],
      ['blink', 0.3],
      ['left', 1.5],
      ['clear', 1],
      ['left', 2],
    ];
    expect(ended(look)).toMatchObject([{ start: 0, end: 6.2 }]);
  });

  test('hovering just inside the limit prolongs a flag but raises none', () => {
    expect(
      ended([
        ['left', 1],
        ['near', 30],
        ['left', 1.2],
      ]),
    ).toEqual([]);
    expect(
      ended([
        ['left', 3],
        ['near', 10],
        ['clear', 3],
      ]),
    ).toMatchObject([{ end: 12.9 }]);
  });

  test('a look that becomes a turn is one flag, named for what it mostly was', () => {
    expect(
      ended([
        ['left', 0.4],
        ['turned', 4],
        ['left', 0.4],
      ]),
    ).toMatchObject([{ kind: 'head-turned', start: 0 }]);
  });

  test('short glances are flagged only when they keep going the same way', () => {
    const glances = (names, pause) =>
      names.flatMap((name) => [
        [name, 1.2],
        ['clear', pause],
      ]);
    expect(ended(glances(['left', 'left', 'left', 'left'], 3))).toMatchObject([
      { start: 0, thresholds: { glances: 4 } },
    ]);
    expect(ended(glances(['left', 'right', 'left', 'right'], 3))).toEqual([]);
    expect(ended(glances(['left', 'left', 'left', 'left'], 15))).toEqual([]);
  });

  test('repeats share a group until five quiet minutes pass', () => {
    const [first, other, repeat, later] = ended([
      ['left', 3],
      ['clear', 20],
      ['right', 3],
      ['clear', 20],
      ['left', 3],
      ['clear', 310],
      ['left', 3],
    ]);
    expect([first.group, repeat.group]).toEqual([first.id, first.id]);
    expect([other.group, later.group]).toEqual([other.id, later.id]);
  });

  test('whatever happens, each flag is valid, raised once and ended once, and every long look is covered', () => {
    const stretch = fc.tuple(
      fc.constantFrom(...Object.keys(cues)),
      fc.integer({ min: 1, max: 50 }).map((tenths) => tenths / 10),
    );
    const property = fc.property(fc.array(stretch, { maxLength: 30 }), (stretches) => {
      const messages = play(stretches).map((flag) => flagSchema.parse(flag));
      for (const id of new Set(messages.map((flag) => flag.id))) {
        const [raised, closed, ...rest] = messages.filter((flag) => flag.id === id);
        expect([raised.end, rest]).toEqual([null, []]);
        expect(closed.end).toBeGreaterThanOrEqual(raised.start + 2 - 1e-6);
      }
      let t = 0;
      for (const [name, seconds] of stretches) {
        const middle = t + seconds / 2;
        if (cues[name].level === 'over' && seconds >= 3) {
          expect(messages.some((flag) => flag.start <= middle && flag.end >= middle)).toBe(true);
        }
        t += seconds;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
