import { expect, it, onTestFinished } from 'vitest';
import { probeCamera } from '../../agent/readiness/camera.ts';
import { probeReach } from '../../agent/readiness/reach.ts';
import { serveExamSite } from '../../rehearsal/exam-site.ts';
import { startSeatAndHub } from '../support/running-seat.ts';
import { scratchFolder } from '../support/scratch.ts';
import { until } from '../support/waiting.ts';

it('measures an empty seat for the hub, and switches its camera off again', async (context) => {
  const site = await serveExamSite();
  onTestFinished(() => site.close());
  const plan = { site: { url: site.url } };
  const seat = await startSeatAndHub(context, { input: { kind: 'rehearsal', part: 'honest' } }, { plan });
  await until(() => seat.agent.output.stderr.includes('Connected to the hub'));
  const [answer] = await seat.hub().checkReadiness(seat.sitting, ['A1']);
  const fine = { level: 'fine' };
  expect(answer.findings).toMatchObject({ camera: fine, light: fine, exam: fine, provider: { value: 'cpu' } });
  expect(JSON.stringify(answer.findings)).toMatch(/\d fps.*\d [GM]iB/);
  expect(seat.worker()).toBeUndefined();
});

it('says why a camera gives nothing, and which host does not answer', async () => {
  const { camera, framesPerSecond } = await probeCamera({ kind: 'folder', path: scratchFolder() });
  expect([camera, framesPerSecond]).toEqual([{ working: false, problem: expect.stringMatching(/image/i) }, null]);
  const site = await serveExamSite();
  expect(await probeReach([site.url])).toEqual([{ host: 'localhost', reached: true }]);
  await site.close();
  expect(await probeReach([site.url])).toEqual([{ host: 'localhost', reached: false }]);
});
