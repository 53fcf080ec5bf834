import type { Sitting } from '../../protocol/staff.ts';
import type { LogEntry, Report } from '../../protocol/staff-day.ts';
import type { Records } from '../records.ts';

export type Reporter = (records: Records, sitting: Sitting, timeOf: (ms?: number | null) => string) => Report;

export const tenths = (value: number): number => Math.round(10 * value) / 10;

/** How long the entries of a kind lasted in all, up to now for one that is open. */
export function minutesSpent(entries: readonly LogEntry[], kind: LogEntry['kind']): number {
  const spans = entries.map((entry) => (entry.kind === kind ? (entry.untilMs ?? Date.now()) - entry.atMs : 0));
  return tenths(spans.reduce((sum, ms) => sum + ms, 0) / 60_000);
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
