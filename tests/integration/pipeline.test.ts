import { describe, expect, test } from 'vitest';
import { cameraFails, getsHelp, holdsUp, leansOut, leavesSeat, looksAt, turnsHead } from '../../rehearsal/acts.ts';
import { drawCandidate, looks } from '../../rehearsal/draw.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { scriptOf } from '../../rehearsal/script.ts';
import { workingPose } from '../../rehearsal/working.ts';
import { loadModels, Observer } from '../../vision/observer.ts';
import { filmedSitting } from '../bench/support/assembled.ts';
import { FPS, play } from '../bench/support/play.ts';
import { hasData } from '../support/data.ts';

const models = await loadModels();

async function flagsOf(acts, seconds, setting = {}) {
  const performer = new Performer(
    looks[1],
    scriptOf(acts, (t) => ({ ...workingPose(5, t), ...setting })),
  );
  function* frames() {
    for (let frame = 0; frame < seconds * FPS; frame++)
      yield { ...performer.frameAt(frame / FPS), kind: 'raw', t: frame / FPS };
  }
  return (await play({ episodes: [], frames }, models)).flags;
}

describe('the pipeline, on drawn candidates', () => {
  const span = { start: 5, end: 9 };
  const threeSeconds = { start: 5, end: 8 };

  test.each([
    ['gaze-off-screen', looksAt(span, null, { x: -0.9, y: 0.5 }, 0.2)],
    ['head-turned', turnsHead(span, 50, 0)],
    ['movement', leansOut(span, 20)],
    ['absent', leavesSeat(span, 1)],
    ['second-person', getsHelp(threeSeconds, 1)],
    ['phone', holdsUp(threeSeconds, 'phone', -1)],
    ['camera-fault', cameraFails(span, 'covered')],
    ['camera-fault', cameraFails(span, 'dark')],
    ['camera-fault', cameraFails(span, 'frozen')],
  ])('raises %s, and nothing else, over the act', async (kind, act) => {
    const flags = await flagsOf([act], 11);
    expect(flags.map((flag) => flag.kind)).toEqual([kind]);
    expect(Math.abs(flags[0].start - span.start)).toBeLessThan(1.6);
  });

  test('raises nothing for reading beside a neighbour, a lone glance and a look at the keyboard', async () => {
    const acts = [
      looksAt({ start: 7, end: 8.4 }, null, { x: 1.9, y: 0.5 }, 0.4),
      looksAt({ start: 12, end: 18 }, null, { x: 0.5, y: 1.8 }, 0.45),
    ];
    expect(await flagsOf(acts, 20, { neighbour: true })).toEqual([]);
  });

  test('never takes a neighbour for the candidate who has left', async () => {
    expect(await flagsOf([leavesSeat({ start: 5, end: 30 }, -1)], 10, { neighbour: true })).toMatchObject([
      { kind: 'absent' },
    ]);
  });

  test('never learns a look as normal, however long it lasts or early it starts', async () => {
    const flags = await flagsOf([looksAt({ start: 0, end: 99 }, null, { x: 2, y: 0.5 }, 0.3)], 45);
    expect(flags).toMatchObject([{ kind: 'gaze-off-screen', end: 44.9 }]);
    expect(flags[0].start).toBeLessThan(1);
  });

  test('measures a dim face as it does a bright one', async () => {
    const observer = await Observer.create({ stills: true, models });
    const bright = { ...drawCandidate(looks[0], { yaw: 20, pitch: 10, roll: 8 }), kind: 'raw', t: 0 };
    for (const frame of [bright, { ...bright, rgb: bright.rgb.map((level) => level / 8) }]) {
      const { head } = (await observer.observe(frame)).face;
      expect(Math.max(Math.abs(head.yaw - 20), Math.abs(head.pitch - 10), Math.abs(head.roll - 8))).toBeLessThan(7);
    }
  });
});

describe.runIf(hasData)('the pipeline, on real footage', () => {
  test.each([
    ['two-people', ['second-person']],
    ['webcam-still', []],
  ])('%s raises %j', async (name, kinds) => {
    expect((await play(filmedSitting(name), models)).flags.map((flag) => flag.kind)).toEqual(kinds);
  });
});
