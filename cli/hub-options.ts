import { createInterface } from 'node:readline';
import { Option } from 'commander';

export function directoryOption(): Option {
  return new Option('--directory <folder>', "the hub's folder").env('INVIGIL_HUB').default('/var/lib/invigil/hub');
}

/** From standard input, so that a secret stays out of the shell's history and the list of processes. */
export async function readSecret(prompt: string): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write(`${prompt}: `);
  const lines = createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value.trim();
}
