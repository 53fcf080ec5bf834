import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import { descendantsOf, eventually, startInvigil, survivorsOf } from '../support/running-command.ts';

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
  await eventually(() => family.push(...descendantsOf(demo.pid)) >= 0 && demo.output.stderr);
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
  const family = await eventually(() => descendantsOf(demo.pid).length > 0 && descendantsOf(demo.pid));
  expect(await demo.ctrlC()).toBe(0);
  expect([demo.files(), survivorsOf(family)]).toEqual([[], []]);
});

it('warns of a mode that shows the eyes, and leaves no process even when it is killed', async () => {
  const demo = startDemo('--hide', 'blur');
  await eventually(() => demo.output.stderr.includes('State: monitoring'));
  expect(demo.output.stderr).toContain(hidingWarning('blur'));
  const family = descendantsOf(demo.pid);
  expect(family.length).toBeGreaterThanOrEqual(4);
  process.kill(demo.pid, 'SIGKILL');
  await eventually(() => survivorsOf(family).length === 0);
});
