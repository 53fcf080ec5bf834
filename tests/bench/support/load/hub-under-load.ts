import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { newCheckIn } from '../../../../hub/checkin/check-in-store.ts';
import type { Hub } from '../../../../hub/hub.ts';
import { EmbeddingService } from '../../../../hub/identity/embedding-service.ts';
import { readCentre } from '../../../../hub/init.ts';
import { openRecords } from '../../../../hub/records.ts';
import { ROOT } from '../../../../provisioning/setup/paths.ts';
import { prepareCentre } from '../../../support/hub-process.ts';
import { sessionAs } from '../../../support/staff-client.ts';
import { until } from '../../../support/waiting.ts';
import { openProctor } from './proctor.ts';
import type { Recording } from './recording.ts';

export const SEATS_A_SITTING = 100;
/** As the console's room map does. */
const CONSOLE_REFRESH_MS = 2000;

export interface CentrePlan {
  folder: string;
  seats: number;
  /** Of the seats, how many start empty and open for check-in. */
  arrivals: number;
  /** Seated by staff with no face, so that no flag waits for a re-check. */
  unchecked?: boolean;
  recording: Recording;
  /** Put before the broker's command, such as `taskset`. */
  pinning: string[];
}

async function readFaces(crops: Uint8Array[]) {
  const service = new EmbeddingService();
  return Promise.all(crops.map((crop) => service.read(crop))).finally(() => service.close());
}

/** Everyone has a photo on file. Those who are seated are stored as a real check-in would have left them. */
async function fill(hub: Hub, { seats: count, arrivals, unchecked, recording }: CentrePlan) {
  const { checkIns, captures, candidates, faceStore, atomically } = hub.records;
  // This hub only fills the store. The one that is measured waits for the disk as usual.
  hub.records.database.pragma('synchronous = OFF');
  const [[photo], faces] = [await readFaces(recording.laterCrops.slice(0, 1)), await readFaces(recording.firstCrops)];
  const [sittings, places] = [[], []];
  for (let first = 0; first < count; first += SEATS_A_SITTING) {
    const sitting = hub.createSitting({ title: `Room ${sittings.length + 1}` }).id;
    const room = Array.from({ length: Math.min(SEATS_A_SITTING, count - first) }, (_, at) => ({
      seat: `S${first + at}`,
      person: { studentId: `${20270000 + first + at}`, name: `Candidate ${first + at}` },
      isArrival: first + at >= count - arrivals,
    }));
    await hub.addCandidates(
      sitting,
      room.map(({ person }) => person),
    );
    atomically(() => {
      for (const { seat, person, isArrival } of room) {
        const candidate = candidates.byStudentId(person.studentId).id;
        faceStore.add(candidate, { ...photo, source: 'import' }, photo.crop);
        if (isArrival) continue;
        const { id } = hub.seatCandidate({ sitting, seat, candidate: person });
        if (unchecked) continue;
        const begun = newCheckIn(id, { seat, sitting, desk: 'seat' }, { choice: 'agreed', noticeVersion: 1 });
        checkIns.save(begun, { step: 'admitted', watch: 'rechecked', candidate });
        for (const face of faces)
          captures.add({ candidate, checkIn: id, role: 'check-in' }, { ...face, embedder: 'built-in' });
      }
    });
    for (const place of room) places.push({ ...place, sitting, credentials: await hub.enrolSeat(place.seat) });
    sittings.push({ id: sitting, invitation: hub.inviteProctor(sitting) });
  }
  for (const { id } of sittings) {
    const seats = places.flatMap(({ seat, sitting, isArrival }) => (isArrival && sitting === id ? seat : []));
    if (seats.length > 0) await hub.openCheckIn({ sitting: id, seats });
  }
  return { sittings, places, staff: sessionAs(hub, 'invigilator'), settings: { ports: hub.ports } };
}

async function runHub(directory: string, pinning: string[], log: string[]) {
  const node = [process.execPath, ...(process.env.HUB_NODE_OPTIONS?.split(' ') ?? [])];
  const [program, ...args] = [...pinning, ...node, join(ROOT, 'dist/cli/main.js'), 'hub', '--directory', directory];
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
    log.push(...String(text).trim().split('\n'));
  });
  const ended = once(child, 'exit');
  await until(() => said.includes('Started.') || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(`The hub did not start: ${said}`);
  return { pid: child.pid as number, stop: (signal: NodeJS.Signals) => child.kill(signal) && ended };
}

/** `invigil hub` on a full centre, with a proctor at each sitting and a staff console on the first room's map. */
export async function openHub(plan: CentrePlan, onFlag: (seat: string) => void) {
  const directory = join(plan.folder, 'hub');
  const { sittings, places, staff } = await prepareCentre(directory, (hub) => fill(hub, plan));
  const log: string[] = [];
  let hub = await runHub(directory, plan.pinning, log);
  const records = await openRecords(readCentre(directory));
  const seatOf = records.database.prepare('SELECT seat FROM attempts WHERE sitting = ? AND pseudonym = ?');
  const proctors = sittings.map(({ id, invitation }) =>
    openProctor(invitation, (pseudonym) => onFlag(seatOf.get(id, pseudonym).seat)),
  );
  const consoleMs: number[] = [];
  const refreshing = setInterval(() => {
    const startMs = performance.now();
    Promise.all([staff.json('GET', '/session'), staff.json('GET', `/sittings/${sittings[0].id}/room`)]).then(
      () => consoleMs.push(performance.now() - startMs),
      () => {},
    );
  }, CONSOLE_REFRESH_MS);
  const count = (rows: string) => Number(records.database.prepare(`SELECT count(*) FROM ${rows}`).pluck().get());
  return {
    ...{ places, proctors, consoleMs },
    pid: () => hub.pid,
    faults: () => log.filter((line) => !/"level":"(info|warning)"/.test(line)),
    /** By walls that were made after that moment. */
    monitored: (sinceMs = 0) => proctors.reduce((sum, proctor) => sum + proctor.monitored(sinceMs), 0),
    admit: (checkIn: string) => staff.ok('POST', `/check-ins/${checkIn}/admit`, {}),
    stored: () => ({
      flags: count('flags WHERE ended'),
      clips: count('clips WHERE size > 0'),
      rechecks: count("rechecks WHERE cause = 'flag' AND result = 'match'"),
    }),
    async crash() {
      await hub.stop('SIGKILL');
      hub = await runHub(directory, plan.pinning, log);
    },
    async close() {
      clearInterval(refreshing);
      for (const proctor of proctors) proctor.close();
      records.database.close();
      await hub.stop('SIGTERM');
    },
  };
}
