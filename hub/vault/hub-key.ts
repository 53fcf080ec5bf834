import { hkdfSync } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { identityToRecipient } from 'age-encryption';
import { UserError } from '../../protocol/user-error.ts';

export const hubKeyFile = 'hub-key.txt';

/** What the hub needs to run unattended. It opens photos, embeddings and hidden clips, and never a plain clip. */
export interface HubKey {
  privateKey: string;
  /** Seats seal to it whatever waits in their outboxes with a face in it. */
  publicKey: string;
  /** Wraps each candidate's key. */
  vaultKey: Buffer;
  auditKey: Buffer;
}

async function hubKeyOf(privateKey: string): Promise<HubKey> {
  const derive = (use: string): Buffer => Buffer.from(hkdfSync('sha256', privateKey, '', `invigil ${use}`, 32));
  const publicKey = await identityToRecipient(privateKey);
  return { privateKey, publicKey, vaultKey: derive('vault'), auditKey: derive('audit') };
}

export async function readHubKey(file: string, publicKey: string): Promise<HubKey> {
  const key = await readFile(file, 'utf8')
    .then((text) => hubKeyOf(text.trim()))
    .catch(() => null);
  if (key?.publicKey === publicKey) return key;
  throw new UserError(
    `${file} is missing or is not this hub's key. Mount the volume that has it, or restore a backup.`,
  );
}
