import { existsSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import type { Hub } from '../../hub/api.ts';
import { nameOf } from '../../kiosk-ui/proctor/words.ts';
import type { CaseList } from '../../protocol/staff.ts';
import { launchChromium } from '../support/browser.ts';
import {
  descendantsOf,
  eventually,
  PATIENCE_MS,
  startInvigil,
  startProgram,
  survivorsOf,
} from '../support/running-command.ts';
import { staffClient } from '../support/staff-client.ts';

it('follows a glance from a seat to a confirmed verdict, and a stand-in to an officer', {
  timeout: 400_000,
}, async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const demo = startInvigil(['demo']);
  onTestFinished(async () => void (await demo.ctrlC()));
  const pseudonym = await demo.printed(/(\S+) +second-screen:/);
  const honest = await demo.printed(/(\S+) +honest:/);

  // The command just as it was printed, and once more to see the flags' contents.
  const command = await demo.printed(/(mosquitto_sub .*)\n/);
  const topics = startProgram('sh', ['-c', `exec ${command}`]);
  const flags = startProgram('sh', ['-c', `exec ${command} -F %p -T '+/+/+/+/+/frames/#' -T '+/+/+/+/+/wall'`]);
  onTestFinished(async () => void (await Promise.all([topics.ctrlC(), flags.ctrlC()])));

  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(await demo.printed(/proctor:\s+(http\S+)/));
  const tile = page.getByRole('listitem', { name: nameOf(pseudonym), exact: true });
  await tile.getByText('Monitoring').waitFor();
  expect(await page.getByRole('list', { name: 'Candidates' }).getByRole('listitem').count()).toBeGreaterThanOrEqual(3);

  const queue = page.getByRole('list', { name: 'To review' }).getByRole('button');
  await queue
    .filter({ hasText: 'Gaze off screen' })
    .filter({ hasText: nameOf(pseudonym) })
    .first()
    .click();
  const clip = page.getByLabel('Hidden clip');
  const played = await eventually(() =>
    clip.evaluate(
      ({ currentTime, duration, videoWidth }: HTMLVideoElement) => currentTime > 0.5 && { duration, videoWidth },
    ),
  );
  expect(played.videoWidth).toBe(320);
  // The glance lasts at least 5 s, so anything longer is the seconds around it.
  expect(played.duration).toBeGreaterThan(8);
  await page.getByRole('button', { name: 'Confirm' }).click();
  await page.getByRole('list', { name: 'Reviewed' }).getByText('Confirmed').waitFor();

  const confirmed = JSON.parse(await flags.printed(/^(.*"verdict":"confirmed".*)\n/m));
  expect(confirmed).toMatchObject({ pseudonym, kind: 'gaze-off-screen', clip: { mode: 'avatar' } });
  await topics.printed(new RegExp(`/flags/${pseudonym}/${confirmed.id} `));
  for (const seat of [pseudonym, honest]) await topics.printed(new RegExp(`/frames/${seat} \\d{4,} bytes`));
  const ofHonest = flags.output.stdout.split('\n').filter((line) => line.includes(`"${honest}"`));
  expect(ofHonest.filter((line) => !line.includes('camera-fault'))).toEqual([]);

  const agent = descendantsOf(demo.pid).find(({ args }) => args.includes('second-screen')) as { pid: number };
  const worker = descendantsOf(agent.pid).find(({ args }) => args.includes('worker/main.js')) as { pid: number };
  process.kill(worker.pid, 'SIGSTOP');
  await tile.getByText('Not monitored').waitFor();
  process.kill(worker.pid, 'SIGKILL');
  await tile.getByText('Monitoring').waitFor();

  const staff = staffClient({ urls: { staff: await demo.printed(/passphrase \S+\s+(http\S+)/) } } as Hub);
  const passphrase = await demo.printed(/passphrase (\S+)/);
  await staff.ok('POST', '/session', { name: 'officer', passphrase });
  const proxy = await eventually(async () => {
    const { cases }: CaseList = await staff.json('GET', '/cases');
    return cases.find(({ reported, plainClip }) => reported.kind === 'proxy' && plainClip);
  });
  expect(proxy.seat).toBe('swapped');
  const plain = await staff.bytes('POST', `/cases/${proxy.id}/plain-clip`, { passphrase, reason: 'Trying the demo' });
  const playable = await browser.newPage().then(async (blank) => {
    await blank.setContent(`<video src="data:video/mp4;base64,${plain.toString('base64')}"></video>`);
    return eventually(() =>
      blank
        .locator('video')
        .evaluate(({ videoWidth, duration }: HTMLVideoElement) => videoWidth > 0 && { videoWidth, duration }),
    );
  });
  expect(playable).toEqual({ videoWidth: 640, duration: expect.toSatisfy((seconds) => seconds > 1 && seconds < 10) });
  expect(flags.output.stdout).not.toContain('proxy');

  const family = descendantsOf(demo.pid);
  const caFile = await demo.printed(/--cafile '?([^' ]+)/);
  expect(family.length).toBeGreaterThanOrEqual(6);
  expect(existsSync(caFile)).toBe(true);
  expect(await demo.ctrlC()).toBe(0);
  expect([existsSync(caFile), survivorsOf(family)]).toEqual([false, []]);
});
