import { describe, expect, test } from 'vitest';
import { rulesSchema } from '../../protocol/rules.ts';
import { Flagger } from '../../vision/anomaly/flagger.ts';
import { judge } from '../../vision/anomaly/judge.ts';
import { averagePose, uncalibratedBaseline } from '../../vision/gaze/baseline.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';

const size = { width: 640, height: 480 };
const neutral = averagePose(size);
const baseline = uncalibratedBaseline(neutral, DEFAULT_SCREEN);
const { boundary } = baseline;
const ownFace = 16 * neutral.scale;

const looking = (x, y, head = {}) => ({
  head: { yaw: 0, pitch: 0, roll: 0, ...head },
  gaze: { x, y },
  eyesShut: false,
});
const otherFace = (x, share) => ({ x, y: 200, width: share * ownFace, height: share * ownFace });
const object = (label) => ({ label, score: 0.9, x: 100, y: 400, width: 60, height: 100 });

/** The kinds flagged when one scene lasts for `seconds`. */
function flagged({ look = looking(0.5, 0.5), lastLook = look, distance = 0, ...seen }, seconds, rules = {}) {
  const observation = {
    ...size,
    face: look && neutral,
    body: neutral.centre,
    others: [],
    objects: [],
    fault: null,
    ...seen,
  };
  const evidence = { observation, look, lastLook, usual: neutral, hash: { distance, limit: 20 } };
  const { cues } = judge(evidence, baseline, rulesSchema.parse(rules));
  const flagger = new Flagger();
  const flags = Array.from({ length: seconds * 10 }, (_, frame) => flagger.step(cues, frame / 10, 0.1));
  return flags.flat().map((flag) => flag.kind);
}

const keyboard = { look: looking(0.5, (boundary.bottom + boundary.desk) / 2, { pitch: -12 }) };
const desk = { look: looking(0.5, boundary.desk + 0.5, { pitch: -20 }) };
const turned = { look: looking(3, 0.5, { yaw: 45 }), distance: 40 };

describe('what is flagged', () => {
  test.each([
    ['reading a corner of the screen', { look: looking(1, 0) }, []],
    ['looking past its side', { look: looking(boundary.right + 0.1, 0.5) }, ['gaze-off-screen']],
    ['looking above it', { look: looking(0.5, boundary.top - 0.1) }, ['gaze-off-screen']],
    ['turning the head', turned, ['head-turned']],
    ['showing the back of the head', { look: null }, ['head-turned']],
    ['an empty seat', { look: null, body: null, distance: 60 }, ['absent']],
    [
      'moving far while facing the screen',
      { distance: 40, face: { ...neutral, centre: { x: 520, y: 240 } } },
      ['movement'],
    ],
    ['a picture that changed while the head stayed put', { distance: 40 }, []],
    ['someone at the shoulder', { others: [otherFace(520, 0.8)] }, ['second-person']],
    ['a neighbour at the next desk', { others: [otherFace(600, 0.4)] }, []],
    ['a phone', { objects: [object('phone')] }, ['phone']],
    ['a book', { objects: [object('book')] }, ['book']],
    ['a covered camera, which is not absence', { look: null, body: null, fault: 'covered' }, ['camera-fault']],
    ['a picture frozen on a turned head', { ...turned, fault: 'frozen' }, ['camera-fault']],
  ])('%s, for 3 s', (_, scene, kinds) => expect(flagged(scene, 3)).toEqual(kinds));

  test('an invigilator who passes close by in 2 s raises nothing', () => {
    expect(flagged({ others: [otherFace(520, 0.8)] }, 2)).toEqual([]);
  });

  test('the keyboard is flagged only after 10 s, and the desk at once', () => {
    expect(flagged(keyboard, 10)).toEqual([]);
    expect(flagged(keyboard, 11)).toEqual(['gaze-off-screen']);
    expect(flagged(desk, 3)).toEqual(['gaze-off-screen']);
  });

  test('where paper is allowed, the desk and books never are, but a side glance and a phone still are', () => {
    const paper = { paperAllowed: true };
    const bent = looking(boundary.right + 0.2, 4, { pitch: -40 });
    const permitted = [
      keyboard,
      desk,
      { look: bent, distance: 40 },
      { look: null, lastLook: bent },
      { objects: [object('book')] },
    ];
    expect(permitted.flatMap((scene) => flagged(scene, 60, paper))).toEqual([]);
    expect(flagged({ look: looking(-1, 0.5), objects: [object('phone')] }, 3, paper)).toEqual([
      'phone',
      'gaze-off-screen',
    ]);
  });

  test('an accommodation switches off its own detector alone', () => {
    const scene = { look: looking(-1, 0.5), distance: 40, objects: [object('phone')] };
    expect(flagged(scene, 15, { detectorsOff: ['gaze-off-screen'] })).toEqual(['phone']);
    expect(flagged(keyboard, 15, { detectorsOff: ['gaze-off-screen'] })).toEqual([]);
    expect(flagged(turned, 3, { detectorsOff: ['head-turned'] })).toEqual(['gaze-off-screen']);
  });

  test('on head pose alone the eyes are not judged, and the head is', () => {
    expect(flagged({ look: { ...looking(0, 0), gaze: null, eyesShut: true } }, 15)).toEqual([]);
    expect(flagged({ look: { ...turned.look, gaze: null } }, 3)).toEqual(['head-turned']);
  });
});
