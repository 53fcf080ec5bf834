import { sign, verify, X509Certificate } from 'node:crypto';
import { unzipSync, zipSync } from 'fflate';
import { evidenceSubject, type Identity, issueEvidenceCertificate } from '../../provisioning/certificates.ts';
import { sha256 } from '../access/secrets.ts';

export type PackFiles = Record<string, Uint8Array>;

/** Far above any pack that a hub makes. It stops a crafted archive from filling memory. */
const maxUnpackedBytes = 2 * 1024 ** 3;

/** In the format of `sha256sum`, so that a pack can be checked with standard tools. */
function sumsOf(files: PackFiles): Buffer {
  const names = Object.keys(files).sort();
  return Buffer.from(names.map((name) => `${sha256(files[name])}  ${name}\n`).join(''));
}

/** A zip of the files, their hashes, a signature over those, and the signer's certificate from the centre's CA. */
export async function signPack(authority: Identity, files: PackFiles): Promise<Uint8Array<ArrayBuffer>> {
  const { cert, key } = await issueEvidenceCertificate(authority);
  const sums = sumsOf(files);
  const proof = { SHA256SUMS: sums, 'SHA256SUMS.sig': sign('sha256', sums, key), 'signer.pem': Buffer.from(cert) };
  return zipSync({ ...files, ...proof }, { level: 0 }) as Uint8Array<ArrayBuffer>;
}

/** The names of the files that the centre with this CA signed, or what is wrong with the pack. */
export function checkPack(zip: Uint8Array, ca: X509Certificate): { files: string[] } | { problem: string } {
  try {
    let bytes = 0;
    const names = new Set<string>();
    const unpacked = unzipSync(zip, {
      filter({ name, originalSize }): boolean {
        bytes += originalSize;
        if (bytes > maxUnpackedBytes || names.has(name)) throw new Error('Not a pack');
        names.add(name);
        return true;
      },
    });
    const { SHA256SUMS: sums, 'SHA256SUMS.sig': signature, 'signer.pem': pem, ...files } = unpacked;
    const signer = new X509Certificate(pem);
    // A seat's certificate is from the same CA, and must not be able to sign evidence.
    if (!signer.verify(ca.publicKey) || signer.subject !== evidenceSubject) {
      return { problem: 'it was not signed by this centre' };
    }
    if (!verify('sha256', sums, signer.publicKey, signature) || !sumsOf(files).equals(sums)) {
      return { problem: 'a file in it has been changed, added or removed' };
    }
    return { files: Object.keys(files) };
  } catch {
    return { problem: 'it is damaged, or is not an evidence pack' };
  }
}
