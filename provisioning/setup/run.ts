import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { UserError } from '../../protocol/user-error.ts';
import { ROOT } from './paths.ts';

/** Set-up speaks on standard error, which keeps standard output for the command that follows it. */
export function say(doing: string): void {
  console.error(`set-up: ${doing}`);
}

/** For a command that may ask for a password or take long enough to need its own progress. */
export const SHOWN: SpawnOptions = { stdio: ['inherit', 2, 2] };

/** Runs a command to its end. Unless `SHOWN`, its output appears only if it fails. */
export async function run([command, ...args]: readonly string[], options: SpawnOptions = {}): Promise<void> {
  const child = spawn(command, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk: Buffer) => output.push(chunk));
  const [status] = await once(child, 'close').catch(() => {
    throw new UserError(`"${command}" is not installed. Install it, and run this again.`);
  });
  if (status === 0) return;
  process.stderr.write(Buffer.concat(output));
  throw new UserError(`"${[command, ...args].join(' ')}" failed. Mend what it names above, and run this again.`);
}
