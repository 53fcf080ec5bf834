import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileProblem } from '../../agent/capture/file-problem.ts';
import { type Hub, startHub } from '../../hub/hub.ts';
import type { HidingMode } from '../../protocol/rules.ts';
import { type ExamSite, serveExamSite } from '../../rehearsal/exam-site.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import type { Service } from '../until-stopped.ts';
import { visitKiosk } from './kiosk-visitor.ts';
import { type SeatProcess, startSeat } from './seat-process.ts';
import { demoSeats, type RealInputs } from './seats.ts';
import { followArrivals, openSitting } from './sitting.ts';
import { addStaff } from './staff.ts';
import { arrivalLine, type SeatInUse, welcome } from './welcome.ts';

/** A seat that has just admitted someone has no picture to measure until its models are loaded. */
const WARM_UP_MS = 8000;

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
  let site: ExamSite | undefined;
  let stopFollowing: (() => void) | undefined;
  async function stop(): Promise<void> {
    stopFollowing?.();
    await Promise.all(processes.map((seat) => seat.stop()));
    await Promise.all([hub?.close(), site?.close()]);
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
    for (const { seat, name, settings } of seats) {
      processes.push(await startSeat(join(folder, name), await hub.enrolSeat(seat), settings));
    }
    signal.throwIfAborted();
    const [kioskLinks, staff] = await Promise.race([
      Promise.all([Promise.all(processes.map(({ kioskLink }) => kioskLink)), addStaff(hub)]),
      once(signal, 'abort').then(() => Promise.reject(signal.reason)),
    ]);

    site = await serveExamSite();
    const sitting = await openSitting(hub, seats, site, options.hide);
    const attempts = hub.attempts();
    const inUse = seats.map((each, index): SeatInUse => {
      processes[index].followLog((line) => console.error(`${each.name}: ${line}`));
      const pseudonym = attempts.find(({ seat }) => seat === each.seat)?.pseudonym ?? null;
      return { ...each, pseudonym, kioskLink: kioskLinks[index] };
    });
    stopFollowing = followArrivals(hub, (seat, pseudonym) => console.log(arrivalLine(inUse, seat, pseudonym)));
    void checkInUnattended(hub, sitting, inUse);
    const warning = hidingWarning(options.hide);
    if (warning) console.error(`warning: ${warning}\n`);
    console.log(`${welcome(hub.inviteProctor(sitting), staff, inUse)}\n`);
    return { stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The readiness board is filled afterwards, when it takes no processor time from the face check. */
async function checkInUnattended(hub: Hub, sitting: string, seats: readonly SeatInUse[]): Promise<void> {
  try {
    for (const { seat, name, arrival, kioskLink } of seats) {
      if (typeof arrival !== 'object') continue;
      if ((await visitKiosk(kioskLink)) === 'seating') hub.beginExam(seat);
      else console.error(`${name}: Waiting to be admitted under Calls in the staff console.`);
    }
    // A visitor's camera is not switched on unasked.
    const drawn = seats.filter(({ settings }) => settings.input?.kind !== 'camera').map(({ seat }) => seat);
    await sleep(WARM_UP_MS, undefined, { ref: false });
    await hub.checkReadiness(sitting, drawn);
  } catch {
    // The demo is stopping, or the seat has, which it reports itself.
  }
}
