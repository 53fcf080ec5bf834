import type { FeedFlag } from '../../protocol/feed-messages.ts';
import { prioritySchema } from '../../protocol/flag.ts';

/** The repeats of one behaviour, which a proctor reviews together. */
export interface Item {
  group: string;
  /** Oldest first. */
  flags: FeedFlag[];
  unreviewed: FeedFlag[];
  /** The flag that stands for the item in the queue: the most urgent, and of those the newest. */
  lead: FeedFlag;
}

const rank = ({ priority }: FeedFlag): number => prioritySchema.options.indexOf(priority);

/** Open items by priority and then by longest wait, so that none jumps about; reviewed ones newest first. */
export function queueOf(flags: Iterable<FeedFlag>): { open: Item[]; reviewed: Item[] } {
  const groups = new Map<string, FeedFlag[]>();
  for (const flag of [...flags].sort((a, b) => a.start - b.start)) {
    if (!groups.get(flag.group)?.push(flag)) groups.set(flag.group, [flag]);
  }
  const items = [...groups].map(([group, members]): Item => {
    const unreviewed = members.filter(({ verdict }) => verdict === null);
    const [lead] = (unreviewed.length > 0 ? unreviewed : members).toSorted(
      (a, b) => rank(a) - rank(b) || b.start - a.start,
    );
    return { group, flags: members, unreviewed, lead };
  });
  return {
    open: items
      .filter(({ unreviewed }) => unreviewed.length > 0)
      .sort((a, b) => rank(a.lead) - rank(b.lead) || a.unreviewed[0].start - b.unreviewed[0].start),
    reviewed: items.filter(({ unreviewed }) => unreviewed.length === 0).sort((a, b) => b.lead.start - a.lead.start),
  };
}
