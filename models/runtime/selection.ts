import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../protocol/user-error.ts';
import { writeWhole } from '../../protocol/write-whole.ts';
import type { ModelName } from '../manifest.ts';
import { type Choice, choose, type Trials } from './choice.ts';
import type { GpuProvider, ProviderRequest } from './providers.ts';
import { type Measurement, measurementSchema, type TrialsByModel } from './trial.ts';

export interface Selection {
  readonly request: ProviderRequest;
  /** The quickest first: it is tried at every start, to see that the provider is still there. */
  readonly models: readonly ModelName[];
  readonly installed: readonly GpuProvider[];
  /** Holds the measurements and TensorRT's engines, and nothing else. */
  readonly folder: string;
  /** What is remembered holds only while this stays the same. */
  setUp(): string;
  runTrials(provider: GpuProvider, models: readonly ModelName[]): Promise<TrialsByModel>;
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
  const reason = choice.problem ?? `libonnxruntime_providers_${request}.so is not installed`;
  throw new UserError(`"provider" is "${request}", but ${reason}. See docs/gpu.md, or set it to "auto".`);
}
