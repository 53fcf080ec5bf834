import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { choose } from '../../../models/runtime/choice.ts';
import { Engine, type OpenSession, sessionPerSize } from '../../../models/runtime/engine.ts';
import { describeProviders, describeSetUp, installedProviders } from '../../../models/runtime/providers.ts';
import { type Selection, selectProviders } from '../../../models/runtime/selection.ts';
import { differenceBetween, type Trial, tryProvider } from '../../../models/runtime/trial.ts';
import { refusal } from '../../integration/capture/test-card.ts';
import { scratchPaths } from '../../support/scratch.ts';

const at = scratchPaths();
const size = { width: 1, height: 1 };
const planes = Float32Array.of(1, 2, 3);
const closeUp = { size: { width: 2, height: 1 }, planes: new Float32Array(6).fill(5) };
const taking = (ms: number) => ({ ms, cpuMs: 100, loadMs: 100, difference: 1e-6 });

/** The CPU echoes its input in 10 ms of a clock that only these sessions move. */
function machine(gpu: (planes: Float32Array) => Float32Array, loadMs = [0]) {
  let time = 0;
  const open: OpenSession = vi.fn(async (provider) => {
    if (provider !== 'cpu') time += loadMs.shift() ?? 0;
    return {
      async run(input: Float32Array) {
        time += provider === 'cpu' ? 10 : 2;
        return { out: provider === 'cpu' ? input.slice() : gpu(input) };
      },
      release: async () => {},
    };
  });
  return { open, now: () => time };
}

function lost(): never {
  throw new Error('the card\nfell off the bus');
}

describe('a trial', () => {
  it('times both, and leaves the first load, which builds the engines, out', async () => {
    const { open, now } = machine((input) => input, [90_000, 300]);
    const trial = await tryProvider(open, 'tensorrt', [{ size, planes }], now);
    expect(trial).toEqual({ difference: 0, ms: 2, cpuMs: 10, loadMs: 302 });
  });

  it('times every size, and sees an output that is wrong only at the second', async () => {
    const { open, now } = machine((input) => (input.length > 3 ? input.map((value) => 1.1 * value) : input));
    const trial = await tryProvider(open, 'cuda', [{ size, planes }, closeUp], now);
    expect(trial).toMatchObject({ difference: expect.closeTo(0.1), ms: 4, cpuMs: 20 });
  });

  it('gives a failure as one line', async () => {
    expect(await tryProvider(machine(lost).open, 'cuda', [{ size, planes }])).toEqual({
      failure: 'the card fell off the bus',
    });
  });

  it("picks CUDA's cause out of the runtime's message", async () => {
    const said = `cuda_call.cc:129 CudaCall(ERRTYPE) CUDA failure 100: no CUDA-capable device is detected ; GPU=-1 ; file=${'/x'.repeat(200)}`;
    expect(await tryProvider(() => Promise.reject(new Error(said)), 'cuda', [{ size, planes }])).toEqual({
      failure: 'CUDA failure 100: no CUDA-capable device is detected',
    });
  });

  it('takes NaN and a missing or shorter output for wholly different, and rounding near zero for nothing', () => {
    for (const found of [{}, { out: Float32Array.of(1, 2) }, { out: Float32Array.of(1, Number.NaN, 3) }]) {
      expect(differenceBetween(found as never, { out: planes })).toBe(1);
    }
    expect(differenceBetween({ out: Float32Array.of(2e-9) }, { out: Float32Array.of(1e-9) })).toBeLessThan(1e-6);
  });
});

