import 'reflect-metadata';
import { KeyObject, randomBytes, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import { DAY_MS } from './validity.ts';

/** A certificate and its private key, as PEM text. */
export interface Identity {
  cert: string;
  key: string;
}

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
/** RFC 9336. */
const documentSigning = '1.3.6.1.5.5.7.3.36';
const authorityDays = 3650;
/** An academic year and its resits, and under the 398 days that browsers accept. */
const boxDays = 395;
/** A box whose clock is in the wrong time zone must not find its certificate to be from the future. */
const backdatingDays = 1;

/** The name is random, because proctors see it. */
export async function createAuthority(): Promise<Identity> {
  const keys = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: [{ CN: [`Invigil centre ${randomBytes(4).toString('hex')}`] }],
    keys,
    signingAlgorithm: algorithm,
    ...validity(authorityDays),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return { cert: pem(certificate), key: privatePem(keys) };
}

/** Good only for serving, under the given host names and addresses. */
export function issueHubCertificate(authority: Identity, names: string[]): Promise<Identity> {
  return issue(authority, [{ OU: ['hub'] }, { CN: ['Invigil hub'] }], boxDays, [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }))),
  ]);
}

/** A new key, which stays on the box, and the request that the hub turns into its certificate. */
export async function createSigningRequest(): Promise<{ key: string; signingRequest: string }> {
  const keys = await generateKeys();
  const request = await x509.Pkcs10CertificateRequestGenerator.create({ keys, signingAlgorithm: algorithm });
  return { key: privatePem(keys), signingRequest: request.toString('pem') };
}

/**
 * Good only for connecting, so that a stolen seat cannot pose as the hub. Only the request's key is used: the hub
 * alone says which seat it is. Null when the request is not genuine.
 */
export async function certifySeat(
  authority: Identity,
  seat: string,
  signingRequest: string,
  days: number = boxDays,
): Promise<string | null> {
  const key = await provenKey(signingRequest).catch(() => null);
  if (!key) return null;
  const usage = new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]);
  return certify(authority, key, [{ OU: ['seat'] }, { CN: [seat] }], days, [usage]);
}

async function provenKey(signingRequest: string): Promise<webcrypto.CryptoKey | null> {
  const request = new x509.Pkcs10CertificateRequest(signingRequest);
  return (await request.verify()) ? request.publicKey.export(algorithm, ['verify']) : null;
}

export const evidenceSubject = 'OU=evidence\nCN=Invigil hub';

/** Signs evidence packs. Its use rules out both ends of a connection. */
export function issueEvidenceCertificate(authority: Identity): Promise<Identity> {
  return issue(authority, [{ OU: ['evidence'] }, { CN: ['Invigil hub'] }], authorityDays, [
    new x509.ExtendedKeyUsageExtension([documentSigning]),
  ]);
}

/** The seat that a verified certificate's subject names, or null when it has another role. */
export function certifiedSeat(subject: { OU?: unknown; CN?: unknown } | undefined): string | null {
  return subject?.OU === 'seat' && typeof subject.CN === 'string' ? subject.CN : null;
}

async function issue(
  authority: Identity,
  subject: x509.JsonName,
  days: number,
  extensions: x509.Extension[],
): Promise<Identity> {
  const keys = await generateKeys();
  return { cert: await certify(authority, keys.publicKey, subject, days, extensions), key: privatePem(keys) };
}

async function certify(
  authority: Identity,
  publicKey: webcrypto.CryptoKey,
  subject: x509.JsonName,
  days: number,
  extensions: x509.Extension[],
): Promise<string> {
  const issuer = new x509.X509Certificate(authority.cert);
  const issuerKey = x509.PemConverter.decodeFirst(authority.key);
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer.subjectName,
    publicKey,
    signingKey: await webcrypto.subtle.importKey('pkcs8', issuerKey, algorithm, false, ['sign']),
    signingAlgorithm: algorithm,
    ...validity(days),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
      ...extensions,
    ],
  });
  return pem(certificate);
}

function generateKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
}

function validity(days: number): { notBefore: Date; notAfter: Date } {
  const now = Date.now();
  return { notBefore: new Date(now - backdatingDays * DAY_MS), notAfter: new Date(now + days * DAY_MS) };
}

function pem(certificate: x509.X509Certificate): string {
  return `${certificate.toString('pem')}\n`;
}

function privatePem(keys: webcrypto.CryptoKeyPair): string {
  return KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
}
