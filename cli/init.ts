import { Command } from 'commander';
import { directoryOption, withHub } from './hub-options.ts';

interface InitOptions {
  directory: string;
  admin: string;
  host: string;
  publicName?: string;
  keyFile?: string;
  resetPassphrase?: string;
}

export const initCommand = new Command('init')
  .description("create a centre: its CA, its keys, the hub's settings and the first admin")
  .addOption(directoryOption())
  .option('--admin <name>', "the first admin's account", 'admin')
  .option('--host <address>', 'the address that the hub listens on', '127.0.0.1')
  .option('--public-name <name>', 'the name by which seats and staff reach it, if not that address')
  .option('--key-file <file>', "where to keep the hub's own key, such as on an encrypted volume")
  .option('--reset-passphrase <name>', 'create nothing; give a locked-out account a one-time passphrase')
  .action(async ({ resetPassphrase, ...options }: InitOptions) => {
    if (resetPassphrase) {
      const { theCommandLine } = await import('../hub/audit/events.ts');
      const passphrase = await withHub(options.directory, ({ accounts }) =>
        accounts.reset(theCommandLine, resetPassphrase),
      );
      console.log(`One-time passphrase: ${passphrase}`);
      return;
    }
    const { recoveryKey, passphrase } = await (await import('../hub/init.ts')).initCentre(options);
    console.log(`Admin: ${options.admin}\nOne-time passphrase: ${passphrase}\nRecovery key: ${recoveryKey}`);
    console.error(
      '\nPrint the recovery key and lock it away: it is shown only now. It gives the first officer the clip key, and\n' +
        `no backup can be restored without it. Then run "invigil hub" on ${options.directory}, and sign in to the console.`,
    );
  });
