import type { InputSize } from '../manifest.ts';
import type { Provider } from './providers.ts';

export type Outputs = Readonly<Record<string, Float32Array>>;

/** One model, loaded on one provider. */
export interface Session {
  run(planes: Float32Array, size: InputSize): Promise<Outputs>;
  release(): Promise<void>;
}

export type OpenSession = (provider: Provider) => Promise<Session>;

export function planesFor({ width, height }: InputSize): Float32Array {
  return new Float32Array(3 * height * width);
}

/** The runtime buries the cause among C++ signatures and the paths of its own source. */
export function reasonOf(error: unknown): string {
  const message = (error instanceof Error ? error.message : String(error)).replace(/\s+/g, ' ').trim();
  return (/\bCU[A-Z_]+ failure \d+: [^;]*[^; ]/.exec(message)?.[0] ?? message).slice(-240);
}

/** CUDA plans its convolutions again whenever a session's input changes size, so there each size gets its own. */
export function sessionPerSize(open: () => Promise<Session>): Session {
  const sessions = new Map<string, Promise<Session>>();
  return {
    async run(planes, size) {
      const key = `${size.width}x${size.height}`;
      const session = sessions.get(key) ?? open();
      sessions.set(key, session);
      return (await session).run(planes, size);
    },
    async release() {
      for (const session of sessions.values()) await (await session).release();
    },
  };
}

/** Runs a model on its provider until that fails, and from then on, that same picture included, on the CPU. */
export class Engine {
  readonly #open: OpenSession;
  readonly #onFallback: (reason: string) => void;
  #provider: Provider;
  #session: Promise<Session>;

  private constructor(open: OpenSession, provider: Provider, onFallback: (reason: string) => void) {
    this.#open = open;
    this.#provider = provider;
    this.#onFallback = onFallback;
    this.#session = open(provider);
  }

  /** A GPU's first run at each size is slow, so it is done here and not in an exam. */
  static async start(
    open: OpenSession,
    provider: Provider,
    sizes: readonly InputSize[],
    onFallback: (reason: string) => void,
  ): Promise<Engine> {
    const engine = new Engine(open, provider, onFallback);
    if (provider === 'cpu') await engine.#session;
    else for (const size of sizes) await engine.run(planesFor(size), size);
    return engine;
  }

  get provider(): Provider {
    return this.#provider;
  }

  async run(planes: Float32Array, size: InputSize): Promise<Outputs> {
    if (this.#provider !== 'cpu') {
      try {
        const outputs = await (await this.#session).run(planes, size);
        // A failing card may answer, and NaN would read as "nobody there".
        if (Object.values(outputs).every((values) => values.every(Number.isFinite))) return outputs;
        throw new Error('its output was not a number');
      } catch (error) {
        this.#fallBack(reasonOf(error));
      }
    }
    return (await this.#session).run(planes, size);
  }

  /** The failed session is not released, since that would call on the card again. */
  #fallBack(reason: string): void {
    const failed = this.#provider;
    if (failed === 'cpu') return;
    this.#provider = 'cpu';
    this.#session = this.#open('cpu');
    this.#onFallback(`${failed} failed: ${reason}`);
  }
}
