import { probeMachine } from '../../agent/readiness/machine.ts';
import type { Address } from '../../hub/addresses.ts';
import { readCentre, withRecords } from '../../hub/init.ts';
import { readHubStatus } from '../../hub/monitoring/status.ts';
import { readOwnCertificate } from '../../hub/own-certificate.ts';
import { diskLimitsSchema } from '../../hub/settings.ts';
import { MODELS, type ModelName } from '../../models/manifest.ts';
import { daysUntil, NOTICE_DAYS, validityOf } from '../../provisioning/validity.ts';
import { becomeOwnerOf } from '../become-owner.ts';
import { type Check, expiry, fail, failure, ok, warn } from './check.ts';
import { checkModels, checkOwnClock } from './machine.ts';

const RENEW = 'Put the renewed certificate and key in place, and restart the hub.';

function checkOwnCertificate(name: string, address: Address | undefined, directory: string): Check[] {
  try {
    const own = address && readOwnCertificate(address, directory);
    return own ? [expiry(name, "The institution's", validityOf(own.cert).untilMs, RENEW)] : [];
  } catch (error) {
    return [failure(name, error, RENEW)];
  }
}

async function checkDisk(directory: string, limits: unknown): Promise<Check> {
  const { warnBelowBytes, shedBelowBytes } = diskLimitsSchema.parse(limits ?? {});
  const free = (await probeMachine(directory)).diskFreeBytes ?? 0;
  const judge = free < shedBelowBytes ? fail : free < warnBelowBytes ? warn : ok;
  return judge(
    'disk',
    `${(free / 2 ** 30).toFixed(1)} GiB`,
    `Free some space under ${directory}, or enlarge its volume.`,
  );
}

async function checkService(directory: string): Promise<Check> {
  const { running, healthy, problems } = await readHubStatus(directory);
  const judge = !healthy ? fail : problems.length > 0 ? warn : ok;
  const fix = `Read "journalctl -u invigil-hub"${running ? '' : ', then run "systemctl start invigil-hub"'}.`;
  return judge('hub', problems.join(' ') || 'It is running.', fix);
}

export async function checkHub(directory: string): Promise<Check[]> {
  becomeOwnerOf(directory);
  const found = await withRecords(directory, ({ authority, boxes }) => ({
    settings: readCentre(directory),
    authority: validityOf(authority.cert),
    boxes: boxes.all().filter(({ revoked }) => !revoked),
  })).catch((error) => failure('config', error, 'Run this with sudo.'));
  if ('result' in found) return [found];
  const { settings, authority, boxes } = found;
  const ending = boxes.filter(({ expiresMs }) => daysUntil(expiresMs) < NOTICE_DAYS).map(({ seat }) => seat);
  return [
    ok('config', `${directory} holds a centre, and its keys open.`),
    await checkModels(Object.keys(MODELS) as ModelName[]),
    await checkOwnClock(authority.fromMs),
    expiry('authority', "The centre's CA", authority.untilMs, 'Create a new centre, and enrol the boxes with it.'),
    ...checkOwnCertificate('certificate', settings, directory),
    ...checkOwnCertificate('proctor certificate', settings.proctorAddress, directory),
    ending.length > 0
      ? warn('boxes', `Expired, or about to: ${ending.join(', ')}.`, 'Switch them on, and run the playbook again.')
      : ok('boxes', `${boxes.length} enrolled.`),
    await checkDisk(directory, settings.disk),
    await checkService(directory),
  ];
}
