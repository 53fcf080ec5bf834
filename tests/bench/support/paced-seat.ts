// Plays a drawn half minute through the pipeline in real time, on the plan in its argument, and tells its parent.
import { setTimeout as sleep } from 'node:timers/promises';
import { providersInUse, useProviders } from '../../../models/runtime/model.ts';
import type { Flag } from '../../../protocol/flag.ts';
import { rulesSchema } from '../../../protocol/rules.ts';
import { holdsUp, raisesHand, turnsHead } from '../../../rehearsal/acts.ts';
import { looks } from '../../../rehearsal/looks.ts';
import { Performer } from '../../../rehearsal/performer.ts';
import { scriptOf } from '../../../rehearsal/script.ts';
import { workingPose } from '../../../rehearsal/working.ts';
import { Pipeline } from '../../../vision/pipeline.ts';
import { FPS } from './play.ts';

export interface SeatRun {
  inUse: string;
  loadMs: number;
  /** Of the whole process, the driver's threads included, less the drawing of the candidate. */
  cpuMsPerFrame: number;
  frameMs: number[];
  megabytes: number;
  landmarks: (number[] | null)[];
  flags: string[];
}

const SECONDS = 30;
const acts = [
  turnsHead({ start: 9, end: 14 }, -50, 0),
  holdsUp({ start: 17, end: 22 }, 'phone', 1),
  raisesHand({ start: 25, end: 28 }, -1),
];

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

useProviders(JSON.parse(process.argv[2]), (reason) => console.error(reason));
const loadStart = performance.now();
const pipeline = await Pipeline.create({ rules: rulesSchema.parse({}) });
const loadMs = performance.now() - loadStart;
const performer = new Performer(
  looks[0],
  scriptOf(acts, (t) => workingPose(1, t)),
);

const flags = new Map<string, Flag>();
const landmarks: (Float32Array | undefined)[] = [];
const frameMs: number[] = [];
const [start, cpuAtStart] = [performance.now(), cpuMs()];
let drawingMs = 0;
for (let tick = 0; tick < SECONDS * FPS; tick++) {
  const [t, beforeDrawing] = [tick / FPS, cpuMs()];
  const picture = performer.frameAt(t);
  drawingMs += cpuMs() - beforeDrawing;
  await sleep(Math.max(0, start + 1000 * t - performance.now()));
  const before = performance.now();
  const result = await pipeline.process({ kind: 'raw', t, ...picture });
  frameMs.push(performance.now() - before);
  landmarks.push(result.observation.face?.landmarks.slice());
  for (const flag of result.flags) flags.set(flag.id, flag);
}

const run: SeatRun = {
  inUse: providersInUse(),
  loadMs,
  cpuMsPerFrame: (cpuMs() - cpuAtStart - drawingMs) / frameMs.length,
  frameMs,
  megabytes: process.memoryUsage.rss() / 2 ** 20,
  landmarks: landmarks.map((points) => (points ? [...points] : null)),
  flags: [...flags.values()].map(({ kind, start, end }) => `${kind} ${start.toFixed(1)}-${end?.toFixed(1)}`),
};
process.send?.(run, () => process.exit(0));
