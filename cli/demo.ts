import { Command, InvalidArgumentError, Option } from 'commander';
import type { DemoOptions } from './demo/centre.ts';
import { untilStopped } from './until-stopped.ts';

function portOption(flag: string, purpose: string): Option {
  return new Option(`${flag} <port>`, `port for ${purpose}; 0 is any free one`).default(0).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
    throw new InvalidArgumentError('Give a whole number from 0 to 65535.');
  });
}

export const demoCommand = new Command('demo')
  .description(
    'run a whole centre on this machine, with drawn candidates and a practice exam, and print the links to try it',
  )
  .option('--video <file>', 'add a seat that plays this video in a loop; may be repeated', collect)
  .option('--camera [device]', 'add a seat on a real camera, by number or path (0 if left out)')
  .addOption(
    new Option('--hide <mode>', 'how flagged clips are hidden').choices(['avatar', 'mask', 'blur']).default('avatar'),
  )
  .addOption(portOption('--port', "the proctor's page"))
  .addOption(portOption('--staff-port', 'the staff console'))
  .addOption(portOption('--feed-port', "the proctors' MQTT feed"))
  .addOption(portOption('--seats-port', "the seats' broker"))
  .addOption(portOption('--kiosk-port', "the camera seat's kiosk"))
  .action((options: DemoOptions) =>
    untilStopped(async (signal) => (await import('./demo/centre.ts')).startDemo(options, signal)),
  );

function collect(file: string, earlier: string[] = []): string[] {
  return [...earlier, file];
}
