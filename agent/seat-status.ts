import type { SeatCredentials } from '../protocol/seat-messages.ts';
import { validityOf } from '../provisioning/validity.ts';
import { VERSION } from '../provisioning/version.ts';
import { readCredentials, runFolderOf, type SeatSettings } from './config.ts';
import { resumeLimitMs } from './link/orders.ts';
import { readStanding } from './run-files.ts';

export interface BoxStatus {
  version: string;
  running: boolean;
  healthy: boolean;
  busy: boolean;
  connected: boolean;
  seat: string | null;
  certificate: 'valid' | 'expired' | 'missing';
  problems: string[];
}

export function isBusy(settings: SeatSettings): boolean {
  const standing = readStanding(runFolderOf(settings));
  if (!standing?.busy) return false;
  // A box that was only open for check-in when its agent stopped has nobody to take up again.
  return standing.running || (standing.attempt !== null && standing.ageMs < resumeLimitMs);
}

/** Undefined for a file that is missing or damaged: either way the box must be enrolled. */
export async function readEnrolment(
  settings: SeatSettings,
): Promise<(SeatCredentials & ReturnType<typeof validityOf>) | undefined> {
  try {
    const credentials = await readCredentials(settings);
    return { ...credentials, ...validityOf(credentials.cert) };
  } catch {
    return undefined;
  }
}

export async function readBoxStatus(settings: SeatSettings): Promise<BoxStatus> {
  const {
    version = VERSION,
    running = false,
    connected = false,
    providerProblem,
  } = readStanding(runFolderOf(settings)) ?? {};
  const enrolment = await readEnrolment(settings);
  const certificate = !enrolment ? 'missing' : enrolment.untilMs > Date.now() ? 'valid' : 'expired';
  const problems = [
    !running && 'The agent is not running.',
    running && !connected && 'The agent is not connected to the hub.',
    certificate !== 'valid' && `The certificate is ${certificate}.`,
    running && providerProblem,
  ].filter((problem) => typeof problem === 'string');
  const [busy, seat] = [isBusy(settings), enrolment?.seat ?? null];
  return { version, running, healthy: connected, busy, connected, seat, certificate, problems };
}
