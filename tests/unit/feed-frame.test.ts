import { expect, test } from 'vitest';
import { FeedFrames } from '../../agent/worker/feed-frames.ts';
import { cleanJpeg } from '../../hub/feed/clean-jpeg.ts';
import { liveFrameSize, smallFrameSize } from '../../protocol/seat-messages.ts';
import { drawRestingAvatar } from '../../vision/anomaly/resting-avatar.ts';
import { drawScene } from '../../vision/hiding/draw-scene.ts';
import { Easel } from '../../vision/hiding/easel.ts';
import { FEED_FRAME_BYTES, feedFrameOf } from '../../vision/hiding/feed-frame.ts';

const resting = await drawRestingAvatar();
const four = (y: number, apart: number) => [-1.5, -0.5, 0.5, 1.5].map((step) => ({ x: step * apart, y }));
const crowded = {
  ...resting,
  ...new Easel().paint((brush) =>
    drawScene(brush, {
      fault: null,
      figure: {
        place: { x: 0, y: 0 },
        lean: 0,
        head: { yaw: 20, pitch: 5, roll: 10 },
        eyes: { yaw: 10, pitch: 0, shut: false },
      },
      gaze: { x: 1.5, y: 0.5 },
      others: four(-8, 17).map((place) => ({ ...place, near: true })),
      hands: four(18, 15).map((place) => ({ ...place, angle: 20 })),
      objects: four(5, 18).map((place, at) => ({ ...place, label: at % 2 ? 'phone' : 'book' })),
    }),
  ),
};

test('a frame fits its bytes however crowded the scene, and the hub takes it at either size', async () => {
  expect(crowded.jpeg.length).toBeGreaterThan(1.5 * FEED_FRAME_BYTES);
  for (const frame of [resting, crowded]) {
    const [full, small] = [await feedFrameOf(frame, false), await feedFrameOf(frame, true)];
    expect(full.jpeg.length).toBeLessThanOrEqual(FEED_FRAME_BYTES);
    expect(small.jpeg.length).toBeLessThan(full.jpeg.length);
    expect(cleanJpeg(full.jpeg, liveFrameSize)).not.toBeNull();
    expect(cleanJpeg(small.jpeg, smallFrameSize)).not.toBeNull();
    expect(small).toMatchObject(smallFrameSize);
    expect(small).not.toHaveProperty('rgba');
  }
  expect((await feedFrameOf(resting, false)).jpeg).toBe(resting.jpeg);
});

test('frames fall due at the live rate, and follow the picture and the size that is wanted', async () => {
  const feed = new FeedFrames(2);
  const next = (t: number, frame = resting, small = false) => feed.of({ ...frame, t }, small);
  expect(await next(10)).toMatchObject({ t: 10, jpeg: resting.jpeg });
  expect(await next(10.4)).toBeUndefined();
  expect(await next(10.5)).toMatchObject({ t: 10.5, jpeg: resting.jpeg });
  const small = await next(11, resting, true);
  expect(small).toMatchObject(smallFrameSize);
  expect((await next(11.5, resting, true))?.jpeg).toBe(small?.jpeg);
  expect((await next(12, crowded, true))?.jpeg).not.toEqual(small?.jpeg);
});
