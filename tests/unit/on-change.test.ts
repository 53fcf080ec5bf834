import { expect, test } from 'vitest';
import { OnChange } from '../../vision/scene/on-change.ts';
import { Thumbnail } from '../../vision/scene/thumbnail.ts';

/** A grey wall with flat rectangles on it, each [left, top, width, height, level]. */
function scene(...shapes) {
  const rgb = new Uint8Array(3 * 640 * 480).fill(170);
  for (const [left, top, width, height, level] of shapes)
    for (let y = top; y < top + height; y++) rgb.fill(level, 3 * (y * 640 + left), 3 * (y * 640 + left + width));
  return new Thumbnail({ width: 640, height: 480, rgb });
}
const body = (left) => [left, 200, 240, 280, 90];
const phone = [280, 300, 50, 100, 20];

async function secondsLooked(sceneAt, found = () => false, seconds = 7) {
  const model = new OnChange({ following: 0.5, changing: 1, still: 6 }, found);
  const looked = [];
  for (let frame = 0; frame < 10 * seconds; frame++) {
    const t = frame / 10;
    await model.get(t, sceneAt(t), undefined, async () => looked.push(t) && t);
  }
  return looked;
}

test('a body that sways is looked at no more often than a still one', async () => {
  expect(await secondsLooked((t) => scene(body(200 + Math.round(15 * Math.sin(t)))))).toEqual([0, 6]);
});

test('something held up in front of the body is looked at as it appears', async () => {
  expect(await secondsLooked((t) => (t < 2.5 ? scene(body(200)) : scene(body(200), phone)))).toEqual([0, 2.5]);
});

test('an unchanging scene is looked at ever more rarely, until something changes', async () => {
  const [empty, withPhone] = [scene(body(200)), scene(body(200), phone)];
  const looked = await secondsLooked((t) => (t < 70 ? empty : withPhone), undefined, 80);
  expect(looked).toEqual([0, 6, 18, 42, 66, 70, 76]);
});

test('a finding is followed up until it has been gone for a while', async () => {
  const looked = await secondsLooked(
    () => scene(body(200)),
    (t) => t < 1,
  );
  expect(looked).toEqual([0, 0.5, 1, 1.5, 2]);
});
