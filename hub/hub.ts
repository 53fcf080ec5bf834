import { resolve } from 'node:path';
import { encodeToken } from '../protocol/enrolment.ts';
import { describeFault, type Log, serviceLog } from '../protocol/log.ts';
import { createSigningRequest, type Identity, issueHubCertificate } from '../provisioning/certificates.ts';
import { validityOf } from '../provisioning/validity.ts';
import { type Address, isLoopback, isSecure, publicNameOf, urlOf } from './addresses.ts';
import type { Hub, HubOptions } from './api.ts';
import { theHub } from './audit/events.ts';
import { centrePort } from './cases/centre-port.ts';
import { startCheckIn } from './checkin/start.ts';
import { passOnProctorMessage } from './day/proctor-messages.ts';
import { startDay } from './day/start.ts';
import { startProctorSide } from './feed/proctor-side.ts';
import { GpuFailures } from './monitoring/gpu-failures.ts';
import { monitoringPort } from './monitoring/settings.ts';
import { readOwnCertificate } from './own-certificate.ts';
import { openRecords } from './records.ts';
import { startSeatSide } from './seats/seat-side.ts';
import { diskLimitsSchema } from './settings.ts';
import { openDesk } from './sittings/desk.ts';
import { Room } from './sittings/room.ts';
import { startStaffServer } from './staff/server.ts';
import { DiskWatch } from './vault/disk.ts';
import { applyRetention } from './vault/erasure.ts';

export type * from './api.ts';

/** How soon a change at a seat reaches the wall. Changes within one tick leave together, in no telling order. */
const tickMs = 250;
/** How soon `invigil revoke`, which is another process, takes effect. */
const boxReviewMs = 500;
const checkInMs = 1000;
const diskCheckMs = 2000;
const gpuCheckMs = 5000;
const retentionMs = 60_000;
/** This file runs from hub/ under the test runner and from dist/hub/ once built. */
const builtPages = resolve(import.meta.dirname, import.meta.url.endsWith('.ts') ? '..' : '../..', 'build/ui');

type Closer = () => unknown;

/** Starts a centre's hub, and creates the centre if its folder is new. If it cannot start, nothing is left open. */
export async function startHub(options: HubOptions): Promise<Hub> {
  const log: Log = options.log ? (line) => options.log?.(line) : serviceLog({ service: 'hub' });
  let faults = 0;
  const onFault = (doing: string, error: unknown): void => {
    faults++;
    log(`The hub could not ${doing}: ${describeFault(error)}`, { level: 'error', event: 'fault' });
  };
  const closers: Closer[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) {
      try {
        await closer();
      } catch (error) {
        onFault('close one of its parts', error);
      }
    }
  };
  try {
    return await assemble(options, {
      atClose: (closer) => closers.push(closer),
      close,
      log,
      onFault,
      faults: () => faults,
    });
  } catch (error) {
    await close();
    throw error;
  }
}

interface Life {
  atClose(closer: Closer): void;
  close(): Promise<void>;
  log: Log;
  faults(): number;
  onFault(doing: string, error: unknown): void;
}

function identityFor(authority: Identity, address: Address): Promise<Identity> {
  const name = publicNameOf(address);
  return issueHubCertificate(
    authority,
    isLoopback(address.host) ? [...new Set([name, address.host, 'localhost'])] : [name],
  );
}

