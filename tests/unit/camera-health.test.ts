import { expect, test } from 'vitest';
import { CameraHealth } from '../../vision/scene/camera-health.ts';
import { Thumbnail } from '../../vision/scene/thumbnail.ts';

const [width, height] = [96, 72];

/** Stripes, with `change(level, x, y)` applied. */
function picture(change = (level) => level) {
  const rgb = Uint8Array.from({ length: 3 * width * height }, (_, at) => {
    const [x, y] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width)];
    return change(x % 12 < 6 ? 90 : 180, x, y);
  });
  return new Thumbnail({ width, height, rgb });
}

function faultAfter(seconds, pictureAt, faceAt = () => true) {
  const health = new CameraHealth();
  const frames = Array.from({ length: 10 * seconds }, (_, frame) => frame);
  return frames.map((frame) => health.check(pictureAt(frame), 1000 + frame / 10, faceAt(frame))).at(-1);
}

const ripple = (frame) => picture((level, x, y) => (x === 0 && y === 0 ? level + (frame % 2) : level));

test('a face that only ripples with compression is frozen, and one that blinks is not', () => {
  expect(faultAfter(4, ripple)).toBe('frozen');
  const blinking = (frame) => (frame % 20 ? ripple(frame) : picture((level, x, y) => (x < 3 && y < 3 ? 60 : level)));
  expect(faultAfter(8, blinking)).toBeNull();
});

test('an empty room may hold very still, but not repeat itself exactly', () => {
  const nobody = () => false;
  expect(faultAfter(8, ripple, nobody)).toBeNull();
  expect(faultAfter(2, () => picture(), nobody)).toBe('frozen');
});

test('a lens that goes half black as the face is lost is covered; bars that were always there are not', () => {
  const halfBlack = picture((level, _, y) => (y < 0.6 * height ? 0 : level));
  const atFirst = (frame) => frame < 2;
  expect(faultAfter(0.5, (frame) => (atFirst(frame) ? picture() : halfBlack), atFirst)).toBe('covered');
  expect(faultAfter(0.5, () => halfBlack, atFirst)).toBeNull();
});
