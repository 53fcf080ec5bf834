import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newCheckIn } from '../../../hub/checkin/check-in-store.ts';
import { agreed } from '../../support/check-in-centre.ts';
import { startSeatAndHub } from '../../support/running-seat.ts';
import { until } from '../../support/waiting.ts';

export interface Staging {
  input: object;
  hiding?: string;
  /** The page stays on the seating guide, which shows the camera's own picture. */
  preview?: boolean;
  checksIn?: boolean;
  /** A module of this folder for the agent's Node processes to load first. */
  preload?: string;
}
export type BenchSeat = Awaited<ReturnType<typeof startSeatAndHub>>;

/** Runs `measure` on a real agent and hub, with the kiosk's page open and identity re-checks on. */
export async function withSeat<Found>(staging: Staging, measure: (seat: BenchSeat) => Promise<Found>) {
  let cleanUp = async () => {};
  process.env.NODE_OPTIONS = staging.preload ? `--import ${new URL(staging.preload, import.meta.url)}` : '';
  try {
    const owner = { onTestFinished: (given) => (cleanUp = given) };
    const seat = await startSeatAndHub(owner, { input: staging.input }, { plan: { hiding: staging.hiding } });
    await arrive(seat, staging);
    return await measure(seat);
  } finally {
    await cleanUp();
  }
}

/** A recording cannot answer the face check, so its outcome is stored directly. A restarted hub passes that on. */
async function seatAsCheckedIn(seat: BenchSeat) {
  const { id, candidate } = seat.seatCandidate();
  const begun = newCheckIn(id, { seat: 'A1', sitting: seat.sitting, desk: 'seat' }, agreed);
  seat.hub().records.checkIns.save({ ...begun, candidate, step: 'admitted', watch: 'rechecked' });
  await seat.hub().close();
  await seat.restartHub();
  const saved = join(seat.agent.folder, 'assignment.json');
  await until(() => existsSync(saved) && readFileSync(saved).includes('rechecked'));
}

async function arrive(seat: BenchSeat, { preview, checksIn }: Staging) {
  const kiosk = new URL(await seat.agent.kioskLink());
  const api = (route: string) => `${kiosk.origin}/api/${route}?token=${kiosk.hash.slice(1)}`;
  async function act(action: object) {
    const request = { method: 'POST', headers: { Origin: kiosk.origin }, body: JSON.stringify(action) };
    while (!(await fetch(api('actions'), request)).ok) await sleep(100);
  }
  (await fetch(api('views'))).body.pipeTo(new WritableStream()).catch(() => {});
  if (checksIn) {
    await seat.openCheckIn();
    return act({ type: 'consent', choice: 'agreed', keepCapture: false });
  }
  await seatAsCheckedIn(seat);
  await seat.shown('monitoring');
  if (!preview) await act({ type: 'skip-calibration' });
}

export const statusOf = (seat: BenchSeat) => seat.hub().attempts()[0]?.status ?? { analysed: 0, dropped: 0 };
export const flagsOf = (seat: BenchSeat) => seat.hub().records.flags.inSitting(seat.sitting).length;
