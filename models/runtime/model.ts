import { isMainThread } from 'node:worker_threads';
import type * as Runtime from 'onnxruntime-node';
import { type InputSize, MODELS, type ModelName, type Preprocessing } from '../manifest.ts';
import { builtPath } from './built.ts';
import { Engine, type Outputs, planesFor, type Session, sessionPerSize } from './engine.ts';
import { describeProviders, type Provider, type ProviderPlan } from './providers.ts';

export type { Outputs };

const SESSION_OPTIONS: Runtime.InferenceSession.SessionOptions = {
  // A second thread spins between runs, which costs many times what it saves.
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  graphOptimizationLevel: 'all',
  // Each session's arena would stay at its own high-water mark.
  enableCpuMemArena: false,
  logSeverityLevel: 3,
};

/** The only place that loads ONNX Runtime, which reports to Microsoft unless it is told not to before it loads. */
export async function loadRuntime(): Promise<typeof Runtime> {
  // A worker's process.env is a copy that native code never sees.
  if (!isMainThread) throw new Error('Models load on the main thread only, where telemetry can be turned off.');
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return import('onnxruntime-node');
}

async function createSession(name: ModelName, provider: Provider): Promise<Session> {
  const { InferenceSession, Tensor } = await loadRuntime();
  // What TensorRT cannot run stays on the card, where the runtime would otherwise copy it to the CPU and back.
  const executionProviders = provider === 'tensorrt' ? ['tensorrt', 'cuda'] : [provider];
  const session = await InferenceSession.create(builtPath(name), { ...SESSION_OPTIONS, executionProviders });
  return {
    async run(planes, { width, height }) {
      const outputs = await session.run({ image: new Tensor(planes, [1, 3, height, width]) });
      return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data as Float32Array]));
    },
    release: () => session.release(),
  };
}

/** Where the provider is missing, its first run throws: the runtime itself never falls back. */
export async function openSession(name: ModelName, provider: Provider): Promise<Session> {
  return provider === 'cpu' ? createSession(name, provider) : sessionPerSize(() => createSession(name, provider));
}

/** The model's usual input, and its close-up if it has one. */
export function inputsOf(name: ModelName): Preprocessing[] {
  const model = MODELS[name];
  return 'closeUp' in model ? [model.input, { ...model.input, ...model.closeUp }] : [model.input];
}

interface Accelerated {
  readonly plan: ProviderPlan;
  readonly engines: Engine[];
  onFallback(reason: string): void;
}

let accelerated: Accelerated | undefined;

/** For the models that this process loads from now on. Without it they all run on the CPU. */
export function useProviders(plan: ProviderPlan, onFallback: (reason: string) => void): void {
  accelerated = { plan, engines: [], onFallback };
}

export function providersInUse(): string {
  return describeProviders(accelerated?.engines.map(({ provider }) => provider) ?? []);
}

export class Model {
  readonly input: Preprocessing;
  readonly #engine: Engine;
  readonly #planes: Float32Array;
  #lastRun: Promise<unknown> = Promise.resolve();

  private constructor(input: Preprocessing, engine: Engine) {
    this.input = input;
    this.#engine = engine;
    this.#planes = planesFor(input);
  }

  static async load(name: ModelName): Promise<Model> {
    const engine = await Engine.start(
      (provider) => openSession(name, provider),
      accelerated?.plan[name] ?? 'cpu',
      inputsOf(name),
      (reason) => accelerated?.onFallback(reason),
    );
    accelerated?.engines.push(engine);
    return new Model(MODELS[name].input, engine);
  }

  /** The same weights at another size of input, for a model that the manifest gives a second size. */
  resized(size: InputSize): Model {
    return new Model({ ...this.input, ...size }, this.#engine);
  }

  /** Calls take turns, because they share the buffer that `fill` writes. The outputs are the caller's to keep. */
  run(fill: (planes: Float32Array) => void): Promise<Outputs> {
    const run = this.#lastRun.then(() => {
      fill(this.#planes);
      return this.#engine.run(this.#planes, this.input);
    });
    this.#lastRun = run.catch(() => undefined);
    return run;
  }
}
