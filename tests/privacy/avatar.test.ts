import { createHash } from 'node:crypto';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { dHash, hashDistance } from '../../vision/anomaly/dhash.ts';
import { PALETTE } from '../../vision/hiding/brush.ts';
import { ANGLES } from '../../vision/hiding/grain.ts';
import { type HiddenFrame, withoutRgba } from '../../vision/hiding/hidden-frame.ts';
import { Hider } from '../../vision/hiding/hider.ts';
import { anglesOf } from '../../vision/hiding/scene.ts';
import type { Face, Observation } from '../../vision/observation.ts';
import { agreement, type Followed, pixelsOf, pixelsWhere, readAvatar } from './read-avatar.ts';
import { blankFrame, calibrated, hideOnce, posed, restingFace, seated } from './seated.ts';

const runs = { seed: 3, numRuns: 40 };
const between = (min: number, max: number) => fc.integer({ min: min * 100, max: max * 100 }).map((n) => n / 100);
const digest = ({ jpeg }: HiddenFrame) => createHash('sha256').update(jpeg).digest('hex');

/** Someone facing the camera: their habits, the estimators' bias for their face, their place and their size. */
const anyone = fc
  .record({
    head: fc.record({ yaw: between(-10, 10), pitch: between(-17, 17), roll: between(-8, 8) }),
    eyes: fc.record({ yaw: between(-11, 11), pitch: between(-24, 24), openness: between(0.12, 0.5) }),
    centre: fc.record({ x: between(100, 540), y: between(100, 380) }),
    scale: between(4, 25),
  })
  .map((own): Face => ({ ...restingFace, ...own }));

