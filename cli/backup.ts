import { Command } from 'commander';
import { directoryOption, withHub } from './hub-options.ts';

export const backupCommand = new Command('backup')
  .description('write the whole centre to one file, sealed to its recovery key; the hub may be running')
  .argument('<file>', 'a new file')
  .addOption(directoryOption())
  .action(async (file: string, { directory }: { directory: string }) => {
    const { backUp } = await import('../hub/vault/backup.ts');
    await withHub(directory, (records) => backUp(records, file));
    console.log(`Wrote ${file}. Only the recovery key opens it.`);
  });
