import { createPrivateKey, X509Certificate } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { UserError } from '../protocol/user-error.ts';
import { writeWhole } from '../protocol/write-whole.ts';
import type { Identity } from './certificates.ts';

export interface CentreAuthority extends Identity {
  /** The certificate's file, for clients to trust. */
  file: string;
  /** Tells this centre from others without naming it. */
  centre: string;
}

/** Reads the centre's CA from an existing folder, creating it there the first time. */
export async function openAuthority(directory: string): Promise<CentreAuthority> {
  const file = resolve(directory, 'ca.pem');
  const keyFile = resolve(directory, 'ca-key.pem');
  if (!existsSync(file)) {
    // Its library is slow to load, and most commands only read the authority.
    const { createAuthority } = await import('./certificates.ts');
    const { cert, key } = await createAuthority();
    // The certificate goes last, so that a crash cannot leave one without its key.
    writeWhole(keyFile, key, 0o600);
    writeWhole(file, cert, 0o644);
  }
  try {
    const [cert, key] = await Promise.all([readFile(file, 'utf8'), readFile(keyFile, 'utf8')]);
    const certificate = new X509Certificate(cert);
    if (!certificate.checkPrivateKey(createPrivateKey(key))) throw new Error('The key belongs to another certificate');
    return { cert, key, file, centre: certificate.fingerprint256.replaceAll(':', '').slice(0, 12).toLowerCase() };
  } catch (cause) {
    throw new UserError(`${file} and ${keyFile} are not a certificate and its key. Restore both from a backup.`, {
      cause,
    });
  }
}
