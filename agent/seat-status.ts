import { join } from 'node:path';
import type { SeatCredentials } from '../protocol/seat-messages.ts';
import { validityOf } from '../provisioning/validity.ts';
import { VERSION } from '../provisioning/version.ts';
import { readCredentials, runFolderOf, type SeatSettings } from './config.ts';
import { Orders, resumeLimitMs } from './link/orders.ts';
import { readStanding } from './run-files.ts';

/** How long a candidate may sit on after their time is up, at a seat whose agent has stopped. */
const OVERRUN_SECONDS = 30 * 60;
/** Stands in for the time left, in a sitting that has no end time. */
const LONG_EXAM_SECONDS = 4 * 3600;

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

/** The exam stays open when its agent stops, so the seat is in use for as long as that exam may last. */
export function isBusy(settings: SeatSettings): boolean {
  const standing = readStanding(runFolderOf(settings));
  if (!standing?.busy || standing.running) return standing?.busy ?? false;
  // A box that was only open for check-in, or that would not resume its attempt, has nobody to disturb.
  if (standing.attempt === null || standing.ageMs >= resumeLimitMs) return false;
  const { current, hubTime } = new Orders(join(settings.directory, 'assignment.json'), []);
  const stoppedAt = hubTime - standing.ageMs / 1000;
  // Of someone admitted without the hub, only the sitting's plan is known.
  const endsAt = (current?.assignment?.exam ?? current?.vacancy?.plan)?.endsAt ?? stoppedAt + LONG_EXAM_SECONDS;
  return hubTime < Math.max(endsAt, stoppedAt) + OVERRUN_SECONDS;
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
