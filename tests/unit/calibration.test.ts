import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chance } from '../../rehearsal/chance.ts';
import { typicalPose } from '../../vision/gaze/baseline.ts';
import { calibrate } from '../../vision/gaze/calibration.ts';
import { findFixations } from '../../vision/gaze/fixations.ts';
import { fitGaze, gazeModelNames, predictGaze } from '../../vision/gaze/gaze-model.ts';
import { screenOfDiagonal, toCentimetres, toScreenUnits } from '../../vision/gaze/screen.ts';

const laptop = screenOfDiagonal(14);
const grid = Array.from({ length: 25 }, (_, dot) => ({ x: (dot % 5) / 4, y: Math.floor(dot / 5) / 4 }));

/** Someone whose measured eyes are biased and under-read, as real ones are. */
function looking(
  target,
  { screen = laptop, noise = 0.5, seed = 0, asideCm = 0, distanceCm = 55, openness = 0.3 } = {},
) {
  const cm = toCentimetres(target, screen);
  const wobble = (key) => 2 * chance(seed, key, Math.round(100 * target.x), Math.round(100 * target.y)) - 1;
  const yaw = (0.8 * 57.3 * cm.x) / distanceCm + noise * wobble(0);
  const pitch = (-0.7 * 57.3 * cm.y) / distanceCm + noise * wobble(1);
  const scale = 550 / distanceCm;
  const centre = { x: 320 + scale * (asideCm + 0.1 * wobble(2)), y: 240 + scale * 0.1 * wobble(3) };
  const patch = Float32Array.from([yaw / 50, pitch / 50, 0.1 * wobble(4)]);
  const head = { yaw: 0, pitch: 0, roll: 0 };
  return {
    t: 0,
    head,
    eyes: { yaw: yaw + 3, pitch: pitch - 8, openness },
    eyePatches: [patch, patch],
    centre,
    nose: centre,
    scale,
  };
}

const dotsOf = (manner = {}) =>
  grid.map((target) => ({
    target,
    samples: [0, 1, 2, 3].map((frame) => looking(target, { ...manner, seed: 4 * (manner.seed ?? 0) + frame })),
  }));
const estimate = ({ model }, sample, screen = laptop) => toScreenUnits(predictGaze(model, sample), screen);

describe('calibration', () => {
  test.each(gazeModelNames)('%s learns a candidate’s bias and gain', (name) => {
    const dots = dotsOf();
    const neutral = typicalPose(dots.flatMap((dot) => dot.samples));
    const model = fitGaze(name, findFixations(dots, neutral, laptop), neutral);
    const point = estimate({ model }, looking({ x: 0.9, y: 0.1 }, { noise: 0 }));
    expect(Math.hypot(point.x - 0.9, point.y - 0.1)).toBeLessThan(0.06);
  });

  test('blinks, late arrivals and a missed dot do not spoil it', () => {
    const clean = calibrate(dotsOf(), laptop);
    const messy = dotsOf().map(({ target, samples }, dot) => {
      const earlier = grid[(dot + 12) % 25];
      const blink = looking({ x: 0.5, y: 3 }, { openness: 0.05 });
      return {
        target,
        samples: dot === 7 ? [looking({ x: 2.5, y: 0 })] : [looking(earlier), looking(earlier), ...samples, blink],
      };
    });
    expect(clean.grade).toBe('good');
    expect(calibrate(messy, laptop).errorCm).toBeLessThan(clean.errorCm + 0.1);
  });

  test.each([
    [
      'stares at the middle',
      grid.map((target, seed) => ({ target, samples: [looking({ x: 0.5, y: 0.5 }, { seed })] })),
    ],
    ['is seen at a third of the dots', dotsOf().map((dot, at) => (at % 3 ? { ...dot, samples: [] } : dot))],
  ])('a candidate who %s gets head pose alone', (_, dots) => {
    expect(calibrate(dots, laptop)).toMatchObject({ grade: 'poor', baseline: { grade: 'head-pose' } });
  });

  test('with no face at all nothing is learnt', () => {
    expect(
      calibrate(
        grid.map((target) => ({ target, samples: [] })),
        laptop,
      ),
    ).toMatchObject({ grade: 'poor', baseline: null });
  });

  test('the boundary widens with held-out error, and is set in centimetres', () => {
    const monitor = screenOfDiagonal(27);
    const rightOf = (manner, screen = laptop) =>
      calibrate(dotsOf({ ...manner, screen }), screen).baseline.boundary.right;
    expect(rightOf({ noise: 3 })).toBeGreaterThan(rightOf({ noise: 0.5 }) + 0.03);
    expect((rightOf({}, monitor) - 1) * monitor.widthCm).toBeCloseTo((rightOf({}) - 1) * laptop.widthCm, 0);
  });

  test('for any candidate, gaze keeps growing past each edge, and leaning leaves it on the screen', () => {
    const property = fc.property(
      fc.nat(1000),
      fc.integer({ min: -12, max: 12 }),
      fc.integer({ min: 42, max: 75 }),
      (seed, asideCm, distanceCm) => {
        const { baseline } = calibrate(dotsOf({ seed, noise: 1.5 }), laptop);
        for (const [axis, side] of [
          ['x', 1],
          ['x', -1],
          ['y', 1],
          ['y', -1],
        ]) {
          const reached = [0.5, 1, 1.5, 2].map(
            (out) =>
              side * estimate(baseline, looking({ x: 0.5, y: 0.5, [axis]: 0.5 + side * out }, { noise: 0 }))[axis],
          );
          expect(reached.slice(1).every((value, at) => value > reached[at] + 0.2)).toBe(true);
        }
        const { x, y } = estimate(baseline, looking({ x: 0.95, y: 0.05 }, { noise: 0, asideCm, distanceCm }));
        expect(x).toBeLessThan(baseline.boundary.right);
        expect(y).toBeGreaterThan(baseline.boundary.top);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 12 });
  });
});
