import { z } from 'zod';
import type { InputSize, ModelName } from '../manifest.ts';
import { type OpenSession, type Outputs, reasonOf, type Session } from './engine.ts';
import type { Provider } from './providers.ts';

const TIMED_RUNS = 21;
/** Beside outputs this small, rounding would pass for a large share. */
const NEGLIGIBLE = 0.01;

export const measurementSchema = z.object({
  /** From the CPU's output, as a share of it. 1 for anything that cannot be compared. */
  difference: z.number(),
  ms: z.number(),
  cpuMs: z.number(),
  /** To load and run once more, with whatever the first time left in the caches. */
  loadMs: z.number(),
});
export type Measurement = z.infer<typeof measurementSchema>;

/** How one model fared on one provider. */
export type Trial = Measurement | { readonly failure: string };
export type TrialsByModel = Partial<Record<ModelName, Trial>>;

export interface Sample {
  readonly size: InputSize;
  readonly planes: Float32Array;
}

/** The largest, over the outputs, of the root-mean-square error as a share of the expected values. */
export function differenceBetween(found: Outputs, expected: Outputs): number {
  const shares = Object.entries(expected).map(([name, values]) => {
    if (found[name]?.length !== values.length) return 1;
    const error = values.reduce((sum, value, at) => sum + (found[name][at] - value) ** 2, 0);
    const size = values.reduce((sum, value) => sum + value ** 2 + NEGLIGIBLE ** 2, 0);
    return Number.isFinite(error) ? Math.sqrt(error / size) : 1;
  });
  return Math.min(1, Math.max(...shares));
}

async function runAll(session: Session, samples: readonly Sample[]): Promise<Outputs[]> {
  const outputs: Outputs[] = [];
  for (const { planes, size } of samples) outputs.push(await session.run(planes, size));
  return outputs;
}

/** By the wall clock, since a GPU's work is no CPU time. They take turns, so that a busy moment slows them alike. */
async function mediansMs(
  sessions: readonly Session[],
  samples: readonly Sample[],
  now: () => number,
): Promise<number[]> {
  const times = sessions.map((): number[] => []);
  for (let round = 0; round < TIMED_RUNS; round++) {
    for (const [place, session] of sessions.entries()) {
      const start = now();
      await runAll(session, samples);
      times[place].push(now() - start);
    }
  }
  return times.map((each) => each.sort((a, b) => a - b)[TIMED_RUNS >> 1]);
}

/** Checks a provider against the CPU, and times both. The samples take turns, as a model's sizes do on a seat. */
export async function tryProvider(
  open: OpenSession,
  provider: Provider,
  samples: readonly Sample[],
  now: () => number = () => performance.now(),
): Promise<Trial> {
  try {
    // This first time, TensorRT builds its engines.
    const first = await open(provider);
    await runAll(first, samples);
    await first.release();

    const start = now();
    const session = await open(provider);
    const found = await runAll(session, samples);
    const loadMs = now() - start;
    const cpu = await open('cpu');
    const expected = await runAll(cpu, samples);
    const difference = Math.max(...found.map((outputs, at) => differenceBetween(outputs, expected[at])));
    const [ms, cpuMs] = await mediansMs([session, cpu], samples, now);
    await Promise.all([session.release(), cpu.release()]);
    return { difference, ms, cpuMs, loadMs };
  } catch (error) {
    return { failure: reasonOf(error) };
  }
}
