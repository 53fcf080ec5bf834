import { type ChildProcess, type ForkOptions, fork } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../provisioning/setup/paths.ts';

type Message<Reply> = { reply: Reply } | { failure: string } | { progress: string };

type Tuning = Pick<ForkOptions, 'execArgv' | 'env'>;

/** The child died, hung, was closed or threw. */
export class ChildFailure extends Error {
  override readonly name = 'ChildFailure';
}

/** A process that answers one request at a time. It starts when it is first asked, and again after any failure. */
export class Child<Request, Reply> {
  readonly #script: string;
  readonly #silenceSeconds: number;
  readonly #tuning: Tuning;
  #process: ChildProcess | undefined;

  /** `script` lies in this folder and calls `serve`. A child that is silent for `silenceSeconds` has hung. */
  constructor(script: string, silenceSeconds: number, tuning: Tuning = {}) {
    this.#script = join(ROOT, 'dist/hub/identity', script);
    this.#silenceSeconds = silenceSeconds;
    this.#tuning = tuning;
  }

  get pid(): number | undefined {
    return this.#process?.connected ? this.#process.pid : undefined;
  }

  ask(request: Request, onProgress?: (line: string) => void): Promise<Reply> {
    if (!this.#process?.connected) {
      this.#process = fork(this.#script, {
        serialization: 'advanced',
        execArgv: this.#tuning.execArgv ?? [],
        env: { ...this.#tuning.env, ...process.env },
        // In a group of its own it misses Ctrl-C, which is its parent's to handle.
        detached: true,
        stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      });
    }
    const child = this.#process;
    return new Promise((resolve, reject) => {
      const finish = (): void => {
        clearTimeout(watchdog);
        child.off('message', hear).off('exit', ended).off('error', ended);
      };
      const fail = (how: string): void => {
        finish();
        if (this.#process === child) this.stop();
        reject(new ChildFailure(how));
      };
      const ended = (): void => fail('its process ended');
      const watchdog = setTimeout(() => fail('its process hung'), this.#silenceSeconds * 1000);
      const hear = (message: Message<Reply>): void => {
        watchdog.refresh();
        if ('progress' in message) onProgress?.(message.progress);
        else if ('failure' in message) fail(message.failure);
        else {
          finish();
          resolve(message.reply);
        }
      };
      child.on('message', hear).on('exit', ended).on('error', ended);
      // A request that cannot be sent is to a child whose exit is about to be heard.
      child.send({ request }, () => {});
    });
  }

  /** Fails the request in hand. The child holds nothing that needs saving. */
  stop(): void {
    this.#process?.kill('SIGKILL');
    this.#process = undefined;
  }
}

/** The child's side. Awaiting `report` also lets it notice that its parent has gone. */
export function serve<Request, Reply>(
  answer: (request: Request, report: (line: string) => Promise<void>) => Promise<Reply>,
): void {
  const send = (message: Message<Reply>): Promise<void> =>
    new Promise((sent) => process.send?.(message, () => setImmediate(sent)));
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.on('message', ({ request }: { request: Request }) => {
    answer(request, (progress) => send({ progress })).then(
      (reply) => send({ reply }),
      (error: Error) => send({ failure: error.message.split('\n')[0] }),
    );
  });
}
