import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  compare,
  decideCheckIn,
  decideRecheck,
  seatsWithSameFace,
  suspectsProxy,
} from '../../../hub/identity/decisions.ts';
import { type Sample, Scorer } from '../../../hub/identity/scorer.ts';
import { beats } from '../../../hub/identity/training/contest.ts';
import { calibrate, leastError } from '../../../hub/identity/training/examples.ts';
import { startTensorFlow } from '../../../hub/identity/training/fit.ts';
import { tripletLosses } from '../../../hub/identity/training/siamese.ts';

/** Makes a score equal to the cosine. */
const metric = { mismatchCosine: 0.4, matchCosine: 0.6 };
const scorer = new Scorer([], metric);

/** A face whose cosine with `face(1)` is `likeness`. Faces on different axes share nothing else. */
function face(likeness: number, axis = 1, problem: Sample['quality']['problem'] = null): Sample {
  const embedding = new Float32Array(12);
  embedding[0] = likeness;
  embedding[axis] = Math.sqrt(1 - likeness ** 2);
  return { embedding, quality: { score: 1, problem } };
}
const own = [face(1)];
const anyFace = fc
  .tuple(fc.double({ min: -1, max: 1, noNaN: true }), fc.integer({ min: 1, max: 11 }))
  .map(([likeness, axis]) => face(likeness, axis));

describe('check-in', () => {
  it.each([
    [0.61, 'match'],
    [0.59, 'review'],
    [0.41, 'review'],
    [0.39, 'mismatch'],
  ])('calls %d a %s', (likeness, decision) => {
    expect(decideCheckIn(scorer, [face(likeness)], own)).toEqual({ score: expect.closeTo(likeness, 5), decision });
  });

  it('never calls a poor picture a mismatch, and asks more of it for a match', () => {
    expect(decideCheckIn(scorer, [face(0, 1, 'blurred')], own).decision).toBe('review');
    expect(decideCheckIn(scorer, [face(0.62, 1, 'blurred')], own).decision).toBe('review');
    expect(decideCheckIn(scorer, [face(0, 1, 'blurred'), face(0.62)], own).decision).toBe('match');
  });

  it("does not pass a stand-in whose frames are mixed with the candidate's", () => {
    expect(decideCheckIn(scorer, [face(0.95), face(0.95), face(0.1, 2)], own).decision).toBe('review');
  });
});

describe('the cohort', () => {
  const crowd = [2, 3, 4, 5].map((axis) => face(0.58, axis).embedding);

  it('holds a face that looks like many others to a higher bar', () => {
    expect(decideCheckIn(scorer, [face(0.61)], own).decision).toBe('match');
    expect(decideCheckIn(new Scorer(crowd, metric), [face(0.61)], own).decision).toBe('review');
  });

  it("does not count a person's own photos against them", () => {
    const withOwn = new Scorer(
      [2, 3, 4, 5].map((axis) => face(0.9, axis).embedding),
      metric,
    );
    expect(withOwn.template(own).penalty).toBe(0);
  });

  it('only ever turns a match into a review', () => {
    fc.assert(
      fc.property(anyFace, fc.array(anyFace), (probe, others) => {
        const normalised = new Scorer([...crowd, ...others.map(({ embedding }) => embedding)], metric);
        const [before, after] = [scorer, normalised].map(
          (each) => compare(each, each.template([probe]), each.template(own)).decision,
        );
        expect(before === 'match' ? ['match', 'review'] : [before]).toContain(after);
      }),
      { seed: 1 },
    );
  });
});

it('loses no score to the short cut of a search', () => {
  const album = fc.array(anyFace, { minLength: 1, maxLength: 3 });
  const bars = fc.double({ min: -1, max: 1, noNaN: true });
  fc.assert(
    fc.property(album, album, fc.array(anyFace), bars, (one, other, cohort, bar) => {
      const searcher = new Scorer(
        cohort.map(({ embedding }) => embedding),
        { mismatchCosine: 0.3, matchCosine: 0.7 },
      );
      const [a, b] = [searcher.template(one), searcher.template(other)];
      const score = searcher.score(a, b);
      expect(searcher.scoreFrom(bar, a, b)).toBe(score >= bar ? score : null);
      expect(searcher.scoreFrom(score, a, b)).toBe(score);
    }),
    { seed: 1, numRuns: 500 },
  );
});

