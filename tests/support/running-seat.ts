import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startAgent } from '../../agent/agent.ts';
import { type AgentConfigFile, readConfig } from '../../agent/config.ts';
import { type SittingOptions, startHub } from '../../hub/hub.ts';
import type { StoredFlag } from '../../protocol/staff.ts';
import { looks } from '../../rehearsal/looks.ts';
import { drawPhoto } from '../../rehearsal/photo.ts';
import { descendantsOf, type RunningProgram, startInvigil } from './running-command.ts';
import { keyHolder, passphrase } from './staff-client.ts';
import { until } from './waiting.ts';

export const specimen = { studentId: '20270142', name: 'Specimen Candidate' };

/** The agent in the test's own process, where `vi.mock` can give it a `ScriptedCamera`. */
async function startHere(config: string): Promise<RunningProgram> {
  const output = { stdout: '', stderr: '' };
  const log = (line: string) => {
    output.stderr += `${line}\n`;
  };
  const agent = await startAgent(await readConfig(config), { log, signal: new AbortController().signal });
  let stopped: Promise<number> | undefined;
  const ctrlC = () => (stopped ??= agent.stop().then(() => 0));
  return { pid: process.pid, output, status: Promise.resolve(0), printed: async () => agent.kioskLink, ctrlC };
}

/** A real hub and one agent, with nobody seated yet. Both end with the test. */
export async function startSeatAndHub(
  { onTestFinished }: { onTestFinished(cleanUp: () => Promise<void>): void },
  settings: AgentConfigFile,
  { inProcess = false, plan = {} as Partial<SittingOptions> } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), 'invigil-seat-'));
  const hubOptions = { directory: join(folder, 'hub'), host: '127.0.0.1', ports: { seats: 0, feed: 0, proctors: 0 } };
  let hub = await startHub(hubOptions);
  const agents: RunningProgram[] = [];
  onTestFinished(async () => {
    await Promise.all(agents.map((agent) => agent.ctrlC()));
    await hub.close();
    rmSync(folder, { recursive: true });
  });
  /** A box that has run before keeps its certificate and its outbox. */
  async function startBox(name: string, settings: AgentConfigFile) {
    const [credentials, config] = [join(folder, name, 'seat.json'), join(folder, name, 'agent.json')];
    mkdirSync(join(folder, name, 'tmp'), { recursive: true });
    if (!existsSync(credentials)) writeFileSync(credentials, JSON.stringify(await hub.enrolSeat(name)));
    writeFileSync(config, JSON.stringify({ credentials, screen: { widthCm: 31, heightCm: 17.4 }, ...settings }));
    const agent = inProcess
      ? await startHere(config)
      : startInvigil(['agent', '--config', config], { TMPDIR: join(folder, name, 'tmp') });
    agents.push(agent);
    return { ...agent, folder: join(folder, name), kioskLink: () => agent.printed(/(http\S+)\n/) };
  }
  const agent = await startBox('A1', settings);
  const { newRecoveryKey } = hub.records;
  const sitting = hub.createSitting({ title: 'Test', ...plan }).id;
  return {
    agent,
    sitting,
    startBox,
    /** Puts `specimen` on the roster between two classmates, with a photo of `look` if one is given, and opens A1. */
    async openCheckIn(look?: number) {
      const photos = look === undefined ? [] : [await drawPhoto(looks[look])];
      const classmates = ['20270141', '20270143'].map((studentId) => ({ studentId, name: `Classmate ${studentId}` }));
      await hub.addCandidates(sitting, [{ ...specimen, photos }, ...classmates]);
      await hub.openCheckIn({ sitting, seats: ['A1'] });
    },
    flag: (matches: (flag: StoredFlag) => unknown) => until(() => hub.records.flags.inSitting(sitting).find(matches)),
    /** The MP4 that an officer would get. */
    async plainClip({ id }: StoredFlag) {
      const officer = await keyHolder(hub, newRecoveryKey);
      return officer.bytes('POST', `/cases/${id}/plain-clip`, { passphrase, reason: 'Checking the evidence' });
    },
    hub: () => hub,
    async restartHub() {
      hub = await startHub({ ...hubOptions, ports: hub.ports });
    },
    seatCandidate: () => hub.seatCandidate({ sitting, seat: 'A1' }),
    worker: () => descendantsOf(agent.pid).find(({ args }) => args.includes('worker/main.js'))?.pid,
    /** Waits until the hub holds the seat to be in this state, or unmonitored for this cause. */
    shown: (word: string) =>
      until(() => hub.attempts().find(({ presence }) => word === (presence.cause ?? presence.state))),
  };
}
