import type { ModelName } from '../manifest.ts';
import type { GpuProvider, ProviderPlan, ProviderRequest } from './providers.ts';
import type { Measurement, Trial, TrialsByModel } from './trial.ts';

/** A fifth of a pixel on the mesh's 192. */
const MOST_DIFFERENCE = 0.002;
/** For all the models together. Each candidate waits for it, and the readiness check gives up after twice as long. */
const LONGEST_LOAD_MS = 10_000;
/** A smaller gain may be the timing's noise, and is not worth a second thing that can fail. */
const LEAST_SPEED_UP = 1.1;
/** A twentieth of a core. However little runs on it, CUDA costs a worker about a gigabyte, and seconds to start. */
const LEAST_SAVING_MS_A_FRAME = 5;

export type Trials = Partial<Record<GpuProvider, TrialsByModel>>;

export interface Choice {
  readonly plan: ProviderPlan;
  /** Why models stay on the CPU, other than that it is faster. */
  readonly notes: readonly string[];
  /** Set when providers are installed and none is fit for any model. */
  readonly problem: string | null;
}

interface Placement extends Measurement {
  readonly model: ModelName;
  readonly provider: GpuProvider;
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
function describeObjections(provider: string, byModel: TrialsByModel): string[] {
  const tried = Object.entries(byModel).map(([model, trial]) => ({ model, objection: objectionTo(trial) }));
  const causes = new Set(tried.flatMap(({ objection }) => objection ?? []));
  return [...causes].map((cause) => {
    const stopped = tried.filter(({ objection }) => objection === cause).map(({ model }) => model);
    return `${provider} cannot run ${stopped.length === tried.length ? 'any model' : stopped.join(', ')}: ${cause}`;
  });
}

function fitPlacements(trials: Trials): Placement[] {
  return (Object.entries(trials) as [GpuProvider, TrialsByModel][]).flatMap(([provider, byModel]) =>
    (Object.entries(byModel) as [ModelName, Trial][]).flatMap(([model, trial]) =>
      'ms' in trial && objectionTo(trial) === null ? { ...trial, model, provider } : [],
    ),
  );
}

/** The mesh runs on every frame, and the others on about one in ten. */
function savingMsAFrame({ model, ms, cpuMs }: Placement): number {
  return (cpuMs - ms) * (model === 'face-mesh' ? 1 : 0.1);
}

/** One placement a model, the greatest savings first, while there is time to load them. */
function bestThatLoad(placements: readonly Placement[]): Placement[] {
  const taken: Placement[] = [];
  let loadMs = 0;
  for (const placement of placements.toSorted((a, b) => savingMsAFrame(b) - savingMsAFrame(a))) {
    if (taken.some(({ model }) => model === placement.model) || loadMs + placement.loadMs > LONGEST_LOAD_MS) continue;
    taken.push(placement);
    loadMs += placement.loadMs;
  }
  return taken;
}

/** A provider that is asked for by name is used even where the CPU is faster. */
export function choose(request: ProviderRequest, trials: Trials): Choice {
  const notes = Object.entries(trials).flatMap(([provider, byModel]) => describeObjections(provider, byModel));
  const fit = fitPlacements(trials);
  // CUDA's cause comes last, and TensorRT cannot work without CUDA.
  if (fit.length === 0) return { plan: {}, notes, problem: notes.at(-1) ?? null };

  const placed = bestThatLoad(
    fit.filter(({ provider, ms, cpuMs }) => (request === 'auto' ? ms * LEAST_SPEED_UP <= cpuMs : provider === request)),
  );
  const savingMs = placed.reduce((sum, placement) => sum + savingMsAFrame(placement), 0);
  if (request === 'auto' && savingMs < LEAST_SAVING_MS_A_FRAME) {
    const note = `The GPU would save about ${savingMs.toFixed(1)} ms a frame, which is not worth its memory.`;
    return { plan: {}, notes: [...notes, note], problem: null };
  }
  return { plan: Object.fromEntries(placed.map(({ model, provider }) => [model, provider])), notes, problem: null };
}
