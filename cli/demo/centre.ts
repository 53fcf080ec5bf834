import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileProblem } from '../../agent/capture/file-problem.ts';
import { type Hub, startHub } from '../../hub/hub.ts';
import type { HidingMode } from '../../protocol/rules.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import type { Service } from '../until-stopped.ts';
import { type SeatProcess, startSeat } from './seat-process.ts';
import { demoSeats, type RealInputs } from './seats.ts';
import { welcome } from './welcome.ts';

export interface DemoOptions extends RealInputs {
  readonly hide: HidingMode;
  readonly port: number;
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
    const ports = { proctors: options.port, feed: options.feedPort, seats: options.seatsPort };
    hub = await startHub({ directory: join(folder, 'hub'), host: '127.0.0.1', ports });
    const seats = demoSeats(options);
    for (const { name, settings } of seats) {
      processes.push(await startSeat(join(folder, name), await hub.enrolSeat(name), settings));
    }
    signal.throwIfAborted();
    const kioskLinks = await Promise.race([
      Promise.all(processes.map(({ kioskLink }) => kioskLink)),
      once(signal, 'abort').then(() => Promise.reject(signal.reason)),
    ]);

    const { id: sitting } = hub.createSitting({ title: 'Demo sitting', hiding: options.hide });
    const inUse = [];
    for (const [index, seat] of seats.entries()) {
      processes[index].followLog((line) => console.error(`${seat.name}: ${line}`));
      const { pseudonym } = hub.seatCandidate({ sitting, seat: seat.name });
      inUse.push({ ...seat, pseudonym, kioskLink: kioskLinks[index] });
    }
    const warning = hidingWarning(options.hide);
    if (warning) console.error(`warning: ${warning}\n`);
    console.log(`${welcome(hub.inviteProctor(sitting), inUse)}\n`);
    return { stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
