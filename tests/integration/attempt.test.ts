import { randomUUID } from 'node:crypto';
import { generateIdentity, identityToRecipient } from 'age-encryption';
import { expect, it, onTestFinished } from 'vitest';
import { Attempt } from '../../agent/attempt.ts';
import { ClipSender } from '../../agent/clips/clip-sender.ts';
import type { Flag } from '../../protocol/flag.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import type { SealedClip } from '../../protocol/sealing.ts';
import type { HiddenClip } from '../../protocol/seat-messages.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { eventually } from '../support/running-command.ts';

it('follows a change of rules, and sends only avatars live, at the rate asked for', async () => {
  const sent = {
    frames: [] as HiddenJpeg[],
    flags: [] as Flag[],
    clips: [] as HiddenClip[],
    sealed: [] as SealedClip[],
  };
  const link = {
    sendFrame: (frame: HiddenJpeg) => sent.frames.push(frame) > 0,
    sendFlag: (flag: Flag) => void sent.flags.push(flag),
    sendClip: async (clip: HiddenClip) => void sent.clips.push(clip),
    sendSealedClip: (clip: SealedClip) => void sent.sealed.push(clip),
    submit: () => expect.unreachable('No clip is lost'),
  };
  const clipKey = await identityToRecipient(await generateIdentity());
  const assignment = { attempt: randomUUID(), rules: rulesSchema.parse({}), identity: 'unchecked', clipKey } as const;
  const attempt = new Attempt(assignment, {
    input: { kind: 'rehearsal', part: 'second-screen', look: 0, followsDots: false, followsCues: false },
    screen: DEFAULT_SCREEN,
    liveFps: 2,
    link,
    clips: new ClipSender(link, console.error),
    rechecks: { send: () => expect.unreachable('Nobody agreed to re-checks') },
    log: console.error,
    countFrame() {},
    changed() {},
    isPageOpen: () => false,
  });
  onTestFinished(() => attempt.end());
  await eventually(() => attempt.status.state === 'monitoring');
  expect(attempt.view).toMatchObject({ step: 'seating', plainPicture: null });

  attempt.reassign({ ...assignment, rules: rulesSchema.parse({ hiding: 'blur' }) });
  expect(attempt.status.state).toBe('starting');
  const changedAfter = sent.frames.length;
  const { id } = await eventually(() => sent.flags[0]);
  await attempt.end();

  expect(sent.flags.findLast((flag) => flag.id === id)?.end).toBeTypeOf('number');
  expect(sent.clips.filter(({ flagId }) => flagId === id)).toMatchObject([{ mode: 'blur' }]);
  expect(sent.sealed.filter(({ flagId }) => flagId === id)).toHaveLength(1);
  const frames = sent.frames.slice(changedAfter);
  expect(new Set(frames.map(({ mode }) => mode))).toEqual(new Set(['avatar']));
  expect(frames.length).toBeLessThanOrEqual(2 * (frames[frames.length - 1].t - frames[0].t) + 2);
});
