import type { SeatCredentials } from '../../../../protocol/seat-messages.ts';
import {
  certifySeat,
  createAuthority,
  createSigningRequest,
  issueHubCertificate,
} from '../../../../provisioning/certificates.ts';

/** A centre's certificates, for a broker on loopback that is not a hub. */
export async function openAuthority() {
  const authority = await createAuthority();
  return {
    ca: authority.cert,
    server: await issueHubCertificate(authority, ['127.0.0.1']),
    async enrol(seat: string, port: number): Promise<SeatCredentials> {
      const { key, signingRequest } = await createSigningRequest();
      const cert = String(await certifySeat(authority, seat, signingRequest));
      return { seat, key, cert, ca: authority.cert, url: `mqtts://127.0.0.1:${port}` };
    },
  };
}
