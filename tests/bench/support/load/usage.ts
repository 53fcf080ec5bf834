import { readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;
const SAMPLE_MS = 250;

/** Empty for a process that has just ended. */
function proc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** Between fork and exec a child shares, and so seems to double, its parent's memory. */
function familyOf(pid: number): number[] {
  const children = proc(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return [pid, ...children.filter((child) => proc(child, 'cmdline') !== proc(pid, 'cmdline')).flatMap(familyOf)];
}

/** `own` leaves out the children that have ended. */
function cpuSeconds(pid: number): { own: number; all: number } {
  const fields = proc(pid, 'stat').split(') ').at(-1)?.split(' ').slice(11, 15) ?? [];
  const [user = 0, system = 0, childUser = 0, childSystem = 0] = fields.map((ticks) => Number(ticks) / TICKS_A_SECOND);
  return { own: user + system, all: user + system + childUser + childSystem };
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const megabytes = (pid: number) => (Number(/VmRSS:\s+(\d+)/.exec(proc(pid, 'status'))?.[1] ?? 0) * 1024) / 1e6;

/** Meters a process and all its children from now until the result is called. Linux only. */
export function meterUsage(pid: number) {
  const read = () => ({
    atMs: performance.now(),
    main: cpuSeconds(pid).own,
    all: sum(familyOf(pid).map((each) => cpuSeconds(each).all)),
    generator: cpuSeconds(process.pid).own,
  });
  const before = read();
  const peak = { main: 0, all: 0 };
  const sample = () => {
    peak.main = Math.max(peak.main, megabytes(pid));
    peak.all = Math.max(peak.all, sum(familyOf(pid).map(megabytes)));
  };
  const sampling = setInterval(sample, SAMPLE_MS).unref();
  return () => {
    clearInterval(sampling);
    sample();
    const after = read();
    const share = (of: 'main' | 'all' | 'generator') =>
      Math.round((100_000 * (after[of] - before[of])) / (after.atMs - before.atMs));
    return {
      'CPU %': share('all'),
      'main CPU %': share('main'),
      'peak MB': Math.round(peak.all),
      'main MB': Math.round(peak.main),
      'generator CPU %': share('generator'),
    };
  };
}
