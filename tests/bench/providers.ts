/** Each of a seat's models on each provider that is installed, beside the CPU, and what `auto` would choose. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTrials, SEAT_MODELS } from '../../agent/inference/trials.ts';
import { choose, objectionTo, type Trials } from '../../models/runtime/choice.ts';
import { bindingFolder, GPU_PROVIDERS, installedProviders } from '../../models/runtime/providers.ts';

const folder = mkdtempSync(join(tmpdir(), 'invigil-providers-'));
mkdirSync(join(folder, 'engines'));
const installed = installedProviders();
const trials: Trials = {};
const columns = (...cells: string[]) =>
  cells.map((cell, at) => (at < 2 ? cell.padEnd(14) : cell.padStart(11))).join('');

console.log(columns('provider', 'model', 'ms', 'CPU ms', 'load ms', 'difference'));
for (const provider of ['cpu', ...installed] as const) {
  const results = await runTrials(provider, SEAT_MODELS, folder);
  if (provider !== 'cpu') trials[provider] = results;
  for (const [model, trial] of Object.entries(results)) {
    const figures =
      'failure' in trial
        ? []
        : [trial.ms.toFixed(2), trial.cpuMs.toFixed(2), trial.loadMs.toFixed(0), trial.difference.toExponential(1)];
    console.log(`${columns(provider, model, ...figures)}  ${objectionTo(trial) ?? ''}`);
  }
}
for (const provider of GPU_PROVIDERS.filter((name) => !installed.includes(name))) {
  console.log(`${provider} was not tried: its library is not in ${bindingFolder()}`);
}
const { plan } = choose('auto', trials);
console.log(`auto: ${SEAT_MODELS.map((model) => `${model} on ${plan[model] ?? 'cpu'}`).join(', ')}`);
rmSync(folder, { recursive: true });
