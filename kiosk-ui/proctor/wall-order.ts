import type { WallCandidate } from '../../protocol/feed-messages.ts';
import type { Item } from './queue.ts';

export interface Tile extends WallCandidate {
  /** The candidate's most urgent item to review. A camera fault marks nobody. */
  item: Item | undefined;
}

/** The flagged in the queue's order, then the unmonitored, then the rest as they came, and the finished last. */
export function tilesOf(candidates: WallCandidate[], open: Item[]): Tile[] {
  const turns = new Map<string, number>();
  for (const [turn, { lead }] of open.entries()) {
    if (lead.priority !== 'technical' && !turns.has(lead.pseudonym)) turns.set(lead.pseudonym, turn);
  }
  const rank = ({ pseudonym, state }: WallCandidate): number =>
    turns.get(pseudonym) ?? open.length + (state === 'not-monitored' ? 0 : state === 'finished' ? 2 : 1);
  return candidates
    .toSorted((a, b) => rank(a) - rank(b))
    .map((candidate) => ({ ...candidate, item: open[turns.get(candidate.pseudonym) ?? -1] }));
}
