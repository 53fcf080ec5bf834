// One hub on one core, under recorded agents' traffic. Needs Linux, two cores, `taskset` and `mosquitto`.
// npm run bench -- hub-load [--seats 100,1000] [--brokers hub,mosquitto] [--trials steady,storm] [--seconds 60]
//   [--unchecked, for candidates with no face to re-check] [--recording FILE, to keep the recording for the next run]
// HUB_NODE_OPTIONS=--cpu-prof profiles the hub's main process.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { openHub } from './support/load/hub-under-load.ts';
import { openMosquitto } from './support/load/mosquitto-under-load.ts';
import { type Recording, recordAgent } from './support/load/recording.ts';
import { startScenario } from './support/load/scenario.ts';

const FLAGS_A_SEAT_HOUR = 6;
/** 200 in a centre of 1,000. */
const ARRIVING_SHARE = 0.2;
/** For the models to load, and the rooms to change to small frames. */
const SETTLING_MS = 8000;
const HUB_ONLY = ['check-ins', 'crash'];

const { values: options } = parseArgs({
  options: {
    seats: { type: 'string', default: '100,250,500,1000' },
    brokers: { type: 'string', default: 'hub,mosquitto' },
    trials: { type: 'string', default: 'steady,reconnect,crash,storm,check-ins' },
    seconds: { type: 'string', default: '60' },
    unchecked: { type: 'boolean' },
    recording: { type: 'string' },
  },
});
const ms = 1000 * Number(options.seconds);
/** Real seats have a disk each, so their outboxes are kept off the hub's. */
const scratches = [tmpdir(), '/dev/shm'].map((place) => mkdtempSync(join(place, 'invigil-load-')));
const kB = (all: Uint8Array[]) => (all.reduce((sum, { length }) => sum + length, 0) / all.length / 1000).toFixed(1);

/** Check-ins get a centre of their own, since they begin with empty seats and leave re-checks to catch up on. */
function runsOf(broker: string): string[][] {
  const trials = options.trials.split(',').filter((name) => broker === 'hub' || !HUB_ONLY.includes(name));
  const runs = [trials.filter((name) => name !== 'check-ins'), trials.filter((name) => name === 'check-ins')];
  return runs.filter(({ length }) => length > 0);
}

async function measure(broker: string, seats: number, trials: string[], recording: Recording) {
  const [folder, seatsFolder] = scratches.map((scratch) => mkdtempSync(join(scratch, 'run-')));
  const arrivals = trials.includes('check-ins') ? Math.round(ARRIVING_SHARE * seats) : 0;
  const flagMs = 1000 * (Number(recording.flag.end) - recording.flag.start);
  const pinning = ['taskset', '-c', '0'];
  const { unchecked } = options;
  const scenario = await startScenario(
    { folder, seatsFolder, seats, arrivals, unchecked, recording, pinning, flagMs, flagsASeatHour: FLAGS_A_SEAT_HOUR },
    broker === 'hub' ? openHub : openMosquitto,
  );
  try {
    await sleep(SETTLING_MS);
    for (const name of trials) {
      const run = name === 'check-ins' ? scenario.checkIns : scenario[name];
      const figures = Object.entries(await run(ms)).filter(([, value]) => !Number.isNaN(value));
      console.log(`${broker}, ${seats} seats, ${name}:`, Object.fromEntries(figures));
    }
    console.log(`${broker}, ${seats} seats, in all:`, await scenario.reckon());
  } finally {
    await scenario.close();
  }
}

try {
  const [scratch] = scratches;
  const file = options.recording ?? join(scratch, 'recording');
  if (!existsSync(file)) writeFileSync(file, serialize(await recordAgent(join(scratch, 'agent'), 0)));
  const recording: Recording = deserialize(readFileSync(file));
  const { frames, smallFrames, clips, laterCrops } = recording;
  console.log(
    `Recorded, in kB: frame ${kB(frames)}, small frame ${kB(smallFrames)}, ${laterCrops.length} crops of ${kB(laterCrops)},`,
    clips.map(({ header, body }) => `${header.mode} clip ${kB([body])}`).join(', '),
  );
  execFileSync('taskset', ['-a', '-p', '-c', '1', `${process.pid}`]);
  for (const broker of options.brokers.split(','))
    for (const seats of options.seats.split(','))
      for (const trials of runsOf(broker)) await measure(broker, Number(seats), trials, recording);
} finally {
  for (const folder of scratches) rmSync(folder, { recursive: true });
}
