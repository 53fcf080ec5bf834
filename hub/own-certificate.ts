import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { UserError } from '../protocol/user-error.ts';
import type { Identity } from '../provisioning/certificates.ts';
import { type Address, publicNameOf } from './addresses.ts';

function readPem<Parsed>(file: string, what: string, parse: (pem: string) => Parsed): [string, Parsed] {
  try {
    const pem = readFileSync(file, 'utf8');
    return [pem, parse(pem)];
  } catch (cause) {
    throw new UserError(`Cannot read ${file} as ${what} in PEM form. Check it, and that this user may read it.`, {
      cause,
    });
  }
}

/**
 * The institution's own certificate for an address, if it has one. Paths are taken from `directory`. One that has
 * expired is still served, since the seats do not depend on it and an exam may be under way.
 */
export function readOwnCertificate(address: Address, directory: string): Identity | undefined {
  if (!address.tls) return undefined;
  const [certFile, keyFile] = [resolve(directory, address.tls.cert), resolve(directory, address.tls.key)];
  const [cert, certificate] = readPem(certFile, 'a certificate', (pem) => new X509Certificate(pem));
  const [key, privateKey] = readPem(keyFile, 'a key with no passphrase', createPrivateKey);
  if (!certificate.checkPrivateKey(privateKey)) {
    throw new UserError(`${keyFile} is not the key of the first certificate in ${certFile}. Put the hub's own first.`);
  }
  const name = publicNameOf(address);
  if (!(isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name, { subject: 'never' }))) {
    throw new UserError(`${certFile} does not cover ${name}. Set "publicName" to a name that it covers.`);
  }
  return { cert, key };
}
