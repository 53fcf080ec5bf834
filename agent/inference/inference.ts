import type { Choice } from '../../models/runtime/choice.ts';
import { gpuEnvironment, installedProviders, type ProviderPlan } from '../../models/runtime/providers.ts';
import type { Log } from '../../protocol/log.ts';
import type { SeatSettings } from '../config.ts';
import { providersFolder, SEAT_MODELS, selectSeatProviders } from './trials.ts';

const PROBLEM_LENGTH = 300;

/** Where this seat's workers run their models. After a GPU has failed, they keep to the CPU until the agent restarts. */
export class Inference {
  readonly #choice: Choice;
  readonly #folder: string;
  readonly #log: Log;
  #failure: string | undefined;

  constructor(choice: Choice, directory: string, log: Log) {
    this.#choice = choice;
    this.#folder = providersFolder(directory);
    this.#log = log;
  }

  /** Undefined when all run on the CPU. */
  get gpu(): { plan: ProviderPlan; env: Record<string, string> } | undefined {
    const { plan } = this.#choice;
    return this.hasFailed || Object.keys(plan).length === 0 ? undefined : { plan, env: gpuEnvironment(this.#folder) };
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** Why a GPU that is installed cannot be used. */
  get problem(): string | null {
    return (this.#failure ?? this.#choice.problem)?.slice(0, PROBLEM_LENGTH) ?? null;
  }

  fail(reason: string): void {
    if (this.hasFailed) return;
    this.#failure = reason;
    this.#log(`The CPU has taken over from the GPU (${reason}).`, { level: 'error', event: 'provider-failed' });
  }
}

/** Throws for a provider that was asked for by name and cannot be used. */
export async function startInference(
  { provider = 'auto', directory }: SeatSettings,
  log: Log,
  signal?: AbortSignal,
): Promise<Inference> {
  const [event, triesGpu] = ['provider', provider !== 'cpu' && installedProviders().length > 0];
  if (triesGpu) log('Trying the GPU. The first time, that may take minutes.', { event });
  const choice = await selectSeatProviders(provider, directory, signal);
  for (const note of choice.notes) log(note, { level: choice.problem ? 'warning' : 'info', event });
  const places = SEAT_MODELS.map((model) => `${model} on ${choice.plan[model] ?? 'cpu'}`);
  if (triesGpu) log(`Running ${places.join(', ')}.`, { event });
  return new Inference(choice, directory, log);
}
