import { once } from 'node:events';
import { accessSync, constants, mkdirSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { decodeToken, type EnrolmentToken, enrolmentPath } from '../protocol/enrolment.ts';
import { type SeatCredentials, seatCredentialsSchema } from '../protocol/seat-messages.ts';
import { UserError } from '../protocol/user-error.ts';
import { writeWhole } from '../protocol/write-whole.ts';
import { createSigningRequest } from './certificates.ts';

const timeoutMs = 15_000;

/** Asks the staff listener for the centre's own certificate, which is all that a token can vouch for. */
export const ENROLMENT_SERVER_NAME = 'enrolment.invigil.invalid';

/** Writes the file that the agent's `credentials` setting names. */
export function saveCredentials(file: string, credentials: SeatCredentials): void {
  writeWhole(file, `${JSON.stringify(credentials, null, 2)}\n`);
}

/** Makes this box's key, which never leaves it, and trades the token for its certificate. */
export async function enrol(tokenText: string, file: string): Promise<SeatCredentials> {
  const token = decodeToken(tokenText);
  if (!token) throw new UserError('That is not a box token. Copy the whole of it from the staff console.');
  try {
    // Found out now, while the token is still unused.
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    accessSync(dirname(file), constants.W_OK);
  } catch (cause) {
    throw new UserError(`Cannot write ${file}. Choose a folder that this user may write to.`, { cause });
  }
  const { key, signingRequest } = await createSigningRequest();
  const answer = await post(token, signingRequest).catch((cause: Error) => {
    throw new UserError(`Cannot reach the hub at ${token.url} (${cause.message}). Check that it is running.`, {
      cause,
    });
  });
  const { data: credentials } = seatCredentialsSchema.safeParse({ ...answer, ca: token.ca, key });
  if (!credentials) throw new UserError(answer?.error ?? 'The hub gave no certificate. Run the same version on both.');
  saveCredentials(file, credentials);
  return credentials;
}

async function post({ url, ca, secret }: EnrolmentToken, signingRequest: string): Promise<{ error?: string } | null> {
  const send = url.startsWith('https:') ? httpsRequest : httpRequest;
  const host = new URL(url).hostname.replace(/^\[|\]$/g, '');
  const options = {
    method: 'POST',
    ca,
    servername: ENROLMENT_SERVER_NAME,
    // A listener that also holds an RSA certificate could otherwise answer with that one.
    sigalgs: 'ecdsa_secp256r1_sha256',
    checkServerIdentity: (_: string, peer: PeerCertificate) => checkServerIdentity(host, peer),
    headers: { Origin: new URL(url).origin },
    signal: AbortSignal.timeout(timeoutMs),
  };
  const [response] = await once(
    send(url + enrolmentPath, options).end(JSON.stringify({ secret, signingRequest })),
    'response',
  );
  return (await json(response)) as { error?: string } | null;
}
