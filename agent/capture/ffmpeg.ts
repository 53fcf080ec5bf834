import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { UserError } from '../../protocol/user-error.ts';
import { tiedToParent } from '../tied-to-parent.ts';

/** The end of the log is enough to name a failure, and a damaged stream can log without end. */
const LOG_CHARACTERS = 8000;
const COMMAND_NOT_FOUND = 127;

export interface Exit {
  readonly ok: boolean;
  /** May hold a stream's address and password: match on it, never show it. */
  readonly log: string;
}

export interface Ffmpeg {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Rejects only where the program is not installed. */
  readonly exit: Promise<Exit>;
  kill(): Promise<void>;
}

/** Starts ffmpeg or ffprobe as a child that cannot outlive this process. */
export function startFfmpeg(program: 'ffmpeg' | 'ffprobe', args: readonly string[]): Ffmpeg {
  // A broken pipe stops only a child that is writing. One stuck on a dead camera needs the kernel to kill it.
  const [command, ...rest] = tiedToParent(program, '-hide_banner', '-loglevel', 'warning', ...args);
  // In a group of its own it misses Ctrl-C, so its owner decides how to stop and never takes that for bad input.
  const child = spawn(command, rest, { detached: process.platform !== 'win32' });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-LOG_CHARACTERS);
  });
  // The exit status says why it stopped reading.
  child.stdin.on('error', () => {});
  const exit = once(child, 'close')
    .catch((error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? [COMMAND_NOT_FOUND] : Promise.reject(error)))
    .then(([status]): Exit => {
      if (status !== COMMAND_NOT_FOUND) return { ok: status === 0, log };
      throw new UserError(`${program} is not installed. Run "npm run build", or install the ffmpeg package.`);
    });
  const gone = exit.catch(() => {});
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    exit,
    async kill(): Promise<void> {
      child.kill('SIGKILL');
      child.stdout.destroy();
      await gone;
    },
  };
}
