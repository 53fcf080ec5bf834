import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unzipSync } from 'fflate';
import { expect, it, onTestFinished } from 'vitest';
import type { Hub } from '../../hub/api.ts';
import type { CaseList } from '../../protocol/staff.ts';
import type { ReadinessView, RoomView, SittingList } from '../../protocol/staff-day.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import { descendantsOf, startInvigil, startProgram, survivorsOf } from '../support/running-command.ts';
import { staffClient } from '../support/staff-client.ts';
import { until } from '../support/waiting.ts';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'invigil-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function startDemo(...args: string[]) {
  const TMPDIR = scratch();
  const demo = startInvigil(['demo', ...args], { TMPDIR });
  onTestFinished(async () => void (await demo.ctrlC()));
  return { ...demo, files: () => readdirSync(TMPDIR) };
}

async function expectRefusal(args: string[], words: string) {
  const demo = startDemo(...args);
  const family: { pid: number }[] = [];
  await until(() => family.push(...descendantsOf(demo.pid)) >= 0 && demo.output.stderr);
  expect(await demo.status).toBe(1);
  expect(demo.output).toEqual({ stdout: '', stderr: expect.stringMatching(/^error: [^\n]+\n$/) });
  expect(demo.output.stderr).toContain(words);
  expect([demo.files(), survivorsOf(family)]).toEqual([[], []]);
}

it('refuses a file that is not a video', async () => {
  const path = join(scratch(), 'notes.mp4');
  writeFileSync(path, 'not a video');
  await expectRefusal(['--video', path], 'notes.mp4" is not a video');
});

it('refuses a camera that will not open', async () => {
  const device = join(scratch(), 'video0');
  writeFileSync(device, '');
  await expectRefusal(['--camera', device], 'is busy or is not a camera');
});

it('refuses a port that is taken', async () => {
  const holder = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void holder.close());
  await once(holder, 'listening');
  await expectRefusal(['--port', `${(holder.address() as AddressInfo).port}`], 'the port is taken');
});

it('leaves nothing after a Ctrl-C while it starts', async () => {
  const demo = startDemo();
  const family = await until(() => descendantsOf(demo.pid).length > 0 && descendantsOf(demo.pid));
  expect(await demo.ctrlC()).toBe(0);
  expect([demo.files(), survivorsOf(family)]).toEqual([[], []]);
});

it('warns of a mode that shows the eyes, and leaves no process even when it is killed', async () => {
  const demo = startDemo('--hide', 'blur');
  await until(() => demo.output.stderr.includes('State: monitoring'));
  expect(demo.output.stderr).toContain(hidingWarning('blur'));
  const family = descendantsOf(demo.pid);
  expect(family.length).toBeGreaterThanOrEqual(4);
  process.kill(demo.pid, 'SIGKILL');
  await until(() => survivorsOf(family).length === 0);
});

it('opens on a sitting under way, feeds a glance to mosquitto_sub, and takes a stand-in to an officer', {
  timeout: 400_000,
}, async () => {
  const demo = startDemo();
  const pseudonym = await demo.printed(/(\S+) +second-screen:/);
  const honest = await demo.printed(/(\S+) +honest:/);
  expect(demo.output.stdout).toContain('npm start -- --camera');

  // The command just as it was printed, and once more to see the flags' contents.
  const command = await demo.printed(/(mosquitto_sub .*)\n/);
  const topics = startProgram('sh', ['-c', `exec ${command}`]);
  const flags = startProgram('sh', ['-c', `exec ${command} -F %p -T '+/+/+/+/+/frames/#' -T '+/+/+/+/+/wall'`]);
  onTestFinished(async () => void (await Promise.all([topics.ctrlC(), flags.ctrlC()])));

  const staff = staffClient({ urls: { staff: await demo.printed(/passphrase \S+\s+(http\S+)/) } } as Hub);
  const passphrase = await demo.printed(/passphrase (\S+)/);
  for (const [name, path] of [
    ['admin', '/audit'],
    ['invigilator', '/sittings'],
    ['officer', '/cases'],
  ]) {
    await staff.ok('POST', '/session', { name, passphrase });
    await staff.ok('GET', path);
  }
  const watch = <View, Found>(path: string, find: (view: View) => Found) =>
    until(async () => find(await staff.json('GET', path)) || sleep(500, undefined));
  const [sitting] = ((await staff.json('GET', '/sittings')) as SittingList).sittings;
  expect(sitting).toMatchObject({ phase: 'during', hasQuizPassword: true, counts: { listed: 7, openBoxes: 2 } });
  expect(await (await fetch(sitting.site?.url ?? '')).text()).toContain('Practice quiz');

  const glance = JSON.parse(await flags.printed(new RegExp(`^(?=.*"${pseudonym}")(.*"gaze-off-screen".*)\n`, 'm')));
  await topics.printed(new RegExp(`/flags/${pseudonym}/${glance.id} `));
  for (const seat of [pseudonym, honest]) await topics.printed(new RegExp(`/frames/${seat} \\d{4,} bytes`));

  const swapped = await demo.printed(/(\S+) +swapped: now at seat A4/);
  const proxy = await watch('/cases', ({ cases }: CaseList) =>
    cases.find(({ reported, plainClip }) => reported.kind === 'proxy' && plainClip),
  );
  expect(proxy).toMatchObject({ seat: 'A4', pseudonym: swapped, standing: { state: 'referred', onFeed: false } });
  const absence = JSON.parse(await flags.printed(new RegExp(`^(?=.*"${swapped}")(.*"absent".*)\n`, 'm')));
  expect(proxy.plainClip?.end).toBeGreaterThan(absence.start);
  const pack = unzipSync(
    await staff.bytes('POST', `/cases/${proxy.id}/pack`, { passphrase, reason: 'Trying the demo' }),
  );
  expect(Buffer.from(pack['plain.mp4'].subarray(4, 8)).toString()).toBe('ftyp');
  expect(Buffer.from(pack['summary.html']).toString()).toContain('faces/recheck.jpg');
  expect(flags.output.stdout).not.toContain('proxy');
  const ofHonest = flags.output.stdout.split('\n').filter((line) => line.includes(`"${honest}"`));
  expect(ofHonest.filter((line) => !line.includes('camera-fault'))).toEqual([]);
  await watch(`/sittings/${sitting.id}/readiness`, ({ seats }: ReadinessView) =>
    seats.some(({ findings }) => findings?.exam.value === 'Reached'),
  );

  const shownAs = (state: string) =>
    watch(`/sittings/${sitting.id}/room`, ({ seats }: RoomView) =>
      seats.some(({ occupant }) => occupant?.pseudonym === pseudonym && occupant.presence.state === state),
    );
  const agent = descendantsOf(demo.pid).find(({ args }) => args.includes('second-screen')) as { pid: number };
  const worker = descendantsOf(agent.pid).find(({ args }) => args.includes('worker/main.js')) as { pid: number };
  process.kill(worker.pid, 'SIGSTOP');
  await shownAs('not-monitored');
  if (survivorsOf([worker]).length > 0) process.kill(worker.pid, 'SIGKILL');
  await shownAs('monitoring');

  const family = descendantsOf(demo.pid);
  expect(family.length).toBeGreaterThanOrEqual(8);
  expect(await demo.ctrlC()).toBe(0);
  expect([demo.files(), survivorsOf(family)]).toEqual([[], []]);
});
