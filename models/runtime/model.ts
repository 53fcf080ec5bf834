import { isMainThread } from 'node:worker_threads';
import type * as Runtime from 'onnxruntime-node';
import { type InputSize, MODELS, type ModelName, type Preprocessing } from '../manifest.ts';
import { builtPath } from './built.ts';

const SESSION_OPTIONS: Runtime.InferenceSession.SessionOptions = {
  // A second thread spins between runs, which costs many times what it saves.
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  graphOptimizationLevel: 'all',
  logSeverityLevel: 3,
};

/** The only place that loads ONNX Runtime, which reports to Microsoft unless it is told not to before it loads. */
export async function loadRuntime(): Promise<typeof Runtime> {
  // A worker's process.env is a copy that native code never sees.
  if (!isMainThread) throw new Error('Models load on the main thread only, where telemetry can be turned off.');
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return import('onnxruntime-node');
}

export type Outputs = Readonly<Record<string, Float32Array>>;

export class Model {
  readonly input: Preprocessing;
  readonly #runtime: typeof Runtime;
  readonly #session: Runtime.InferenceSession;
  readonly #image: Runtime.Tensor;
  #lastRun: Promise<unknown> = Promise.resolve();

  private constructor(input: Preprocessing, runtime: typeof Runtime, session: Runtime.InferenceSession) {
    this.input = input;
    this.#runtime = runtime;
    this.#session = session;
    this.#image = new runtime.Tensor(new Float32Array(3 * input.height * input.width), [
      1,
      3,
      input.height,
      input.width,
    ]);
  }

  static async load(name: ModelName): Promise<Model> {
    const runtime = await loadRuntime();
    const session = await runtime.InferenceSession.create(builtPath(name), SESSION_OPTIONS);
    return new Model(MODELS[name].input, runtime, session);
  }

  /** The same weights at another size of input, for a model that the manifest gives a second size. */
  resized(size: InputSize): Model {
    return new Model({ ...this.input, ...size }, this.#runtime, this.#session);
  }

  /** Calls take turns, because they share the buffer that `fill` writes. The outputs are the caller's to keep. */
  run(fill: (planes: Float32Array) => void): Promise<Outputs> {
    const run = this.#lastRun.then(async () => {
      fill(this.#image.data as Float32Array);
      const outputs = await this.#session.run({ image: this.#image });
      return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data as Float32Array]));
    });
    this.#lastRun = run.catch(() => undefined);
    return run;
  }
}
