import { availableParallelism } from 'node:os';
import { usualRoundSeconds } from '../../protocol/checkin.ts';

/** Reading a face takes some 60 ms: a quarter of a core that the whole hub shares, or two thirds of one to itself. */
const randomRechecksPerSecond = { oneCore: 4, more: 11 };

/** The mean time between a seat's random re-checks. It is longer than usual only where the hub could not keep up. */
export function recheckRoundSeconds(seats: number, cores = availableParallelism()): number {
  return Math.max(usualRoundSeconds, seats / randomRechecksPerSecond[cores > 1 ? 'more' : 'oneCore']);
}
