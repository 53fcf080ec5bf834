import { isMainThread } from 'node:worker_threads';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { MODELS, type ModelName, type Preprocessing } from '../manifest.ts';
import { builtPath } from './built.ts';

const SESSION_OPTIONS: InferenceSession.SessionOptions = {
  // A second thread spins between runs, which costs many times what it saves.
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  graphOptimizationLevel: 'all',
  logSeverityLevel: 3,
};

/** The only place that loads ONNX Runtime, which reports to Microsoft unless it is told not to before it loads. */
async function loadRuntime(): Promise<typeof import('onnxruntime-node')> {
  // A worker's process.env is a copy that native code never sees.
  if (!isMainThread) throw new Error('Models load on the main thread only, where telemetry can be turned off.');
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return import('onnxruntime-node');
}

export type Outputs = Readonly<Record<string, Float32Array>>;

export class Model {
  readonly input: Preprocessing;
  readonly #session: InferenceSession;
  readonly #image: Tensor;
  #lastRun: Promise<unknown> = Promise.resolve();

  private constructor(input: Preprocessing, session: InferenceSession, image: Tensor) {
    this.input = input;
    this.#session = session;
    this.#image = image;
  }

  static async load(name: ModelName): Promise<Model> {
    const { InferenceSession, Tensor } = await loadRuntime();
    const { input } = MODELS[name];
    const session = await InferenceSession.create(builtPath(name), SESSION_OPTIONS);
    const planes = new Float32Array(3 * input.height * input.width);
    return new Model(input, session, new Tensor(planes, [1, 3, input.height, input.width]));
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
