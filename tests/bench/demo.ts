// Times one run of the demo, from `npm start` to Ctrl-C. Arguments are passed on to it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Hub } from '../../hub/api.ts';
import type { CaseList } from '../../protocol/staff.ts';
import { parts } from '../../rehearsal/parts.ts';
import { descendantsOf, startProgram, survivorsOf } from '../support/running-command.ts';
import { staffClient } from '../support/staff-client.ts';
import { until } from '../support/waiting.ts';

const now = () => performance.now() / 1000;
const report = (what: string, seconds: number) => console.log(`${what}: ${seconds.toFixed(1)} s`);

const begun = now();
const demo = startProgram('npm', ['start', '--', ...process.argv.slice(2)]);
const logged = (line: RegExp) => until(() => line.test(demo.output.stderr)).then(now);

try {
  const honest = await demo.printed(/(\S+) +honest:/);
  const started = now();
  report('start', started - begun);
  const command = await demo.printed(/(mosquitto_sub .*)\n/);
  const feed = startProgram('sh', ['-c', `exec ${command} -F %t`]);
  try {
    // The drawn candidate agrees to the notice as soon as the seat opens.
    report('card and face', (await logged(/swapped: State: (starting|monitoring)/)) - started);
    const stepsOut = (await logged(/swapped: State: monitoring/)) + parts['steps-out'].episodes[0].start;
    const staff = staffClient({ urls: { staff: await demo.printed(/passphrase \S+\s+(http\S+)/) } } as Hub);
    await staff.ok('POST', '/session', { name: 'officer', passphrase: await demo.printed(/passphrase (\S+)/) });
    await until(async () => {
      await sleep(500);
      const { cases }: CaseList = await staff.json('GET', '/cases');
      return cases.some(({ reported, plainClip }) => reported.kind === 'proxy' && plainClip);
    });
    report('from stepping out to a proxy case with its plain clip', now() - stepsOut);

    await sleep(1000 * Math.max(0, started + parts.honest.loopSeconds + 15 - now()));
    const topics = [...new Set(feed.output.stdout.split('\n'))].filter((topic) => topic.includes('/flags/'));
    const ofHonest = topics.filter((topic) => topic.includes(`/${honest}/`));
    console.log(`flags in ${(now() - started).toFixed(0)} s: ${topics.length}, of the honest seat: ${ofHonest.length}`);
  } finally {
    await feed.ctrlC();
  }
} finally {
  const family = descendantsOf(demo.pid);
  const stopping = now();
  await demo.ctrlC();
  report(`Ctrl-C, leaving ${survivorsOf(family).length} of ${family.length} processes`, now() - stopping);
}
