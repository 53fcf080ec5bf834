import { clamp } from '../vision/geometry.ts';

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** Eases from 0 at `from` to 1 at `to`, which may be the smaller. */
export function smoothstep(from: number, to: number, value: number): number {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

/** 1 at no offset, fading over about `width`. */
export function bell(offset: number, width: number): number {
  return Math.exp(-((offset / width) ** 2));
}

/** Reads a table between its rows, by the rising first column. */
export function lookUp(table: readonly (readonly number[])[], key: number, column = 1): number {
  let next = 1;
  while (next < table.length - 1 && table[next][0] < key) next++;
  const [low, high] = [table[next - 1], table[next]];
  return mix(low[column], high[column], clamp((key - low[0]) / (high[0] - low[0]), 0, 1));
}
