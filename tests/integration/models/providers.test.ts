import { expect, it, vi } from 'vitest';
import { runTrials } from '../../../agent/inference/trials.ts';
import { Model, providersInUse, useProviders } from '../../../models/runtime/model.ts';
import { installedProviders } from '../../../models/runtime/providers.ts';
import { scratchPaths } from '../../support/scratch.ts';

const at = scratchPaths();
const hasCuda = installedProviders().includes('cuda');

it('finds the CPU to agree with itself, at both sizes of a model', async () => {
  const { objects } = await runTrials('cpu', ['objects'], at());
  expect(objects).toEqual({
    difference: 0,
    ms: expect.any(Number),
    cpuMs: expect.any(Number),
    loadMs: expect.any(Number),
  });
});

it.runIf(!hasCuda)('names the library that is missing', async () => {
  const results = await runTrials('cuda', ['face-near'], at());
  expect(results).toEqual({
    'face-near': { failure: expect.stringMatching(/^the loader cannot find libonnxruntime_providers_\w+\.so$/) },
  });
});

it.runIf(!hasCuda)('runs a model on the CPU when its planned provider will not load, and says so', async () => {
  const fill = (planes: Float32Array) => void planes.fill(0.25);
  const expected = await (await Model.load('face-near')).run(fill);
  const onFallback = vi.fn();
  useProviders({ 'face-near': 'cuda' }, onFallback);
  expect(await (await Model.load('face-near')).run(fill)).toEqual(expected);
  expect([providersInUse(), onFallback.mock.calls]).toEqual(['cpu', [[expect.stringMatching(/^cuda failed: /)]]]);
});
