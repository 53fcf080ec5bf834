import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../protocol/user-error.ts';
import { writeWhole } from '../../protocol/write-whole.ts';
import type { ModelName } from '../manifest.ts';
import type { GpuProvider, ProviderPlan, ProviderRequest } from './providers.ts';
import { type Measurement, measurementSchema, type Trial } from './trial.ts';

/** A fifth of a pixel on the mesh's 192. */
const MOST_DIFFERENCE = 0.002;
/** Every candidate gets a new worker, which loads seven models while they wait. */
const LONGEST_LOAD_MS = 4000;
/** A smaller gain may be the timing's noise, and is not worth a second thing that can fail. */
const LEAST_SPEED_UP = 1.1;

export type Trials = Partial<Record<GpuProvider, Partial<Record<ModelName, Trial>>>>;

export interface Choice {
  readonly plan: ProviderPlan;
  readonly trials: Trials;
  /** Why a provider that is installed cannot be used for a model. Being slower is no problem. */
  readonly problems: readonly string[];
}

/** Null for a provider that is fit to use. */
export function objectionTo(trial: Trial): string | null {
  if ('failure' in trial) return trial.failure;
  if (trial.difference > MOST_DIFFERENCE) {
    return `its output is ${(100 * trial.difference).toFixed(1)}% from the CPU's`;
  }
  return trial.loadMs > LONGEST_LOAD_MS ? `it takes ${Math.round(trial.loadMs / 1000)} s to load each time` : null;
}

/** One line for each cause, since a missing driver or library stops every model alike. */
function problemsOf(provider: GpuProvider, byModel: Record<string, Trial>): string[] {
  const models = Object.keys(byModel);
  const objections = new Set(models.map((model) => objectionTo(byModel[model])));
  objections.delete(null);
  return [...objections].map((objection) => {
    const stopped = models.filter((model) => objectionTo(byModel[model]) === objection);
    return `${provider} cannot run ${stopped.length === models.length ? 'any model' : stopped.join(', ')}: ${objection}`;
  });
}

/** A provider that is asked for by name is used wherever it is fit, even if the CPU is faster. */
export function choose(request: ProviderRequest, trials: Trials): Choice {
  const plan: ProviderPlan = {};
  const fastest: Partial<Record<ModelName, number>> = {};
  const problems: string[] = [];
  for (const [provider, byModel] of Object.entries(trials) as [GpuProvider, Record<ModelName, Trial>][]) {
    problems.push(...problemsOf(provider, byModel));
    for (const [model, trial] of Object.entries(byModel) as [ModelName, Trial][]) {
      if ('failure' in trial || objectionTo(trial) !== null) continue;
      const isBest = trial.ms < (fastest[model] ?? Infinity) && trial.ms * LEAST_SPEED_UP <= trial.cpuMs;
      if (request === 'auto' ? isBest : request === provider) [plan[model], fastest[model]] = [provider, trial.ms];
    }
  }
  return { plan, trials, problems };
}

export interface Selection {
  readonly request: ProviderRequest;
  /** The quickest first: it is tried at every start, to see that the provider is still there. */
  readonly models: readonly ModelName[];
  readonly installed: readonly GpuProvider[];
  /** Holds the measurements and TensorRT's engines, and nothing else. */
  readonly folder: string;
  /** What is remembered holds only while this stays the same. */
  setUp(): string;
  runTrials(provider: GpuProvider, models: readonly ModelName[]): Promise<Partial<Record<ModelName, Trial>>>;
}

const memorySchema = z.object({
  setUp: z.string(),
  measured: z.record(z.string(), z.record(z.string(), measurementSchema)),
});
type Memory = z.infer<typeof memorySchema>;

function recall(file: string): Memory | undefined {
  try {
    return memorySchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Failures are not remembered, so a driver that was late at one boot does not leave the box on its CPU for good. */
async function measure(providers: readonly GpuProvider[], selection: Selection): Promise<Trials> {
  const { folder, models } = selection;
  const [file, setUp] = [join(folder, 'measured.json'), selection.setUp()];
  const recalled = recall(file);
  const memory: Memory = recalled?.setUp === setUp ? recalled : { setUp, measured: {} };
  if (memory !== recalled) rmSync(join(folder, 'engines'), { recursive: true, force: true });
  mkdirSync(join(folder, 'engines'), { recursive: true, mode: 0o700 });

  const trials: Trials = {};
  for (const provider of providers) {
    const known = memory.measured[provider] ?? {};
    const unknown = models.filter((model, place) => place === 0 || !known[model]);
    const fresh = await selection.runTrials(provider, unknown);
    const probe = fresh[models[0]];
    const isGone = probe && 'failure' in probe && models[0] in known;
    trials[provider] = isGone ? Object.fromEntries(models.map((model) => [model, probe])) : { ...fresh, ...known };
    const measured = Object.entries(fresh).filter((entry): entry is [string, Measurement] => 'ms' in entry[1]);
    memory.measured[provider] = { ...Object.fromEntries(measured), ...known };
  }
  if (JSON.stringify(memory) !== JSON.stringify(recall(file))) writeWhole(file, JSON.stringify(memory, null, 2));
  return trials;
}

/** Chooses each model's provider. With none installed it does no work. */
export async function selectProviders(selection: Selection): Promise<Choice> {
  const { request, installed } = selection;
  const wanted = installed.filter((provider) => request === 'auto' || request === provider);
  const choice = choose(request, wanted.length > 0 ? await measure(wanted, selection) : {});
  if (request === 'auto' || request === 'cpu' || Object.keys(choice.plan).length > 0) return choice;
  const reason = choice.problems[0] ?? `libonnxruntime_providers_${request}.so is not installed`;
  throw new UserError(`"provider" is "${request}", but ${reason}. See docs/gpu.md, or set it to "auto".`);
}