describe('the avatar', () => {
  it('never reads the camera picture, the landmarks or the mask', async () => {
    const forbidden = () => {
      throw new Error('read');
    };
    const frame = Object.defineProperty({ ...blankFrame }, 'rgb', { get: forbidden });
    const face = Object.defineProperty({ ...restingFace }, 'landmarks', { get: forbidden });
    const observation = Object.defineProperty(seated({ face }), 'mask', { get: forbidden });
    expect(digest(await hideOnce(observation, calibrated, 'avatar', frame))).toBe(digest(await hideOnce(seated())));
  });

  it('is the same picture for everyone who faces the camera, with no rest of their own', async () => {
    const expected = digest(await hideOnce(seated()));
    const gaze = fc.record({ x: between(-1, 2), y: between(-1, 2) });
    await fc.assert(
      fc.asyncProperty(anyone, gaze, fc.boolean(), async (face, gaze, stills) => {
        expect(digest(await hideOnce(seated({ face }), { neutral: null, gaze, stills }))).toBe(expected);
      }),
      runs,
    );
  });

  it('draws the same movement the same for everyone, from their own rest', async () => {
    const moved = ({ head, eyes, centre, scale }: Face): Observation =>
      seated({
        face: {
          ...restingFace,
          head: { ...head, yaw: head.yaw + 30 },
          eyes: { ...eyes, pitch: eyes.pitch - 10 },
          centre: { ...centre, x: centre.x + 6 * scale },
          scale,
        },
        hands: [{ x: centre.x - 16 * scale, y: centre.y + 12 * scale, width: 9 * scale, height: 9 * scale, angle: 0 }],
      });
    const expected = digest(await hideOnce(moved(restingFace)));
    await fc.assert(
      fc.asyncProperty(anyone, async (neutral) => {
        expect(digest(await hideOnce(moved(neutral), { ...calibrated, neutral }))).toBe(expected);
      }),
      runs,
    );
  });

  it('turns and looks as the candidate does', async () => {
    const angles = fc.tuple(between(-30, 30), between(-20, 20), between(-15, 15), between(-25, 25), between(-15, 15));
    const pairs: Followed[] = [];
    for (const [yaw, pitch, roll, eyeYaw, eyePitch] of fc.sample(angles, runs)) {
      const [head, eyes] = [
        { yaw, pitch, roll },
        { yaw: eyeYaw, pitch: eyePitch },
      ];
      pairs.push({ measured: anglesOf(head, eyes), drawn: readAvatar(await hideOnce(posed(head, eyes))) ?? {} });
    }
    for (const angle of ANGLES) expect(agreement([pairs], angle).r, angle).toBeGreaterThan(0.9);
  });

  it('blinks', async () => {
    expect(pixelsOf(await hideOnce(seated()), PALETTE.iris).length).toBeGreaterThan(100);
    expect(pixelsOf(await hideOnce(posed({}, { openness: 0.1 })), PALETTE.iris)).toEqual([]);
  });

  it('moves the gaze marker the way the eyes go, and colours it off the screen', async () => {
    const looking = (x: number) => hideOnce(seated(), { ...calibrated, gaze: { x, y: 0.5 } });
    const [right, left] = [pixelsOf(await looking(0.1), PALETTE.calm), pixelsOf(await looking(0.9), PALETTE.calm)];
    expect(left[0].x).toBeLessThan(right[0].x - 20);
    expect(pixelsOf(await looking(0.9), PALETTE.notice)).toEqual([]);
    expect(pixelsOf(await looking(1.5), PALETTE.notice)).not.toEqual([]);
  });

  it('has its own picture for each thing that can happen, even at the edge of the frame', async () => {
    const corner = { x: 0, y: 480, width: 90, height: 90 };
    const events: Partial<Observation>[] = [
      {},
      { face: null },
      { face: null, body: null },
      { others: [corner] },
      { others: [{ ...corner, width: 30 }] },
      { others: [{ ...restingFace.box, width: 30 }] },
      { hands: [{ ...corner, angle: 0 }] },
      ...(['phone', 'book'] as const).map((label) => ({ objects: [{ ...corner, label, score: 1 }] })),
      ...(['covered', 'dark', 'frozen', 'unplugged'] as const).map((fault) => ({ fault })),
    ];
    const pictures = await Promise.all(events.map((event) => hideOnce(seated(event))));
    expect(new Set(pictures.map(digest)).size).toBe(events.length);
  });

  it('leaves out a palm found on the throat', async () => {
    const hands = [{ x: 325, y: 360, width: 90, height: 90, angle: 0 }];
    expect(digest(await hideOnce(seated({ hands })))).toBe(digest(await hideOnce(seated())));
  });

  it('shows nobody during a camera fault', async () => {
    const [there, gone] = [seated({ fault: 'frozen' }), seated({ fault: 'frozen', face: null, body: null })];
    expect(digest(await hideOnce(there))).toBe(digest(await hideOnce(gone)));
  });

  it('holds still through jitter without drawing again, and its dHash follows real movement', async () => {
    const hider = new Hider('avatar');
    const next = async (observation: Observation) => (await hider.hide(blankFrame, observation, calibrated)).live;
    const rest = await next(seated());
    for (const jitter of [1.4, -1.4, 0.6]) {
      expect((await next(posed({ yaw: jitter, pitch: -jitter }, { yaw: jitter }))).jpeg).toBe(rest.jpeg);
    }
    const movedAside = seated({ face: { ...restingFace, centre: { x: 470, y: 220 } } });
    expect(hashDistance(dHash(rest), dHash(await next(posed({ yaw: 4 }))))).toBeLessThan(4);
    expect(hashDistance(dHash(rest), dHash(await next(movedAside)))).toBeGreaterThan(20);
    expect(dHash(await next(seated()))).toEqual(dHash(rest));
  });

  it('carries nothing from one still to the next', async () => {
    const [hider, context] = [new Hider('avatar'), { ...calibrated, stills: true }];
    await hider.hide(blankFrame, posed({ yaw: 27 }), context);
    const { live } = await hider.hide(blankFrame, posed({ yaw: 29 }), context);
    expect(digest(live)).toBe(digest(await hideOnce(posed({ yaw: 29 }), context)));
  });

  it('draws a picture whatever numbers it is given', async () => {
    const number = fc.oneof(fc.double(), fc.constantFrom(Number.NaN, Number.POSITIVE_INFINITY, 0), between(-200, 200));
    await fc.assert(
      fc.asyncProperty(number, number, number, number, async (a, b, c, scale) => {
        const box = { x: a, y: b, width: c, height: c };
        const face = { ...restingFace, head: { yaw: a, pitch: b, roll: c }, centre: box, scale };
        const observation = seated({ face, others: [box], hands: [{ ...box, angle: a }] });
        const frame = await hideOnce(observation, { ...calibrated, gaze: box });
        expect(pixelsWhere(frame, (_, __, blue) => blue > 190).length).toBeGreaterThan(1000);
      }),
      runs,
    );
  });

  it('travels as a small 320×240 JPEG with no metadata', async () => {
    const light = withoutRgba(await hideOnce(seated()));
    const { width, height, format, exif, xmp } = await sharp(light.jpeg).metadata();
    expect({ width, height, format, exif, xmp }).toEqual({ width: 320, height: 240, format: 'jpeg' });
    expect(light.jpeg.length).toBeLessThan(6000);
    expect(light).not.toHaveProperty('rgba');
  });
});
