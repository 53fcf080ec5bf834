import type { Dice } from '../../rehearsal/chance.ts';

/**
 * A fault strikes within `SPREAD_MS` of a moment at which its victim has work in hand. Moments, unlike times, do not
 * drift into idle stretches on a slow machine.
 */
const MOMENTS = {
  seat: ['flag-ordered', 'receipt'],
  hub: ['flag-ordered', 'receipt', 'flag-seen', 'request-sent'],
  broker: ['flag-seen', 'request-sent'],
  'seat-link': ['flag-ordered', 'receipt'],
  uplink: ['flag-seen', 'request-sent'],
  'proctor-link': ['request-sent'],
};
const SPREAD_MS = 50;

export type Fault = keyof typeof MOMENTS;

export function planFaults(counts: Partial<Record<Fault, number>>, dice: Dice) {
  return Object.entries(counts)
    .flatMap(([fault, count]) => Array<Fault>(count).fill(fault as Fault))
    .map((fault) => ({
      fault,
      place: dice.between(0, 1),
      moment: dice.pick(MOMENTS[fault]),
      // Squared, so that many fall within the few milliseconds of a commit.
      afterMs: SPREAD_MS * dice.between(0, 1) ** 2,
      way: dice.pick(['out', 'back'] as const),
    }))
    .sort((a, b) => a.place - b.place);
}
