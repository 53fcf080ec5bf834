/** A seat's models on each provider that is installed, beside the CPU: each alone, then all in the pipeline. */
import { fork } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTrials, SEAT_MODELS } from '../../agent/inference/trials.ts';
import { choose, objectionTo, type Trials } from '../../models/runtime/choice.ts';
import {
  bindingFolder,
  GPU_PROVIDERS,
  gpuEnvironment,
  installedProviders,
  type ProviderPlan,
} from '../../models/runtime/providers.ts';
import type { Trial } from '../../models/runtime/trial.ts';
import { quantile } from '../../vision/statistics.ts';
import type { SeatRun } from './support/paced-seat.ts';

const folder = mkdtempSync(join(tmpdir(), 'invigil-providers-'));
mkdirSync(join(folder, 'engines'));
const rounded = (value: number, digits = 2) => Number(value.toFixed(digits));

function modelRow(trial: Trial) {
  const unfit = objectionTo(trial);
  if ('failure' in trial) return { unfit };
  return {
    ms: rounded(trial.ms),
    'ms on the CPU': rounded(trial.cpuMs),
    'load ms': Math.round(trial.loadMs),
    difference: trial.difference.toExponential(1),
    ...(unfit && { unfit }),
  };
}

function runSeat(plan: ProviderPlan): Promise<SeatRun> {
  const env = { ...process.env, ...gpuEnvironment(folder) };
  const child = fork(join(import.meta.dirname, 'support/paced-seat.ts'), [JSON.stringify(plan)], { env });
  return new Promise((resolve, reject) => {
    child.once('message', (run) => resolve(run as SeatRun));
    child.once('close', (status, signal) => reject(new Error(`The seat stopped (${signal ?? status}).`)));
  });
}

/** Infinite where only one of the two found a face. */
function furthestPixels(found: number[] | null, expected: number[] | null): number {
  if (!found || !expected) return found === expected ? 0 : Infinity;
  return Math.max(...found.map((value, at) => Math.abs(value - expected[at])));
}

function seatRow(run: SeatRun, onCpu: SeatRun) {
  const apart = run.landmarks.map((points, frame) => furthestPixels(points, onCpu.landmarks[frame]));
  return {
    'in use': run.inUse,
    'load s': rounded(run.loadMs / 1000, 1),
    'CPU ms a frame': rounded(run.cpuMsPerFrame, 1),
    'median ms': rounded(quantile(run.frameMs, 0.5), 1),
    'slowest ms': Math.round(Math.max(...run.frameMs)),
    MB: Math.round(run.megabytes),
    'landmarks px apart, median': rounded(quantile(apart, 0.5), 3),
    'at most': rounded(Math.max(...apart), 3),
    flags: run.flags.join(', '),
  };
}

const installed = installedProviders();
for (const provider of GPU_PROVIDERS.filter((name) => !installed.includes(name))) {
  console.log(`${provider} is not tried: its library is not in ${bindingFolder()}`);
}

const trials: Trials = {};
for (const provider of installed) {
  const start = performance.now();
  const results = await runTrials(provider, SEAT_MODELS, folder);
  trials[provider] = results;
  console.log(`${provider}, tried in ${rounded((performance.now() - start) / 1000, 1)} s:`);
  console.table(Object.fromEntries(Object.entries(results).map(([model, trial]) => [model, modelRow(trial)])));
}

const runs = new Map<string, SeatRun>();
const rows: Record<string, object> = {};
for (const request of ['cpu', 'auto', ...installed] as const) {
  const { plan, notes } = choose(request, trials);
  if (request === 'auto') for (const note of notes) console.log(note);
  console.log(`${request}: ${SEAT_MODELS.map((model) => `${model} on ${plan[model] ?? 'cpu'}`).join(', ')}`);
  const run = runs.get(JSON.stringify(plan)) ?? (await runSeat(plan));
  runs.set(JSON.stringify(plan), run);
  rows[request] = seatRow(run, runs.get('{}') ?? run);
}
console.table(rows);
rmSync(folder, { recursive: true });
