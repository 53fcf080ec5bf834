import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { Attempt } from '../../agent/attempt.ts';
import type { Flag } from '../../protocol/flag.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import type { HiddenClip } from '../../protocol/seat-messages.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { eventually } from '../support/running-command.ts';

it('follows a change of rules, and sends only avatars live, at the rate asked for', async () => {
  const sent = { frames: [] as HiddenJpeg[], flags: [] as Flag[], clips: [] as HiddenClip[] };
  const attempt = new Attempt(
    { attempt: randomUUID(), rules: rulesSchema.parse({}) },
    {
      input: { kind: 'rehearsal', part: 'second-screen', look: 0, followsDots: false },
      screen: DEFAULT_SCREEN,
      liveFps: 2,
      link: {
        sendFrame: (frame) => sent.frames.push(frame) > 0,
        sendFlag: (flag) => sent.flags.push(flag),
        sendClip: (clip) => sent.clips.push(clip),
      },
      log: console.error,
      countFrame() {},
      changed() {},
      isPageOpen: () => false,
    },
  );
  onTestFinished(() => attempt.end());
  await eventually(() => attempt.status.state === 'monitoring');
  expect(attempt.view).toMatchObject({ step: 'seating', plainPicture: null });

  attempt.changeRules(rulesSchema.parse({ hiding: 'blur' }));
  expect(attempt.status.state).toBe('starting');
  const changedAfter = sent.frames.length;
  const { id } = await eventually(() => sent.flags[0]);
  await attempt.end();

  expect(sent.flags.findLast((flag) => flag.id === id)?.end).toBeTypeOf('number');
  expect(sent.clips.filter(({ flagId }) => flagId === id)).toMatchObject([{ mode: 'blur' }]);
  const frames = sent.frames.slice(changedAfter);
  expect(new Set(frames.map(({ mode }) => mode))).toEqual(new Set(['avatar']));
  expect(frames.length).toBeLessThanOrEqual(2 * (frames[frames.length - 1].t - frames[0].t) + 2);
});
