import { randomUUID } from 'node:crypto';
import { generateIdentity, identityToRecipient } from 'age-encryption';
import { expect, it, onTestFinished } from 'vitest';
import { Attempt } from '../../agent/attempt.ts';
import { ClipSender } from '../../agent/clips/clip-sender.ts';
import type { Recheck } from '../../agent/rechecks/plan.ts';
import type { Flag } from '../../protocol/flag.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import type { SealedClip } from '../../protocol/sealing.ts';
import type { HiddenClip } from '../../protocol/seat-messages.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { until } from '../support/waiting.ts';

async function seat(identity: 'unchecked' | 'rechecked') {
  const sent = {
    frames: [] as HiddenJpeg[],
    flags: [] as Flag[],
    clips: [] as HiddenClip[],
    sealed: [] as SealedClip[],
    rechecks: [] as Recheck[],
  };
  const link = {
    sendFrame: (frame: HiddenJpeg) => sent.frames.push(frame) > 0,
    sendFlag: (flag: Flag) => void sent.flags.push(flag),
    sendClip: async (clip: HiddenClip) => void sent.clips.push(clip),
    sendSealedClip: (clip: SealedClip) => void sent.sealed.push(clip),
    submit: () => expect.unreachable('No clip is lost'),
  };
  const clipKey = await identityToRecipient(await generateIdentity());
  const assignment = { attempt: randomUUID(), rules: rulesSchema.parse({}), identity, clipKey } as const;
  const attempt = new Attempt(assignment, {
    input: { kind: 'rehearsal', part: 'second-screen', look: 0, followsDots: false, followsCues: false },
    screen: DEFAULT_SCREEN,
    liveFps: 2,
    link,
    clips: new ClipSender(link, console.error),
    rechecks: { send: (recheck) => void sent.rechecks.push(recheck) },
    log: console.error,
    countFrame() {},
    changed() {},
    isPageOpen: () => false,
  });
  onTestFinished(() => attempt.end());
  await until(() => attempt.status.state === 'monitoring');
  return { attempt, assignment, sent };
}

it('follows a change of rules, and sends only avatars live, at the rate asked for', async () => {
  const { attempt, assignment, sent } = await seat('unchecked');
  expect(attempt.view).toMatchObject({ step: 'seating', plainPicture: null });

  attempt.reassign({ ...assignment, rules: rulesSchema.parse({ hiding: 'blur' }) });
  expect(attempt.status.state).toBe('starting');
  const changedAfter = sent.frames.length;
  const { id } = await until(() => sent.flags[0]);
  await attempt.end();

  expect(sent.flags.findLast((flag) => flag.id === id)?.end).toBeTypeOf('number');
  expect(sent.clips.filter(({ flagId }) => flagId === id)).toMatchObject([{ mode: 'blur' }]);
  expect(sent.sealed.filter(({ flagId }) => flagId === id)).toHaveLength(1);
  // The glance is to one side, and the trace follows it off the screen in whole eighths.
  const { gaze = [], start, end } = sent.clips[0];
  expect(gaze.every(([seconds]) => seconds <= end - start)).toBe(true);
  expect([gaze[0][1] >= 0 && gaze[0][1] <= 8, gaze.some(([, x]) => x < 0 || x > 8)]).toEqual([true, true]);
  expect(sent.rechecks).toEqual([]);
  const frames = sent.frames.slice(changedAfter);
  expect(new Set(frames.map(({ mode }) => mode))).toEqual(new Set(['avatar']));
  expect(frames.length).toBeLessThanOrEqual(2 * (frames[frames.length - 1].t - frames[0].t) + 2);
});

it('raises nothing and takes no crop in a pause, and re-checks at its end and for a flag by hand', async () => {
  const { attempt, sent } = await seat('rechecked');
  attempt.setPaused(true);
  // They read from a second screen from 10 to 16 s into their part.
  await until(() => sent.frames[sent.frames.length - 1].t - sent.frames[0].t > 16);
  expect([attempt.status.state, sent.flags, sent.rechecks]).toEqual(['monitoring', [], []]);
  expect(await attempt.sealRecent(randomUUID(), 10, 0)).toBe(false);
  expect(attempt.meter.read()).toMatchObject({ camera: { working: true }, provider: 'cpu' });

  attempt.setPaused(false);
  expect(attempt.isReturning).toBe(true);
  const { crops } = await until(() => sent.rechecks.find(({ cause }) => cause === 'return'));
  expect([crops.length > 0, attempt.isReturning]).toEqual([true, false]);

  const byHand = randomUUID();
  for (const _ of ['asked', 'asked again']) expect(await attempt.sealRecent(byHand, 10, 0)).toBe(true);
  expect(sent.rechecks.filter(({ flags }) => flags.includes(byHand))).toMatchObject([{ cause: 'flag', crops }]);
});
