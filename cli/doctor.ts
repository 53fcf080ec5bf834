import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { describeChecks } from './doctor/check.ts';
import { directoryOption } from './hub-options.ts';
import { configOption } from './seat-options.ts';

interface DoctorOptions {
  directory: string;
  config?: string;
  json?: boolean;
}

export const doctorCommand = new Command('doctor')
  .description('check this seat or hub, and say how to mend what is wrong')
  .addOption(configOption())
  .addOption(directoryOption())
  .option('--json', 'print the checks as one JSON object')
  .addHelpText(
    'after',
    "\nWith neither option it checks the hub if this machine has one. Under sudo it runs as the service's user.",
  )
  .action(async ({ directory, config, json }: DoctorOptions, command: Command) => {
    const isGiven = (option: string): boolean => command.getOptionValueSource(option) === 'cli';
    const isHub = isGiven('directory') || (!isGiven('config') && existsSync(join(directory, 'hub.json')));
    const checks = isHub
      ? await (await import('./doctor/hub.ts')).checkHub(directory)
      : await (await import('./doctor/seat.ts')).checkSeat(config);
    const ok = checks.every(({ result }) => result !== 'fail');
    console.log(json ? JSON.stringify({ ok, checks }, null, 2) : describeChecks(checks));
    if (!ok) process.exitCode = 1;
  });
