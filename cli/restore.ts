import { Command } from 'commander';
import { directoryOption, readSecret } from './hub-options.ts';

export const restoreCommand = new Command('restore')
  .description("make a hub's folder from a backup; reads the recovery key from standard input")
  .argument('<file>', 'the backup')
  .addOption(directoryOption())
  .action(async (file: string, { directory }: { directory: string }) => {
    const { restore } = await import('../hub/vault/backup.ts');
    await restore(file, await readSecret('Recovery key'), directory);
    console.log(`Restored into ${directory}. Repeat any erasure or revocation made since the backup.`);
  });
