import { randomBytes, scrypt } from 'node:crypto';
import { decrypt, encrypt } from '../vault/cipher.ts';

/** One of OWASP's recommended settings: 64 MiB, and about a third of a second. */
const cost = { N: 2 ** 16, r: 8, p: 2, maxmem: 2 ** 27 };
const saltBytes = 16;
/** Leads what is stored, so that the cost can be raised later. */
const format = 1;

function stretch(passphrase: string, salt: Uint8Array): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(passphrase.normalize('NFKC'), salt, 32, cost, (error, key) => (error ? reject(error) : resolve(key))),
  );
}

export async function lock(passphrase: string, secret: string): Promise<Buffer> {
  const salt = randomBytes(saltBytes);
  return Buffer.concat([Buffer.of(format), salt, encrypt(await stretch(passphrase, salt), '', Buffer.from(secret))]);
}

/** Null for a wrong passphrase. */
export async function unlock(passphrase: string, locked: Uint8Array): Promise<string | null> {
  const key = await stretch(passphrase, locked.subarray(1, 1 + saltBytes));
  try {
    return decrypt(key, '', locked.subarray(1 + saltBytes)).toString();
  } catch {
    return null;
  }
}

/** A lock around nothing: a salt, and a tag that only the passphrase's scrypt key can reproduce. */
export async function hashPassphrase(passphrase: string): Promise<string> {
  return (await lock(passphrase, '')).toString('base64');
}

/** Takes as long without a hash as with one, so that timing does not tell which accounts exist. */
export async function matchesHash(passphrase: string, hash = ''): Promise<boolean> {
  return (await unlock(passphrase, Buffer.from(hash, 'base64'))) !== null;
}
