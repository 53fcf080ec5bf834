import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { AgentConfigFile } from '../../agent/config.ts';
import type { SeatCredentials } from '../../protocol/seat-messages.ts';
import { UserError } from '../../protocol/user-error.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';

export type SeatSettings = Omit<AgentConfigFile, 'credentials' | 'directory'>;

export interface SeatProcess {
  /** Rejects with the agent's own last word if it cannot start. */
  readonly kioskLink: Promise<string>;
  /** Passes on each line of the log from now on. */
  followLog(log: (line: string) => void): void;
  stop(): Promise<void>;
}

/** Starts `invigil agent` just as a real seat would, from a config file in a folder of its own. */
export async function startSeat(
  folder: string,
  credentials: SeatCredentials,
  settings: SeatSettings,
): Promise<SeatProcess> {
  const config = { credentials: 'credentials.json', ...settings } satisfies AgentConfigFile;
  const configFile = join(folder, 'agent.json');
  await mkdir(folder);
  await writeFile(join(folder, config.credentials), JSON.stringify(credentials), { mode: 0o600 });
  await writeFile(configFile, JSON.stringify(config));

  // Ctrl-C reaches only the demo, which stops its seats before its hub. If it is killed they see its channel close.
  const child = fork(join(ROOT, 'dist/cli/main.js'), ['agent', '--config', configFile], {
    execArgv: [],
    detached: true,
    silent: true,
  });
  if (!child.stdout || !child.stderr) throw new Error('A silent child has pipes');
  const earlyLines: string[] = [];
  let log = (line: string): unknown => earlyLines.push(line);
  createInterface(child.stderr).on('line', (line) => log(line));
  const ended = once(child, 'close').then(([status, signal]) => {
    const ending = `The agent ended (${signal ?? `status ${status}`}).`;
    if (!child.killed) log(ending);
    const explanation = earlyLines.find((line) => line.startsWith('error: '))?.slice('error: '.length);
    return explanation ? new UserError(explanation) : new Error([...earlyLines].join('\n'));
  });
  const kioskLink = Promise.race([
    once(createInterface(child.stdout), 'line').then(([line]): string => line),
    ended.then((failure) => Promise.reject(failure)),
  ]);
  // It may fail while the next seat is still being enrolled, before anything awaits it.
  kioskLink.catch(() => {});
  return {
    kioskLink,
    followLog(listener): void {
      log = listener;
    },
    async stop(): Promise<void> {
      log = () => {};
      child.kill();
      await ended;
    },
  };
}
