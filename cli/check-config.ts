import { Argument, Command } from 'commander';

export const checkConfigCommand = new Command('check-config')
  .description("check a config file's keys and values, without opening anything that it names")
  .addArgument(new Argument('<kind>', 'whose file it is').choices(['hub', 'seat']))
  .argument('<file>')
  .action(async (kind: 'hub' | 'seat', file: string) => {
    if (kind === 'hub') (await import('../hub/settings.ts')).readSettingsFile(file);
    else await (await import('../agent/config.ts')).readSeatSettings(file);
    console.log(`${file} is in order.`);
  });
