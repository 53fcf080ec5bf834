import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../../../../vision/statistics.ts';
import type { Questions } from './watched-hub.ts';

export interface Timing {
  /** The median, where it was done several times. */
  ms: number;
  /** The longest that the hub's event loop stood still meanwhile. */
  blockMs: number;
}

/** What an act sets going, such as messages to the seats, counts towards its block. */
const aftermathMs = 30;

/** Starts a hub, and times what is done to it. */
export class Stopwatch {
  readonly timings = new Map<string, Timing>();
  readonly #hub: ChildProcess;
  readonly started: Promise<unknown>;
  readonly #ended: Promise<never>;

  constructor(directory: string) {
    this.#hub = fork(join(import.meta.dirname, 'watched-hub.ts'), [directory]);
    this.#ended = once(this.#hub, 'exit').then(() => Promise.reject(new Error('The hub has stopped')));
    this.started = Promise.race([once(this.#hub, 'message'), this.#ended]);
  }

  async ask<Name extends keyof Questions>(name: Name, value?: number): Promise<ReturnType<Questions[Name]>> {
    this.#hub.send([name, value]);
    const [[answer]] = await Promise.race([once(this.#hub, 'message'), this.#ended]);
    return answer;
  }

  /** `work` may return its own time, in place of the time that it took. `watchMs` is for work that goes on after it. */
  async time(name: string, work: () => Promise<unknown>, { rounds = 1, watchMs = aftermathMs } = {}): Promise<void> {
    await this.ask('longestBlockMs');
    // The hub's monitor needs a tick of its own before it can see a gap.
    await sleep(5);
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) {
      const began = performance.now();
      const own = await work();
      times.push(typeof own === 'number' ? own : performance.now() - began);
    }
    await sleep(watchMs);
    const timing = { ms: median(times), blockMs: await this.ask('longestBlockMs') };
    this.timings.set(name, timing);
    console.error(`${name}: ${timing.ms.toFixed(0)} ms, block ${timing.blockMs.toFixed(0)}`);
  }

  async stop(): Promise<void> {
    if (this.#hub.connected) this.#hub.disconnect();
    // A survey or training of a year's faces would go on for minutes.
    const impatience = setTimeout(() => this.#hub.kill('SIGKILL'), 3000);
    await this.#ended.catch(() => clearTimeout(impatience));
  }
}
