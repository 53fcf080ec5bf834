import { daysUntil, NOTICE_DAYS } from '../../provisioning/validity.ts';
import { VERSION } from '../../provisioning/version.ts';
import type { Hub } from '../api.ts';
import type { Records } from '../records.ts';

/** What the monitoring listener may read. All that it gives out are counts. */
export interface Monitored extends Pick<Hub, 'records' | 'seats' | 'attempts' | 'health'> {
  /** When each listener's certificate ends. */
  readonly certificates: Readonly<Record<'seats' | 'staff' | 'proctors', number>>;
  /** Those that the hub has survived since it started. */
  faults(): number;
  readonly gpuFailures: { readonly count: number };
}

export interface Health {
  version: string;
  centre: string;
  /** False when seats cannot be served in full. A relay that is away, or a warning, is only a problem. */
  healthy: boolean;
  busy: boolean;
  problems: string[];
}

/** Whether anyone is seated, or may be checking in. */
export function isBusy({ sittings, openBoxes }: Records): boolean {
  return sittings.attemptsUnderWay().length + openBoxes.all().length > 0;
}

export function healthOf({ records, health, certificates }: Monitored): Health {
  const { disk, feed } = health();
  const ending = Object.entries(certificates).filter(([, untilMs]) => daysUntil(untilMs) < NOTICE_DAYS);
  const problems = [
    ...(disk.level === 'fine' ? [] : [`The disk is ${disk.level}.`]),
    ...(feed.connected ? [] : ['The relay cannot be reached.']),
    ...ending.map(([listener, untilMs]) => {
      const days = daysUntil(untilMs);
      return `The certificate for ${listener} ${days < 0 ? 'has expired' : `expires in ${days} days`}.`;
    }),
  ];
  const healthy = disk.level !== 'full' && certificates.seats > Date.now();
  return { version: VERSION, centre: records.authority.centre, healthy, busy: isBusy(records), problems };
}