describe('the choice', () => {
  it('never plans an unfit provider, and under auto takes the fastest that clearly beats the CPU', () => {
    const trial = fc.oneof(
      fc.record({
        ms: fc.integer({ min: 1, max: 12 }).map((tens) => 10 * tens),
        cpuMs: fc.constant(100),
        loadMs: fc.constantFrom(100, 60_000),
        difference: fc.constantFrom(0, 1e-5, 0.05, 1),
      }),
      fc.constant({ failure: 'missing' }),
    );
    const isFit = (found: Trial) => 'ms' in found && found.loadMs === 100 && found.difference < 0.05;
    const ms = (found: Trial) => ('ms' in found && isFit(found) && found.ms < 100 ? found.ms : Infinity);
    fc.assert(
      fc.property(trial, trial, (tensorrt, cuda) => {
        const { plan, problem } = choose('auto', { tensorrt: { 'face-mesh': tensorrt }, cuda: { 'face-mesh': cuda } });
        const best = ms(cuda) < ms(tensorrt) ? 'cuda' : 'tensorrt';
        expect(plan['face-mesh']).toBe(Math.min(ms(cuda), ms(tensorrt)) < Infinity ? best : undefined);
        expect(problem).toEqual(isFit(tensorrt) || isFit(cuda) ? null : expect.stringMatching(/^cuda cannot/));
        expect(choose('cuda', { cuda: { palms: cuda } }).plan.palms).toBe(isFit(cuda) ? 'cuda' : undefined);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  it('gives one line for each cause, however many models it stops', () => {
    const [gone, wrong] = [{ failure: 'no driver' }, { ...taking(1), difference: 0.05 }];
    const cuda = { palms: wrong, objects: wrong, 'face-far': taking(1) };
    expect(choose('auto', { tensorrt: { palms: gone, objects: gone }, cuda }).notes).toEqual([
      'tensorrt cannot run any model: no driver',
      "cuda cannot run palms, objects: its output is 5.0% from the CPU's",
    ]);
  });

  it('leaves a GPU that saves little unused, and troubles no staff, unless it is asked for', () => {
    // As an H100 measured.
    const cuda = {
      'face-far': { ms: 1.97, cpuMs: 3.12, loadMs: 2577, difference: 3.2e-7 },
      'face-mesh': { ms: 4.11, cpuMs: 1.8, loadMs: 11_344, difference: 2.6e-7 },
      palms: { ms: 2.05, cpuMs: 5.46, loadMs: 2166, difference: 7.6e-7 },
    };
    expect(choose('auto', { cuda })).toEqual({
      plan: {},
      notes: [expect.stringContaining('face-mesh: it takes 11 s'), expect.stringContaining('save about 0.5 ms')],
      problem: null,
    });
    expect(choose('cuda', { cuda }).plan).toEqual({ 'face-far': 'cuda', palms: 'cuda' });
  });

  it('keeps the models that save most when a candidate could not wait for all to load', () => {
    const slow = (ms: number) => ({ ...taking(ms), loadMs: 4000 });
    const cuda = { 'face-far': slow(30), palms: slow(20), objects: slow(10), 'person-mask': taking(40) };
    for (const request of ['auto', 'cuda'] as const) {
      expect(Object.keys(choose(request, { cuda }).plan).sort()).toEqual(['objects', 'palms', 'person-mask']);
    }
  });
});

it('never shows a GPU session a second size of input, and releases them all', async () => {
  const sessions: { lengths: number[]; isReleased: boolean }[] = [];
  const session = sessionPerSize(async () => {
    const seen = { lengths: [] as number[], isReleased: false };
    sessions.push(seen);
    return {
      run: async (input) => ({ out: Float32Array.of(seen.lengths.push(input.length)) }),
      async release() {
        seen.isReleased = true;
      },
    };
  });
  for (const sample of [{ size, planes }, closeUp, { size, planes }, closeUp])
    await session.run(sample.planes, sample.size);
  await session.release();
  expect(sessions).toEqual([
    { lengths: [3, 3], isReleased: true },
    { lengths: [6, 6], isReleased: true },
  ]);
});

describe('the selection', () => {
  function box(name: string) {
    const results: Record<string, Trial> = { 'face-near': taking(200), objects: taking(1) };
    const tried: string[] = [];
    const select = (changes: Partial<Selection> = {}) => {
      tried.length = 0;
      return selectProviders({
        ...{ request: 'auto', models: ['face-near', 'objects'], installed: ['cuda'], folder: at(name) },
        setUp: () => 'first card',
        async runTrials(_, models) {
          tried.push(...models);
          return Object.fromEntries(models.map((model) => [model, results[model]]));
        },
        ...changes,
      });
    };
    return { results, tried, select };
  }

  it('does nothing with no provider installed, or when the CPU is asked for', async () => {
    const { select, tried } = box('plain');
    for (const changes of [{ installed: [] }, { request: 'cpu' }] as const) {
      expect([(await select(changes)).plan, tried, existsSync(at('plain'))]).toEqual([{}, [], false]);
    }
  });

  it('is remembered, with the engines, until the set-up changes', async () => {
    const { select, tried, results } = box('kept');
    expect([(await select()).plan, tried]).toEqual([{ objects: 'cuda' }, ['face-near', 'objects']]);
    writeFileSync(at('kept/engines/built'), '');
    [results['face-near'], results.objects] = [taking(1), taking(200)];
    expect([(await select()).plan, tried]).toEqual([{ objects: 'cuda' }, ['face-near']]);
    expect(existsSync(at('kept/engines/built'))).toBe(true);
    expect((await select({ setUp: () => 'second card' })).plan).toEqual({ 'face-near': 'cuda' });
    expect(existsSync(at('kept/engines/built'))).toBe(false);
    writeFileSync(at('kept/measured.json'), '{"setUp');
    expect((await select()).plan).toEqual({ 'face-near': 'cuda' });
  });

  it('notices that a remembered provider has gone, and takes it again when it is back', async () => {
    const { select, results } = box('gone');
    await select();
    results['face-near'] = { failure: 'no driver' };
    expect((await select()).plan).toEqual({});
    expect(await refusal(select({ request: 'cuda' }))).toContain('no driver');
    results['face-near'] = taking(200);
    expect((await select({ request: 'cuda' })).plan).toEqual({ 'face-near': 'cuda', objects: 'cuda' });
  });

  it('refuses a provider that is named and not installed', async () => {
    expect(await refusal(box('named').select({ request: 'tensorrt' }))).toContain('tensorrt.so is not installed');
  });

  it('finds providers by their libraries, and takes a new library for a new set-up', () => {
    mkdirSync(at('binding'));
    const before = describeSetUp(at('binding'));
    writeFileSync(at('binding/libonnxruntime_providers_cuda.so'), '');
    expect(installedProviders(at('binding'))).toEqual(['cuda']);
    expect(describeSetUp(at('binding'))).not.toBe(before);
    expect(describeProviders(['cpu', 'cuda', 'cuda'])).toBe('cuda + cpu');
  });
});

describe('an engine', () => {
  it.each([
    ['throws', lost, 'cuda failed: the card fell off the bus'],
    ['answers NaN', () => Float32Array.of(Number.NaN), 'cuda failed: its output was not a number'],
  ])('loses no picture when its provider %s, and says so once', async (_, fault, said) => {
    const gpu = vi.fn((input: Float32Array) => input);
    const onFallback = vi.fn();
    const engine = await Engine.start(machine(gpu).open, 'cuda', [size], onFallback);
    expect(engine.provider).toBe('cuda');
    gpu.mockImplementation(fault);
    const outputs = await Promise.all([engine.run(planes, size), engine.run(planes, size)]);
    expect(outputs).toEqual([{ out: planes }, { out: planes }]);
    expect([engine.provider, onFallback.mock.calls]).toEqual(['cpu', [[said]]]);
  });
});
