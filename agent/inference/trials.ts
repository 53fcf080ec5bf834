import { fork } from 'node:child_process';
import { join } from 'node:path';
import type { ModelName } from '../../models/manifest.ts';
import type { Choice } from '../../models/runtime/choice.ts';
import {
  describeSetUp,
  gpuEnvironment,
  installedProviders,
  type Provider,
  type ProviderRequest,
} from '../../models/runtime/providers.ts';
import { selectProviders } from '../../models/runtime/selection.ts';
import type { Trial, TrialsByModel } from '../../models/runtime/trial.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { tiedToParent } from '../tied-to-parent.ts';

/** What a seat runs on each frame. */
export const SEAT_MODELS: readonly ModelName[] = [
  'face-near',
  'face-far',
  'face-mesh',
  'person-mask',
  'palms',
  'hand-presence',
  'objects',
];

/** For one model. Building a TensorRT engine takes minutes on a small board. */
const PATIENCE_MS = 300_000;

const PRINTED_LENGTH = 4000;

/** The runtime's error says only that a library would not load. Which one, it prints. */
function nameMissingLibrary(results: TrialsByModel, printed: string): void {
  const missing = /([^\s/]+): cannot open shared object file/.exec(printed)?.[1];
  for (const [model, trial] of Object.entries(results) as [ModelName, Trial][]) {
    const isUnloadable = 'failure' in trial && trial.failure.includes('Failed to load shared library');
    if (missing && isUnloadable) results[model] = { failure: `the loader cannot find ${missing}` };
  }
}

/** A crash or a hang counts against the model that was being tried, and a new process takes the rest. */
export async function runTrials(
  provider: Provider,
  models: readonly ModelName[],
  folder: string,
  signal?: AbortSignal,
): Promise<TrialsByModel> {
  if (models.length === 0) return {};
  const [execPath, ...execArgv] = tiedToParent(process.execPath);
  const child = fork(join(ROOT, 'dist/agent/inference/trial-process.js'), [provider, ...models], {
    ...{ execPath, execArgv, signal, killSignal: 'SIGKILL' },
    env: { ...process.env, ...gpuEnvironment(folder) },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const results: TrialsByModel = {};
  let printed = '';
  child.stderr?.on('data', (text) => (printed = (printed + text).slice(-PRINTED_LENGTH)));
  const watchdog = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
  child.on('message', ([model, trial]: [ModelName, Trial]) => {
    results[model] = trial;
    watchdog.refresh();
  });
  const end = await new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(message));
    child.on('close', (status, killedBy) => resolve(killedBy ?? `status ${status}`));
  });
  clearTimeout(watchdog);
  signal?.throwIfAborted();
  nameMissingLibrary(results, printed);
  const [interrupted, ...rest] = models.filter((model) => !results[model]);
  if (interrupted) results[interrupted] = { failure: `its trial crashed or hung (${end})` };
  return { ...results, ...(await runTrials(provider, rest, folder, signal)) };
}

export function providersFolder(directory: string): string {
  return join(directory, 'providers');
}

/** `directory` is the seat's own. */
export function selectSeatProviders(
  request: ProviderRequest,
  directory: string,
  signal?: AbortSignal,
): Promise<Choice> {
  const folder = providersFolder(directory);
  return selectProviders({
    ...{ request, folder, models: SEAT_MODELS, installed: installedProviders(), setUp: describeSetUp },
    runTrials: (provider, models) => runTrials(provider, models, folder, signal),
  });
}
