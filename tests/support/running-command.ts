import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { until } from './waiting.ts';

export function livingProcesses() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,state=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state]) => !state.startsWith('Z'))
    .map(([pid, parent, rss, , ...args]) => ({
      pid: +pid,
      parent: +parent,
      megabytes: +rss / 1024,
      args: args.join(' '),
    }));
}

export function descendantsOf(pid: number, all = livingProcesses()): ReturnType<typeof livingProcesses> {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export function survivorsOf(processes: readonly { pid: number }[]) {
  return livingProcesses().filter((living) => processes.some(({ pid }) => pid === living.pid));
}

/** Starts a program as a shell starts a job: in a process group of its own. */
export function startProgram(program: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(program, args, {
    detached: true,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const pid = child.pid as number;
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (text) => (output.stdout += text));
  child.stderr.on('data', (text) => (output.stderr += text));
  const status = once(child, 'close').then(([code]) => code as number | null);
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  return {
    pid,
    output,
    status,
    /** Waits for standard output to match, and gives the first group. */
    async printed(pattern: RegExp) {
      await until(() => pattern.test(output.stdout) || hasEnded());
      const match = pattern.exec(output.stdout);
      if (!match) throw new Error(`It ended without printing ${pattern}: ${output.stderr}`);
      return match[1];
    },
    ctrlC() {
      if (!hasEnded()) process.kill(-pid, 'SIGINT');
      return status;
    },
  };
}

export type RunningProgram = ReturnType<typeof startProgram>;

export function startInvigil(args: string[], env?: NodeJS.ProcessEnv) {
  return startProgram(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], env);
}

/** At 0 every write to a file fails, much as on a full disk. Linux only. */
export function limitWrites(pid: number, bytes: 0 | 'unlimited') {
  execFileSync('prlimit', ['--pid', `${pid}`, `--fsize=${bytes}:`]);
}
