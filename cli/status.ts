import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { becomeOwnerOf } from './become-owner.ts';
import { directoryOption } from './hub-options.ts';
import { configOption } from './seat-options.ts';

const POLL_MS = 1000;

interface StatusOptions {
  directory: string;
  config?: string;
  wait?: number;
}

function seconds(text: string): number {
  if (/^\d{1,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of seconds.');
}

async function readStatus(kind: 'hub' | 'seat', { directory, config }: StatusOptions): Promise<{ healthy: boolean }> {
  if (kind === 'hub') return (await import('../hub/monitoring/status.ts')).readHubStatus(directory);
  const settings = await (await import('../agent/config.ts')).readSeatSettings(config);
  return (await import('../agent/seat-status.ts')).readBoxStatus(settings);
}

export const statusCommand = new Command('status')
  .description('print as JSON whether the service is healthy, and whether a sitting is under way')
  .addArgument(new Argument('<kind>', 'which service').choices(['hub', 'seat']))
  .addOption(directoryOption())
  .addOption(configOption())
  .option('--wait <seconds>', 'wait this long for it to be healthy, and end with status 1 if it is not', seconds)
  .action(async (kind: 'hub' | 'seat', options: StatusOptions) => {
    if (kind === 'hub') becomeOwnerOf(options.directory);
    const deadline = performance.now() + 1000 * (options.wait ?? 0);
    let status = await readStatus(kind, options);
    while (!status.healthy && performance.now() < deadline) {
      await sleep(POLL_MS);
      status = await readStatus(kind, options);
    }
    console.log(JSON.stringify(status));
    if (options.wait !== undefined && !status.healthy) process.exitCode = 1;
  });
