import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../../provisioning/setup/paths.ts';
import { familyOf, totalOf } from './process-family.ts';

const SAMPLE_MS = 100;

export interface Usage {
  seconds: number;
  cpuSeconds: number;
  /** Resident, summed over its processes. */
  megabytes: number;
}

export interface Running {
  input?: string;
  /** The exit statuses that are not a failure. */
  statuses?: number[];
  /** A service is measured until it prints `ready`, and stopped after `meanwhile`. */
  ready?: RegExp;
  meanwhile?: () => Promise<unknown>;
}

export const invigil = (...args: string[]) => [process.execPath, join(ROOT, 'dist/cli/main.js'), ...args];

/** Runs a command and measures it with all its processes. Linux only. */
export async function timed([program, ...args]: string[], { input, statuses = [0], ready, meanwhile }: Running = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'invigil-usage-'));
  const reports = join(folder, 'usage');
  writeFileSync(reports, '');
  const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'report-usage.cjs'))}`;
  const begun = performance.now();
  const child = spawn(program, args, {
    cwd: ROOT,
    env: { ...process.env, NODE_OPTIONS, INVIGIL_BENCH_USAGE: reports },
  });
  child.stdin.end(input);
  const output = { stdout: '', stderr: '' };
  child.stderr.on('data', (text) => (output.stderr += text));
  const isReady = new Promise<true>((resolve) =>
    child.stdout.on('data', (text) => {
      output.stdout += text;
      if (ready?.test(output.stdout)) resolve(true);
    }),
  );
  const closed = once(child, 'close');

  const cpuMs = new Map<number, number>();
  let megabytes = 0;
  function sample() {
    const family = familyOf(child.pid);
    for (const { pid, ownMs } of family) cpuMs.set(pid, ownMs);
    megabytes = Math.max(
      megabytes,
      totalOf(family, ({ rss }) => rss),
    );
  }
  const sampling = setInterval(sample, SAMPLE_MS);
  const isService = (await Promise.race([closed, isReady])) === true;
  const seconds = (performance.now() - begun) / 1000;
  clearInterval(sampling);
  sample();
  for (const line of readFileSync(reports, 'utf8').split('\n').filter(Boolean)) {
    const [pid, ms, peak] = line.split(' ').map(Number);
    cpuMs.set(pid, ms);
    megabytes = Math.max(megabytes, peak);
  }
  try {
    if (isService) await meanwhile?.();
  } finally {
    child.kill();
    await closed;
    rmSync(folder, { recursive: true });
  }
  if (!statuses.includes(child.exitCode)) throw new Error(`${args.join(' ')} failed: ${output.stderr}`);
  return { seconds, cpuSeconds: totalOf([...cpuMs.values()], Number) / 1000, megabytes, ...output };
}

export const USAGE_HEADING = '| Command | Wall, s | CPU, s | Peak, MB |\n| - | - | - | - |';

export function printUsage(label: string, { seconds, cpuSeconds, megabytes }: Usage) {
  console.log(`| ${label} | ${seconds.toFixed(2)} | ${cpuSeconds.toFixed(2)} | ${megabytes.toFixed(0)} |`);
}
