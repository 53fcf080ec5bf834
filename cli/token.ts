import { Command } from 'commander';
import { becomeOwnerOf } from './become-owner.ts';
import { directoryOption } from './hub-options.ts';

export const tokenCommand = new Command('token')
  .description('print the token with which one box enrols; it works once, for 60 minutes')
  .argument('<seat>', "the seat's name")
  .addOption(directoryOption())
  .action(async (seat: string, { directory }: { directory: string }) => {
    becomeOwnerOf(directory);
    console.log(await (await import('../hub/init.ts')).issueBoxToken(directory, seat));
  });
