import { readFile } from 'node:fs/promises';
import { Command, InvalidArgumentError } from 'commander';
import type { AuditHead } from '../hub/audit/audit-log.ts';
import { UserError } from '../protocol/user-error.ts';
import { directoryOption, withHub } from './hub-options.ts';

function parseHead(text: string): AuditHead {
  const [, position, hash] = /^(\d+):([0-9a-f]{64})$/.exec(text) ?? [];
  if (!hash) throw new InvalidArgumentError('Give a head just as an earlier run printed it.');
  return { position: Number(position), hash };
}

function unreadable(file: string, what: string): () => never {
  return () => {
    throw new UserError(`Cannot read ${file} as ${what}. Check its name.`);
  };
}

export const auditCommand = new Command('audit').description('check the audit log, or an evidence pack');

auditCommand
  .command('verify')
  .description('check that no entry of the audit log has been edited or cut, and print its head')
  .addOption(directoryOption())
  .option('--expect <head>', 'a head printed earlier and kept elsewhere, which the log must still hold', parseHead)
  .action(async ({ directory, expect }: { directory: string; expect?: AuditHead }) => {
    const check = await withHub(directory, ({ audit }) => audit.verify(expect));
    if (!check.intact) {
      throw new UserError(`The audit log is broken: ${check.problem}. Keep the folder as it is, and compare a backup.`);
    }
    console.log(`The audit log is intact. Head: ${check.head.position}:${check.head.hash}`);
  });

auditCommand
  .command('pack')
  .description('check that an exported pack is whole and was signed by a centre; needs no hub')
  .argument('<file>', "a case's pack or a candidate's export")
  .requiredOption('--ca <file>', "the centre's ca.pem, got from the centre and not with the pack")
  .action(async (file: string, { ca }: { ca: string }) => {
    const { checkPack } = await import('../hub/vault/signed-pack.ts');
    const { X509Certificate } = await import('node:crypto');
    const authority = await readFile(ca)
      .then((pem) => new X509Certificate(pem))
      .catch(unreadable(ca, 'a certificate'));
    const check = checkPack(await readFile(file).catch(unreadable(file, 'a pack')), authority);
    if ('problem' in check) throw new UserError(`${file} cannot be trusted: ${check.problem}. Ask for a new export.`);
    console.log(`The pack is genuine. It holds ${check.files.join(', ')}.`);
  });
