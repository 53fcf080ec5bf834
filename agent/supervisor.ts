import { fork } from 'node:child_process';
import { join } from 'node:path';
import { UserError } from '../protocol/user-error.ts';
import { ROOT } from '../provisioning/setup/paths.ts';
import type { Input } from './config.ts';
import type { Inference } from './inference/inference.ts';
import { LEAN_ENVIRONMENT, LEAN_NODE_FLAGS } from './lean-memory.ts';
import { tiedToParent } from './tied-to-parent.ts';
import type { Job, Orders, Report, Task } from './worker/messages.ts';

/** A worker reports at least twice a second. This much silence is a hang, even on a machine that is swamped. */
const HANG_SECONDS = 10;
/** Loading the models from a cold, slow disk, or reading through a long video. */
const START_SECONDS = 60;
const BACK_OFF_SECONDS = { first: 0.25, longest: 15 };
/** A worker that lasted this long did not die of the fault before, so the back-off starts again. */
const SETTLED_SECONDS = 60;

interface Worker {
  send(orders: Partial<Orders>): void;
  /** No report is passed on after this call. */
  kill(): void;
  /** How it ended, in words; null for a job well done. */
  readonly ended: Promise<string | null>;
}

function startWorker(job: Job, onReport: (report: Report) => void, env: NodeJS.ProcessEnv = {}): Worker {
  const [execPath, ...execArgv] = tiedToParent(process.execPath, ...LEAN_NODE_FLAGS);
  const child = fork(join(ROOT, 'dist/agent/worker/main.js'), {
    serialization: 'advanced',
    execPath,
    execArgv,
    env: { ...process.env, ...LEAN_ENVIRONMENT, ...env },
    // In a group of its own it misses Ctrl-C, which is the agent's to handle.
    detached: true,
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  let hung = false;
  const kill = (): void => void child.kill('SIGKILL');
  const killAfter = (seconds: number): NodeJS.Timeout =>
    setTimeout(() => {
      hung = true;
      kill();
    }, seconds * 1000);
  let watchdog = killAfter(START_SECONDS);
  child.on('message', (report: Report) => {
    if (child.killed) return;
    clearTimeout(watchdog);
    watchdog = killAfter(HANG_SECONDS);
    onReport(report);
  });
  const ended = new Promise<string | null>((resolve) => {
    child.on('error', ({ message }) => resolve(`could not start (${message})`));
    child.on('close', (status, signal) => {
      resolve(status === 0 ? null : hung ? 'hung' : `stopped (${signal ?? `status ${status}`})`);
    });
  }).finally(() => clearTimeout(watchdog));
  // A message that cannot be sent is to a worker whose end is about to be handled.
  const send = (message: Job | Partial<Orders>): void => void (child.connected && child.send(message, () => {}));
  send(job);
  return { send, kill, ended };
}

/** Reads one frame in a worker, and throws what the user can do about it if none comes. */
export async function checkInput(input: Input, stop: AbortSignal): Promise<void> {
  if (input.kind === 'rehearsal') return;
  let problem: string | undefined;
  const worker = startWorker({ type: 'check', input }, (report) => {
    if (report.type === 'problem') problem = report.message;
  });
  stop.addEventListener('abort', worker.kill);
  const failure = await worker.ended;
  stop.removeEventListener('abort', worker.kill);
  stop.throwIfAborted();
  if (failure) throw new UserError(problem ?? `The camera check ${failure}. Check the camera and its driver.`);
}

/** Seconds to wait after this many workers in a row have died young. */
function backOffSeconds(failures: number): number {
  return Math.min(BACK_OFF_SECONDS.longest, BACK_OFF_SECONDS.first * 2 ** (failures - 1));
}

export interface Supervised {
  /** For a `watch` job. Without it the models run on the CPU. */
  readonly inference?: Inference;
  /** Asked for each new worker. */
  job(): Job;
  /** Asked at each report. */
  wantsSmallFrames?(): boolean;
  onReport(report: Report): void;
  /** The worker died or hung, and another will follow. */
  onLoss(explanation: string): void;
}

/** Keeps one worker running, on the latest task. */
export class Supervisor {
  readonly #supervised: Supervised;
  #worker: Worker;
  #task: Task | undefined;
  #failures = 0;
  #restart: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(supervised: Supervised) {
    this.#supervised = supervised;
    this.#worker = this.#start();
  }

  /** Cheap to repeat: only a change is passed on. */
  assign(task: Task): void {
    if (JSON.stringify(task) === JSON.stringify(this.#task)) return;
    this.#task = task;
    this.#worker.send({ task });
  }

  /** Takes effect at once, and resolves when the process is gone. A worker holds nothing that needs saving. */
  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#restart);
    this.#worker.kill();
    await this.#worker.ended;
  }

  #start(): Worker {
    const startedAt = performance.now();
    const { inference } = this.#supervised;
    const { plan, env } = inference?.gpu ?? {};
    let smallFrames = false;
    const onReport = (report: Report): void => {
      if (smallFrames !== (this.#supervised.wantsSmallFrames?.() ?? false)) {
        smallFrames = !smallFrames;
        worker.send({ smallFrames });
      }
      if (report.type === 'fell-back') inference?.fail(report.reason);
      this.#supervised.onReport(report);
    };
    const worker = startWorker({ ...this.#supervised.job(), ...(plan && { plan }) }, onReport, env);
    if (this.#task) worker.send({ task: this.#task });
    void worker.ended.then((failure) => {
      if (this.#stopped) return;
      // A GPU's fault often takes the process with it, and would take the next one too.
      if (plan) inference?.fail(`the camera process ${failure ?? 'ended'}`);
      this.#failures = performance.now() - startedAt < SETTLED_SECONDS * 1000 ? this.#failures + 1 : 1;
      const seconds = backOffSeconds(this.#failures);
      this.#restart = setTimeout(() => {
        this.#worker = this.#start();
      }, seconds * 1000);
      this.#supervised.onLoss(`The camera process ${failure ?? 'ended'}; starting it again in ${seconds} s.`);
    });
    return worker;
  }
}
