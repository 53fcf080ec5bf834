import { VERSION } from '../../provisioning/version.ts';
import { urlOf } from '../addresses.ts';
import { readCentre, withRecords } from '../init.ts';
import { type Health, isBusy } from './health.ts';
import { monitoringPort } from './settings.ts';

const PATIENCE_MS = 5000;

export interface HubStatus extends Omit<Health, 'centre'> {
  running: boolean;
  boxes: { seat: string; valid: boolean }[];
}

/** From the records, which answer whether or not the hub runs, and from its own /health. */
export async function readHubStatus(directory: string): Promise<HubStatus> {
  const { monitoring, ports } = readCentre(directory);
  const { centre, ...stored } = await withRecords(directory, (records) => ({
    centre: records.authority.centre,
    busy: isBusy(records),
    boxes: records.boxes
      .all()
      .map(({ seat, revoked, expiresMs }) => ({ seat, valid: !revoked && expiresMs > Date.now() })),
  }));
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[monitoring.host] ?? monitoring.host;
  const url = `${urlOf('http', host, monitoringPort(monitoring, ports))}/health`;
  const health = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json() as Promise<Partial<Health> | null>)
    .catch(() => null);
  if (health?.centre !== centre) {
    const problems = [`This centre's hub does not answer at ${url}.`];
    return { version: VERSION, running: false, healthy: false, problems, ...stored };
  }
  const { version, healthy, problems } = health as Health;
  return { version, running: true, healthy, problems, ...stored };
}
