import type { Box } from './geometry.ts';

export interface ScoredBox extends Box {
  readonly score: number;
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function logit(score: number): number {
  return Math.log(score / (1 - score));
}

export function intersectionOverUnion(a: Box, b: Box): number {
  const shared = (centre: 'x' | 'y', side: 'width' | 'height'): number =>
    Math.max(0, Math.min(a[side], b[side], (a[side] + b[side]) / 2 - Math.abs(a[centre] - b[centre])));
  const intersection = shared('x', 'width') * shared('y', 'height');
  return intersection && intersection / (a.width * a.height + b.width * b.height - intersection);
}

/** Groups the boxes that show one thing. Groups, and the boxes in each, come best first. */
export function groupOverlapping<T extends ScoredBox>(boxes: readonly T[], sameAbove: number): T[][] {
  const groups: T[][] = [];
  for (const box of boxes.toSorted((a, b) => b.score - a.score)) {
    const group = groups.find(([best]) => intersectionOverUnion(best, box) > sameAbove);
    if (group) group.push(box);
    else groups.push([box]);
  }
  return groups;
}
