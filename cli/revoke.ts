import { Command } from 'commander';
import { directoryOption, withHub } from './hub-options.ts';

export const revokeCommand = new Command('revoke')
  .description("revoke a box's certificate; a running hub cuts it off within a second")
  .argument('<seat>', "the seat's name")
  .addOption(directoryOption())
  .action(async (seat: string, { directory }: { directory: string }) => {
    const { theCommandLine } = await import('../hub/audit/events.ts');
    await withHub(directory, ({ boxes }) => boxes.revoke(theCommandLine, seat));
    console.log(`Seat ${seat} is revoked. A box needs a new token to take its place.`);
  });
