import { expect, it } from 'vitest';
import { groupOverlapping, intersectionOverUnion } from '../../../vision/scored-boxes.ts';

const box = (x: number, score = 1, side = 10) => ({ x, y: 0, width: side, height: side, score });

it('measures the overlap of shifted, nested, separate and empty boxes', () => {
  expect(intersectionOverUnion(box(0), box(5))).toBeCloseTo(1 / 3);
  expect(intersectionOverUnion(box(0), box(1, 1, 5))).toBeCloseTo(1 / 4);
  expect(intersectionOverUnion(box(0), box(20))).toBe(0);
  expect(intersectionOverUnion(box(0, 1, 0), box(0, 1, 0))).toBe(0);
});

it('groups boxes around the best one, without chaining', () => {
  const [best, near, beyond] = [box(0, 0.9), box(4, 0.5), box(8, 0.4)];
  expect(groupOverlapping([beyond, near, best], 0.3)).toEqual([[best, near], [beyond]]);
});
