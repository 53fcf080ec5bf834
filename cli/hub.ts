import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { directoryOption } from './hub-options.ts';
import { untilStopped } from './until-stopped.ts';

export const hubCommand = new Command('hub')
  .description("run the centre's hub: the seats' broker, the staff console and the proctors' feed")
  .addOption(directoryOption())
  .addHelpText('after', '\nSettings are in hub.json in that folder; docs/hub.md lists them.')
  .action(({ directory }: { directory: string }) =>
    untilStopped(async () => {
      // V8 would let garbage grow to several times the live heap, which is 100 MB more at a thousand seats.
      setFlagsFromString('--heap-growing-percent=40');
      const settings = (await import('../hub/init.ts')).readCentre(directory);
      const { urls, close } = await (await import('../hub/hub.ts')).startHub(settings);
      console.log(
        `Staff console: ${urls.staff}\nSeats: ${urls.seats}\nProctor page: ${urls.proctors}\nFeed: ${urls.feed}\nHealth and metrics: ${urls.monitoring}`,
      );
      const log = (await import('../protocol/log.ts')).serviceLog({ service: 'hub' });
      log('Started.', { event: 'state' });
      return { stop: () => close().then(() => log('Stopped.', { event: 'state' })) };
    }),
  );
