import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentConfigFile } from '../../agent/config.ts';
import { startHub } from '../../hub/hub.ts';
import { descendantsOf, eventually, startInvigil } from './running-command.ts';

/** A real hub and one `invigil agent`, with nobody seated yet. Both end with the test. */
export async function startSeatAndHub(
  { onTestFinished }: { onTestFinished(cleanUp: () => Promise<void>): void },
  settings: Partial<AgentConfigFile>,
) {
  const folder = mkdtempSync(join(tmpdir(), 'invigil-seat-'));
  const hubOptions = { directory: join(folder, 'hub'), host: '127.0.0.1', ports: { seats: 0, feed: 0, proctors: 0 } };
  let hub = await startHub(hubOptions);
  const config = { credentials: 'seat.json', directory: 'seat', screen: { widthCm: 31, heightCm: 17.4 }, ...settings };
  writeFileSync(join(folder, 'seat.json'), JSON.stringify(await hub.enrolSeat('A1')));
  writeFileSync(join(folder, 'agent.json'), JSON.stringify(config));
  const agent = startInvigil(['agent', '--config', join(folder, 'agent.json')]);
  onTestFinished(async () => {
    await agent.ctrlC();
    await hub.close();
    rmSync(folder, { recursive: true });
  });
  const sitting = hub.createSitting({ title: 'Test' }).id;
  return {
    agent,
    sitting,
    hub: () => hub,
    async restartHub() {
      hub = await startHub({ ...hubOptions, ports: hub.ports });
    },
    seatCandidate: () => hub.seatCandidate({ sitting, seat: 'A1' }),
    worker: () => descendantsOf(agent.pid).find(({ args }) => args.includes('worker/main.js'))?.pid,
    /** Waits until the hub holds the seat to be in this state, or unmonitored for this cause. */
    shown: (word: string) =>
      eventually(() => hub.attempts().find(({ presence }) => word === (presence.cause ?? presence.state))),
  };
}
