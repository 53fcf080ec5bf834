import sharp from 'sharp';
import { expect, it } from 'vitest';
import { Supervisor } from '../../agent/supervisor.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import { liveFrameSize, smallFrameSize } from '../../protocol/seat-messages.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import { until } from '../support/waiting.ts';

it('a worker follows the hub to small frames and back, and keeps full size for the kiosk and clips', async (context) => {
  const input = { kind: 'rehearsal', part: 'honest', look: 0, followsDots: true, followsCues: true } as const;
  const job = { input, rules: rulesSchema.parse({}), screen: DEFAULT_SCREEN, crops: false, baseline: undefined };
  const due = [];
  let small = false;
  const supervisor = new Supervisor({
    job: () => ({ type: 'watch', ...job, liveFps: 5 }),
    wantsSmallFrames: () => small,
    onReport: (report) => report.type === 'frame' && report.forHub && due.push(report),
    onLoss() {},
  });
  context.onTestFinished(() => supervisor.stop());

  for (const size of [liveFrameSize, smallFrameSize, liveFrameSize]) {
    [small, due.length] = [size === smallFrameSize, 0];
    const { forHub, live, recorded } = await until(() => due.find(({ forHub }) => forHub.width === size.width));
    expect(await sharp(forHub.jpeg).metadata()).toMatchObject(size);
    for (const { jpeg } of [live, recorded]) expect(await sharp(jpeg).metadata()).toMatchObject(liveFrameSize);
  }
}, 300_000);
