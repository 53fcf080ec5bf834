import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Hub, startHub } from '../../hub/hub.ts';
import { type HubSettings, settingsFile } from '../../hub/settings.ts';
import { startInvigil } from './running-command.ts';

/** Creates a centre for `invigil hub` to run, on any free ports of loopback, and lets `prepare` fill it. */
export async function prepareCentre<Prepared extends { settings: Partial<HubSettings> }>(
  directory: string,
  prepare: (hub: Hub) => Promise<Prepared>,
) {
  const usual = { host: '127.0.0.1', ports: { seats: 0, staff: 0, feed: 0, proctors: 0 } };
  const hub = await startHub({ ...usual, directory });
  const prepared = await prepare(hub).finally(hub.close);
  writeFileSync(join(directory, settingsFile), JSON.stringify({ ...usual, ...prepared.settings }));
  return prepared;
}

/** `invigil hub`, killed at the test's end if not before. */
export function startHubProcess(directory: string, env?: NodeJS.ProcessEnv) {
  const program = startInvigil(['hub', '--directory', directory], env);
  let ended = false;
  void program.status.then(() => (ended = true));
  /** Resolves to null, unless it had stopped by itself. */
  const kill = () => {
    if (!ended) process.kill(program.pid, 'SIGKILL');
    return program.status;
  };
  onTestFinished(async () => void (await kill()));
  const port = async (label: string) => Number(await program.printed(new RegExp(`^${label}: .*:(\\d+)\\n`, 'm')));
  return { ...program, kill, port };
}