async function assemble(options: HubOptions, { atClose, close, log, onFault, faults }: Life): Promise<Hub> {
  const { directory, host, ports, proctorAddress = options, pagesDirectory = builtPages } = options;
  const name = publicNameOf(options);
  const own = readOwnCertificate(options, directory);
  const ownForProctors = readOwnCertificate(proctorAddress, directory);
  const records = await openRecords(options);
  atClose(() => records.database.close());
  const { authority, boxes, cases } = records;
  const identity = await identityFor(authority, options);
  const forProctors = ownForProctors ?? (await identityFor(authority, proctorAddress));

  const proctors = await startProctorSide({
    centre: authority.centre,
    port: centrePort(
      records,
      (actor, { seat }) => desk.flagByHand(seat, actor),
      (...message) => passOnProctorMessage(records, ...message),
    ),
    database: records.database,
    directory,
    settings: options.feed,
    listen: {
      host: proctorAddress.host,
      publicName: publicNameOf(proctorAddress),
      ports,
      secure: isSecure(proctorAddress),
      identity: forProctors,
      caFile: authority.file,
      pagesDirectory,
    },
    onFault,
  });
  atClose(() => proctors.close());
  cases.on('changed', ({ sitting, id }) => proctors.flags([{ sitting, id }]));

  const room = new Room(records, proctors);
  const disk = new DiskWatch(records, diskLimitsSchema.parse(options.disk ?? {}), (line) =>
    log(line, { level: 'warning', event: 'disk' }),
  );
  const hasRoomForClips = (): boolean => disk.state.level !== 'full';
  const endpoint = { host, port: ports.seats };
  const seats = await startSeatSide({ endpoint, identity, records, room, hasRoomForClips, log, onFault });
  atClose(() => seats.close());
  const desk = openDesk(records, room, seats, proctors);
  const checkIn = startCheckIn({ records, room, seats, finishAttempt: desk.finishAttempt, onFault });
  atClose(() => checkIn.close());
  const day = startDay({ records, room, seats, desk: { ...desk, ...checkIn.desk } });

  const secure = isSecure(options);
  const onEnrolment = (seat: string | null): void =>
    seat
      ? log(`Enrolled a box as seat ${seat}.`, { event: 'enrolment' })
      : log('Refused to enrol a box: its token was used, expired or wrong.', { level: 'warning', event: 'enrolment' });
  const staffApp = { hub: () => hub, secure, pagesDirectory, onEnrolment, onFault };
  const staff = await startStaffServer({ host, port: ports.staff ?? 0 }, identity, staffApp, own);
  atClose(() => staff.close());

  const every = (ms: number, doing: string, work: () => void): void => {
    const attempt = (): void => {
      try {
        work();
      } catch (error) {
        onFault(doing, error);
      }
    };
    const timer = setInterval(attempt, ms);
    atClose(() => clearInterval(timer));
    attempt();
  };
  every(tickMs, 'update the wall', () => room.tick());
  every(tickMs, 'move the cases on', () => cases.sweep());
  every(checkInMs, 'move the check-ins on', () => checkIn.tick());
  every(checkInMs, 'keep the sittings going', () => day.tick());
  const gpuFailures = new GpuFailures(room, records.log);
  every(gpuCheckMs, "note a GPU's failure", () => gpuFailures.note());
  every(boxReviewMs, "review the boxes' certificates", () => seats.review());
  every(diskCheckMs, 'check its disk', () => disk.check());
  const retaining = 'apply the retention schedule';
  every(retentionMs, retaining, () => {
    applyRetention(records)
      .then(() => records.database.open && checkIn.forget())
      .catch((error) => onFault(retaining, error));
    checkIn.tidy();
  });

  const urls: Hub['urls'] = {
    ...proctors.urls,
    seats: urlOf('mqtts', name, seats.port),
    staff: urlOf(secure ? 'https' : 'http', name, staff.port),
  };
  const hub: Hub = {
    ...desk,
    ...checkIn.desk,
    ...day.desk,
    eraseCandidate(candidate, actor): void {
      desk.eraseCandidate(candidate, actor);
      checkIn.forget();
    },
    urls,
    ports: { ...proctors.ports, seats: seats.port, staff: staff.port },
    caFile: authority.file,
    records,
    seats,
    close,
    health: () => ({ disk: disk.state, feed: proctors.health() }),
    boxToken: (seat, actor = theHub) =>
      encodeToken({ url: urls.staff, ca: authority.cert, secret: boxes.issueToken(actor, seat) }),
    async enrolSeat(seat) {
      const { key, signingRequest } = await createSigningRequest();
      const issued = await boxes.enrol(boxes.issueToken(theHub, seat), signingRequest);
      if (!issued) throw new Error(`Seat ${seat} was enrolled twice at once`);
      return { ...issued, key, url: urls.seats, ca: authority.cert };
    },
  };
  if (options.monitoring) {
    const [seats, staff, proctors] = [identity, own ?? identity, forProctors].map(
      ({ cert }) => validityOf(cert).untilMs,
    );
    const place = { ...options.monitoring, port: monitoringPort(options.monitoring, ports) };
    const { startMonitoring } = await import('./monitoring/server.ts');
    const monitoring = await startMonitoring(
      place,
      { ...hub, faults, gpuFailures, certificates: { seats, staff, proctors } },
      onFault,
    );
    atClose(() => monitoring.close());
    urls.monitoring = urlOf('http', place.host, monitoring.port);
  }
  return hub;
}
