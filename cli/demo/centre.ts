import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileProblem } from '../../agent/capture/file-problem.ts';
import { type Hub, startHub } from '../../hub/hub.ts';
import type { HidingMode } from '../../protocol/rules.ts';
import { looks } from '../../rehearsal/looks.ts';
import { drawPhoto } from '../../rehearsal/photo.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import type { Service } from '../until-stopped.ts';
import { visitKiosk } from './kiosk-visitor.ts';
import { type SeatProcess, startSeat } from './seat-process.ts';
import { demoSeats, type RealInputs } from './seats.ts';
import { addOfficer } from './staff.ts';
import { type SeatInUse, welcome } from './welcome.ts';

export interface DemoOptions extends RealInputs {
  readonly hide: HidingMode;
  readonly port: number;
  readonly staffPort: number;
  readonly feedPort: number;
  readonly seatsPort: number;
}

/** Starts a hub and its seats on loopback, in a temporary folder. If any part cannot start, nothing is left. */
export async function startDemo(options: DemoOptions, signal: AbortSignal): Promise<Service> {
  const folder = await mkdtemp(join(tmpdir(), 'invigil-demo-')).catch(fileProblem(tmpdir()));
  const processes: SeatProcess[] = [];
  let hub: Hub | undefined;
  async function stop(): Promise<void> {
    await Promise.all(processes.map((seat) => seat.stop()));
    await hub?.close();
    await rm(folder, { recursive: true, force: true });
  }

  try {
    const ports = {
      proctors: options.port,
      feed: options.feedPort,
      seats: options.seatsPort,
      staff: options.staffPort,
    };
    hub = await startHub({ directory: join(folder, 'hub'), host: '127.0.0.1', ports });
    const seats = demoSeats(options);
    for (const { name, settings } of seats) {
      processes.push(await startSeat(join(folder, name), await hub.enrolSeat(name), settings));
    }
    signal.throwIfAborted();
    const [kioskLinks, staff] = await Promise.race([
      Promise.all([Promise.all(processes.map(({ kioskLink }) => kioskLink)), addOfficer(hub)]),
      once(signal, 'abort').then(() => Promise.reject(signal.reason)),
    ]);

    const { id: sitting } = hub.createSitting({ title: 'Demo sitting', hiding: options.hide });
    const inUse: SeatInUse[] = [];
    for (const [index, seat] of seats.entries()) {
      processes[index].followLog((line) => console.error(`${seat.name}: ${line}`));
      const pseudonym = seat.checksIn ? null : hub.seatCandidate({ sitting, seat: seat.name }).pseudonym;
      inUse.push({ ...seat, pseudonym, kioskLink: kioskLinks[index] });
    }
    for (const seat of inUse) await openForCheckIn(hub, sitting, seat);
    const warning = hidingWarning(options.hide);
    if (warning) console.error(`warning: ${warning}\n`);
    console.log(`${welcome(hub.inviteProctor(sitting), staff, inUse)}\n`);
    return { stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function openForCheckIn(hub: Hub, sitting: string, { name, checksIn, kioskLink }: SeatInUse): Promise<void> {
  if (!checksIn) return;
  const { look, ...person } = checksIn;
  await hub.addCandidates(sitting, [{ ...person, photos: look === undefined ? [] : [await drawPhoto(looks[look])] }]);
  await hub.openCheckIn({ sitting, seats: [name] });
  if (look === undefined) return;
  visitKiosk(kioskLink).then(
    (end) => end === 'invigilator' && console.error(`${name}: Waiting to be admitted in the staff console.`),
    // The seat has stopped, which it reports itself.
    () => {},
  );
}
