// Reads /proc itself: starting `ps` at this rate would cost more than the processes that it measures. Linux only.
import { readdirSync, readFileSync } from 'node:fs';

const MS_A_TICK = 10;
const read = (pid: number, name: string) => readFileSync(`/proc/${pid}/${name}`, 'latin1');
const megabytes = (text: string, field: string) => Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(text)[1]) / 1024;

function roleOf(args: string) {
  if (args.includes('libx264')) return 'encoder';
  if (/\bff(mpeg|probe)\0/.test(args)) return 'decoder';
  return args.includes('worker/main.js') ? 'worker' : 'main';
}

export interface Member {
  pid: number;
  role: ReturnType<typeof roleOf>;
  rss: number;
  ownMs: number;
  /** Of its children that have ended. */
  reapedMs: number;
}

/** A process and all under it, but for any that ends while it is read. */
export function familyOf(pid: number, parentArgs?: string): Member[] {
  try {
    const args = read(pid, 'cmdline');
    // Between fork and exec a child shares, and so seems to double, its parent's memory.
    if (args === parentArgs) return [];
    const [user, system, reapedUser, reapedSystem] = read(pid, 'stat').split(') ')[1].split(' ').slice(11).map(Number);
    const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean);
    const cpu = { ownMs: MS_A_TICK * (user + system), reapedMs: MS_A_TICK * (reapedUser + reapedSystem) };
    const self = { pid, role: roleOf(args), rss: megabytes(read(pid, 'status'), 'VmRSS'), ...cpu };
    return [self, ...children.flatMap((child) => familyOf(Number(child), args))];
  } catch {
    return [];
  }
}

export const totalOf = <Item>(items: readonly Item[], value: (item: Item) => number) =>
  items.reduce((sum, item) => sum + value(item), 0);

/** Shared pages are split among the processes that map them, strangers included. It is slow to read. */
export function proportionalMegabytes(family: readonly Member[]) {
  return totalOf(family, ({ pid }) => {
    try {
      return megabytes(read(pid, 'smaps_rollup'), 'Pss');
    } catch {
      return 0;
    }
  });
}

export const openFilesOf = (family: readonly Member[]) =>
  totalOf(family, ({ pid, role }) =>
    role === 'main' || role === 'worker' ? readdirSync(`/proc/${pid}/fd`).length : 0,
  );

/** Follows the summed resident memory of a family, in MB. */
export class MemoryWatch {
  readonly totals: number[] = [];
  peak = { rss: 0, pss: 0, parts: {} };

  sample(pid: number) {
    const family = familyOf(pid);
    const rss = totalOf(family, ({ rss }) => rss);
    this.totals.push(rss);
    if (rss > this.peak.rss) {
      const parts = {};
      for (const { role, rss } of family) parts[role] = (parts[role] ?? 0) + Math.round(rss);
      this.peak = { rss, pss: Math.max(this.peak.pss, proportionalMegabytes(family)), parts };
    }
    return family;
  }
}
