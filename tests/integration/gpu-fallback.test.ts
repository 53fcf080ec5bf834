import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { Inference } from '../../agent/inference/inference.ts';
import { runTrials } from '../../agent/inference/trials.ts';
import { probeCamera } from '../../agent/readiness/camera.ts';
import { startSeatAndHub } from '../support/running-seat.ts';
import { scratchPaths } from '../support/scratch.ts';
import { until } from '../support/waiting.ts';

const at = scratchPaths();
const input = { kind: 'rehearsal', part: 'honest', look: 0, followsDots: true, followsCues: true } as const;

function pretendGpu(fault: string) {
  writeFileSync(at('fault'), fault);
  vi.stubEnv('GPU_FAULT', at('fault'));
  vi.stubEnv('NODE_OPTIONS', `--import "${join(import.meta.dirname, '../support/pretend-gpu.js')}"`);
}
afterEach(() => void vi.unstubAllEnvs());

it('goes on monitoring on the CPU when the GPU fails mid-sitting, and tells staff', async () => {
  pretendGpu('');
  const seat = await startSeatAndHub({ onTestFinished }, { input, provider: 'cuda' });
  const [hub, provider] = [
    seat.hub(),
    async () => (await seat.hub().checkReadiness(seat.sitting))[0].findings?.provider,
  ];
  await seat.agent.kioskLink();
  seat.seatCandidate();
  await seat.shown('monitoring');
  expect(await provider()).toEqual({ level: 'fine', value: 'cuda + cpu' });
  const worker = seat.worker();

  writeFileSync(at('fault'), 'an illegal memory access');
  const incidents = () => hub.roomView(seat.sitting).log.filter(({ kind }) => kind === 'incident');
  await until(() => incidents().length > 0);
  const analysed = () => hub.attempts()[0].status?.analysed ?? 0;
  const before = analysed();
  await until(() => analysed() > before + 15);
  expect(incidents()).toMatchObject([{ seat: 'A1', text: expect.stringContaining('GPU failed') }]);
  expect(await provider()).toMatchObject({ level: 'warning', fix: expect.stringContaining('illegal memory access') });
  expect(seat.worker()).toBe(worker);
  const lines = seat.agent.output.stderr.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line)).filter(({ level }) => level === 'error')).toMatchObject([
    { service: 'agent', seat: 'A1', event: 'provider-failed' },
  ]);
});

it('survives a GPU that takes its process down, in a trial and in a worker', async () => {
  pretendGpu('crash');
  expect(await runTrials('cuda', ['face-near', 'palms'], at())).toEqual({
    'face-near': { failure: 'its trial crashed or hung (SIGKILL)' },
    palms: { failure: 'no kernel for this model' },
  });
  const inference = new Inference({ plan: { 'face-near': 'cuda' }, notes: [], problem: null }, at(), () => {});
  await probeCamera(input, undefined, inference);
  expect([inference.gpu, inference.problem]).toEqual([undefined, expect.stringContaining('SIGKILL')]);
});
