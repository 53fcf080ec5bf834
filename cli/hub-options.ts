import { Option } from 'commander';
import type { Records } from '../hub/records.ts';

export function directoryOption(): Option {
  return new Option('--directory <folder>', "the hub's folder").env('INVIGIL_HUB').default('/var/lib/invigil/hub');
}

/** Opens the hub's records for the length of `work`. The hub may be running. */
export async function withHub<Result>(directory: string, work: (records: Records) => Result): Promise<Awaited<Result>> {
  return (await import('../hub/init.ts')).withRecords(directory, work);
}

/** From standard input, so that a secret stays out of the shell's history and the list of processes. */
export async function readSecret(prompt: string): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write(`${prompt}: `);
  const lines = (await import('node:readline')).createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value.trim();
}
