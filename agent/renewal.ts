import type { Log } from '../protocol/log.ts';
import type { SeatCredentials } from '../protocol/seat-messages.ts';
import { validityOf } from '../provisioning/validity.ts';
import type { HubLink } from './link/hub-link.ts';

/**
 * The share of a certificate's life after which it is renewed. A box may be off for a whole term, so it starts early;
 * renewing cuts the link for a second, so a candidate's exam is disturbed only near the end.
 */
const RENEW_AFTER = { empty: 0.5, taken: 0.95 };
const CHECK_MS = 10 * 60_000;

export function isRenewalDue(cert: string, nowMs: number, seat: keyof typeof RENEW_AFTER): boolean {
  const { fromMs, untilMs } = validityOf(cert);
  return nowMs >= fromMs + RENEW_AFTER[seat] * (untilMs - fromMs);
}

/** Renews the seat's certificate, with a new key, whenever it is due. Returns what stops it. */
export function keepRenewing(
  link: HubLink,
  { credentials, credentialsFile }: { credentials: SeatCredentials; credentialsFile: string },
  log: Log,
): () => void {
  let current = credentials;
  let triedAtMs = Number.NEGATIVE_INFINITY;

  async function renew(): Promise<void> {
    if (!link.connected || performance.now() - triedAtMs < CHECK_MS / 2) return;
    if (!isRenewalDue(current.cert, Date.now(), link.assignment ? 'taken' : 'empty')) return;
    // A seat whose clock is years ahead finds every certificate due, and must not renew without end.
    triedAtMs = performance.now();
    // The certificate library is large, and needed twice a year.
    const { createSigningRequest } = await import('../provisioning/certificates.ts');
    const { saveCredentials } = await import('../provisioning/enrolment.ts');
    const { key, signingRequest } = await createSigningRequest();
    const answer = await link.ask('renew-certificate', { signingRequest });
    if (!answer) throw new Error('the hub did not answer');
    const renewed = { ...current, key, cert: answer.cert };
    saveCredentials(credentialsFile, renewed);
    current = renewed;
    link.useCertificate(renewed);
    log('Renewed the certificate.');
  }

  const check = (): void =>
    void renew().catch(({ message }: Error) =>
      log(`Could not renew the certificate (${message}); trying again later.`, { level: 'warning' }),
    );
  const timer = setInterval(check, CHECK_MS);
  link.on('connection', check);
  return () => {
    clearInterval(timer);
    link.off('connection', check);
  };
}