describe('during the exam', () => {
  it('asks more of a face on the same day and camera', () => {
    expect([0.5, 0.62, 0.7].map((likeness) => decideRecheck(scorer, [face(likeness)], own).decision)).toEqual([
      'mismatch',
      'review',
      'match',
    ]);
  });

  it('suspects a proxy after two mismatches with no match between', () => {
    expect(suspectsProxy(['match', 'mismatch', 'review', 'mismatch'])).toBe(true);
    expect(suspectsProxy(['mismatch', 'match', 'mismatch', 'review'])).toBe(false);
    expect(suspectsProxy([])).toBe(false);
  });

  it('finds one person at two seats, on good pictures only', () => {
    const seats = { a: face(0.7), b: face(0.85), c: face(0.95, 1, 'poorly-lit') };
    const others = new Map(Object.entries(seats).map(([seat, each]) => [seat, scorer.template([each])]));
    expect(seatsWithSameFace(scorer, scorer.template(own), others).map(({ seat }) => seat)).toEqual(['b']);
  });
});

describe('training', () => {
  it('gives no triplet loss once the stranger is a margin further off than the person', async () => {
    await startTensorFlow();
    const { tensor2d } = await import('@tensorflow/tfjs-core');
    const [anchor, near, far] = [
      [1, 0],
      [0.8, 0.6],
      [0, 1],
    ].map((row) => tensor2d([row]));
    expect(tripletLosses(anchor, near, far).dataSync()[0]).toBe(0);
    expect(tripletLosses(anchor, far, near).dataSync()[0]).toBeCloseTo(2 - 0.4 + 0.2);
  });

  it('gives the true gradient of a product of matrices', async () => {
    await startTensorFlow();
    const tf = await import('@tensorflow/tfjs-core');
    const [a, b] = [tf.tensor2d([1, 2, 3, 4, 5, 6], [2, 3]), tf.tensor2d([7, 8, 9], [3, 1])];
    const slopes = tf.grads((left, right) => tf.matMul(left, right))([a, b], tf.tensor2d([1, 10], [2, 1]));
    expect(slopes.map((slope) => [...slope.dataSync()])).toEqual([
      [7, 8, 9, 70, 80, 90],
      [41, 52, 63],
    ]);
  });

  it('measures the error at the best threshold', () => {
    expect(leastError({ genuine: [3, 4], impostor: [1, 2] })).toBe(0);
    expect(leastError({ genuine: [1.5, 3, 4, 5], impostor: [1, 2] })).toBe(0.125);
  });

  it('calibrates a match above every stranger, and a mismatch below every genuine pair', () => {
    const examples = [1, 1, 2, 2, 3, 3].map((person, at) => ({ ...face(0.5 + at / 50, person), person }));
    const { metric, matched } = calibrate(examples);
    expect(matched).toBe(1);
    expect(metric.matchCosine).toBeGreaterThan(0.6 * 0.56);
    expect(metric.mismatchCosine).toBeLessThan(metric.matchCosine);
  });

  it('lets a head win only if it is better overall and no worse for newcomers or any group', () => {
    const result = (all: number, unseen: number, matched: number) => {
      const count = (errors: number) => ({ errors, of: 100 });
      return {
        error: { all, unseen },
        groups: [
          { group: 'a', impostorsMatched: count(matched), genuineUnmatched: count(0), genuineMismatched: count(0) },
        ],
      };
    };
    const holder = result(0.02, 0.02, 1);
    const challengers = [result(0.01, 0.02, 1), holder, result(0.01, 0.03, 1), result(0.01, 0.01, 2)];
    expect(challengers.map((challenger) => beats(challenger, holder))).toEqual([true, false, false, false]);
  });
});
