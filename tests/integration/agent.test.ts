import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import mqtt from 'mqtt';
import { describe, expect, it, type TestContext } from 'vitest';
import type { Hub } from '../../hub/api.ts';
import type { FeedFlag } from '../../protocol/feed-messages.ts';
import { descendantsOf, limitWrites, startProgram, survivorsOf } from '../support/running-command.ts';
import { startSeatAndHub } from '../support/running-seat.ts';
import { until } from '../support/waiting.ts';

/** The sitting's flags as a proctor holds them, kept up to date. */
async function followFlags({ onTestFinished }: TestContext, hub: Hub, sitting: string) {
  const { url, username, password, topic, caFile } = hub.inviteProctor(sitting).mqtt;
  const client = await mqtt.connectAsync(url, { username, password, ca: readFileSync(caFile), reconnectPeriod: 0 });
  onTestFinished(() => client.endAsync(true));
  const flags = new Map<string, FeedFlag>();
  client.on('error', () => {});
  client.on('message', (name, payload) => name.includes('/flags/') && flags.set(name, JSON.parse(`${payload}`)));
  await client.subscribeAsync(topic);
  return (matches: (flag: FeedFlag) => unknown) => until(() => [...flags.values()].find(matches));
}

/** Two seconds of a moving test card, in which there is nobody. */
async function emptyRoomVideo({ onTestFinished }: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), 'invigil-video-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'room.mp4');
  expect(await startProgram('ffmpeg', ['-f', 'lavfi', '-i', 'testsrc2=d=2:r=10', path]).status).toBe(0);
  return path;
}

describe.concurrent('an agent', { timeout: 300_000 }, () => {
  it('ends the open flag with a clip when its worker is killed, and replaces a worker that hangs', async (context) => {
    const seat = await startSeatAndHub(context, { input: { kind: 'video', path: await emptyRoomVideo(context) } });
    const flag = await followFlags(context, seat.hub(), seat.sitting);
    seat.seatCandidate();
    const { id } = await flag(({ end }) => end === null);

    const firstFamily = descendantsOf(seat.agent.pid);
    process.kill(seat.worker() as number, 'SIGKILL');
    await seat.shown('starting');
    const ended = await flag((one) => one.id === id && one.end !== null && one.clip);
    expect(ended.clip?.start).toBeLessThanOrEqual(ended.start + 0.01);
    await seat.shown('monitoring');
    expect(survivorsOf(firstFamily)).toEqual([]);

    const hung = seat.worker() as number;
    process.kill(hung, 'SIGSTOP');
    await seat.shown('starting');
    await seat.shown('monitoring');
    expect(survivorsOf([{ pid: hung }])).toEqual([]);
    expect(seat.agent.output.stderr).toMatch(/stopped \(SIGKILL\).*hung/s);
  });

  it('reports a lost input as a camera fault, reopens it, and clips its last flag at Ctrl-C', async (context) => {
    const path = await emptyRoomVideo(context);
    const seat = await startSeatAndHub(context, { input: { kind: 'video', path } });
    const flag = await followFlags(context, seat.hub(), seat.sitting);
    seat.seatCandidate();
    await seat.shown('monitoring');
    const worker = seat.worker();

    renameSync(path, `${path}.unplugged`);
    await seat.shown('camera-fault');
    const fault = await flag(({ kind }) => kind === 'camera-fault');
    renameSync(`${path}.unplugged`, path);
    await seat.shown('monitoring');
    await flag(({ id, end }) => id === fault.id && end !== null);
    expect(seat.worker()).toBe(worker);

    const last = await flag(({ kind, start }) => kind === 'absent' && start > fault.start);
    const family = descendantsOf(seat.agent.pid);
    expect(await seat.agent.ctrlC()).toBe(0);
    await flag(({ id, end, clip }) => id === last.id && end !== null && clip);
    await until(() => survivorsOf(family).length === 0);
  });

  it.runIf(process.platform === 'linux')(
    'seals the last seconds for a flag by hand, while it can write no file',
    async (context) => {
      const seat = await startSeatAndHub(context, { input: { kind: 'video', path: await emptyRoomVideo(context) } });
      await until(() => seat.agent.output.stderr.includes('Connected to the hub'));
      // Its worker and encoders inherit this, so a plain frame that went through a file would fail the clip.
      limitWrites(seat.agent.pid, 0);
      seat.seatCandidate();
      const { reported } = await seat.flag(({ clip, plainClip }) => clip && plainClip);
      const id = seat.hub().flagByHand('A1');
      const byHand = await seat.flag((flag) => flag.id === id && flag.clip && flag.plainClip);
      const { start, end } = byHand.plainClip ?? { start: 0, end: 0 };
      expect(start).toBeLessThan(Math.max(reported.start, end - 30) + 1);

      // Only a referred case's plain clip can be opened.
      const proctor = { invitation: 'Test', sitting: seat.sitting };
      seat.hub().records.cases.giveVerdict(proctor, { verdict: 'confirmed', flags: [{ id, seen: null }] });
      const entries = ['-count_frames', '-show_entries', 'stream=width,nb_read_frames', '-of', 'csv=p=0'];
      const probed = execFileSync('ffprobe', ['-v', 'error', ...entries, '-'], { input: await seat.plainClip(byHand) });
      const [width, frames] = `${probed}`.split(',').map(Number);
      expect([width, frames]).toEqual([320, expect.closeTo(5 * (end - start), -0.5)]);
      expect(seat.agent.output.stderr).toMatch(/disk under .* is full/);
    },
  );

  it('watches only while a candidate is seated, and carries on while the hub is down', async (context) => {
    const seat = await startSeatAndHub(context, { input: { kind: 'rehearsal', part: 'second-screen' } });
    await until(() => seat.agent.output.stderr.includes('Connected to the hub'));
    expect(seat.worker()).toBeUndefined();
    const { pseudonym } = seat.seatCandidate();
    await seat.shown('monitoring');

    await seat.hub().close();
    // The first glance is from 10 to 16 s into the part.
    await new Promise((resolve) => setTimeout(resolve, 18_000));
    const backAt = Date.now() / 1000;
    await seat.restartHub();
    const flag = await followFlags(context, seat.hub(), seat.sitting);
    const glance = await flag(({ kind, clip }) => kind === 'gaze-off-screen' && clip);
    expect(glance.pseudonym).toBe(pseudonym);
    expect(glance.start).toBeLessThan(backAt);

    seat.hub().finishAttempt('A1');
    await until(() => seat.worker() === undefined);
    seat.seatCandidate();
    await seat.shown('monitoring');
    const family = descendantsOf(seat.agent.pid);
    process.kill(seat.worker() as number, 'SIGSTOP');
    process.kill(seat.agent.pid, 'SIGKILL');
    await seat.shown('no-signal');
    await until(() => survivorsOf(family).length === 0);
  });
});
