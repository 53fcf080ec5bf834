import fc from 'fast-check';
import sharp from 'sharp';
import { beforeAll, describe, expect, it } from 'vitest';
import { drawCandidate, looks, type Pose } from '../../rehearsal/draw.ts';
import type { RawFrame } from '../../vision/frame.ts';
import type { Sighting } from '../../vision/hiding/doubt.ts';
import { Hider } from '../../vision/hiding/hider.ts';
import type { Face, Observation } from '../../vision/observation.ts';
import { Observer } from '../../vision/observer.ts';
import { hideOnce } from './seated.ts';
import { compare, exposure, loadJudge, testCards, tracer } from './tracer.ts';

const still = { neutral: null, gaze: null, stills: true };
const drawn = (pose: Partial<Pose> = {}): RawFrame => ({ kind: 'raw', t: 0, ...drawCandidate(looks[0], pose) });

let observer: Observer;
let judge: Awaited<ReturnType<typeof loadJudge>>;
let frame: RawFrame;
let seen: Sighting;

beforeAll(async () => {
  observer = await Observer.create({ stills: true, maskEveryFrame: true });
  judge = await loadJudge();
  frame = drawn();
  seen = structuredClone(await observer.observe(frame)) as Sighting;
});

describe('the exposure judge', () => {
  /** The test cards as a hider would show them if it covered only the rows from `top` to `bottom`. */
  async function coveredBetween(top: number, bottom: number) {
    const shown = testCards(frame).map(async (rgb) => {
      const raw = { width: frame.width, height: frame.height, channels: 3 } as const;
      const rgba = await sharp(rgb, { raw }).resize(320, 240).ensureAlpha().raw().toBuffer();
      return rgba.fill(255, 4 * 320 * Math.round(top / 2), 4 * 320 * Math.round(bottom / 2));
    });
    return compare(frame, await shown[0], await shown[1]);
  }

  it('catches a bare face and a thin strip of one, and passes a covered one', async () => {
    const faces = await judge(frame);
    expect(exposure('blur', await coveredBetween(0, 0), faces)).toBe('more detail than two eyes');
    expect(exposure('blur', await coveredBetween(0, 478), faces)).toBe('detail away from the eyes');
    expect(exposure('blur', await coveredBetween(0, 480), faces)).toBeNull();
  });

  it('does not take a blur for a mask', async () => {
    expect(exposure('mask', await tracer('blur', true)(seen), await judge(frame))).toBe('skin outside the mask');
  });
});

describe.each(['mask', 'blur'] as const)('%s', (mode) => {
  it.each([{}, { yaw: 40 }, { yaw: -40 }, { pitch: -20 }, { roll: 20 }])('shows only the eyes at %o', async (pose) => {
    const picture = drawn(pose);
    const trace = await tracer(mode, true)(await observer.observe(picture));
    expect(trace.mode).toBe(mode);
    expect(trace.detail.length).toBeGreaterThan(40);
    expect(exposure(mode, trace, await judge(picture))).toBeNull();
  });

  it('leaves the room out, even when the person mask keeps all of it', async () => {
    const trace = await tracer(mode, true)({ ...seen, mask: { ...seen.mask, values: seen.mask.values.map(() => 1) } });
    expect(trace.mode).toBe(mode);
    for (const x of [40, 600]) expect(trace.showsColour({ x, y: 120 })).toBe(false);
    expect(trace.showsColour({ x: 320, y: 460 })).toBe(true);
  });

  it('shows no more detail than two eyes, however wrong the landmarks are', async () => {
    const wild = fc.array(fc.integer({ min: 0, max: 480 }), { minLength: 7, maxLength: 23 });
    await fc.assert(
      fc.asyncProperty(wild, async (values) => {
        const landmarks = seen.face.landmarks.map((_, at) => values[at % values.length]);
        const { detail, zoom } = await tracer(mode, true)({ ...seen, face: { ...seen.face, landmarks } });
        expect(detail.length / (zoom * seen.face.scale) ** 2).toBeLessThan(20);
      }),
      { seed: 5, numRuns: 25 },
    );
  });

  describe('in a video', () => {
    async function second(changes: Partial<Observation>, face: Partial<Face> = {}, picture = frame, first = seen) {
      const [hider, context, t] = [new Hider(mode), { ...still, stills: false }, 0.1];
      await hider.hide(frame, first, context);
      const next = {
        ...seen,
        t,
        mask: { ...seen.mask, t },
        face: { ...seen.face, tracked: true, ...face },
        ...changes,
      };
      return hider.hide({ ...picture, t }, next, context);
    }

    it('is used for clips only, and never for the live frame', async () => {
      const { live, recorded } = await second({});
      expect([live.mode, recorded.mode]).toEqual(['avatar', mode]);
      expect(live.jpeg).toEqual((await hideOnce(seen, still)).jpeg);
    });

    const doubts = {
      'no face': () => second({ face: null }),
      'a new track': () => second({}, { tracked: false }),
      'low confidence': () => second({}, { confidence: 0.6 }),
      'a fast turn': () => second({}, { head: { ...seen.face.head, yaw: 25 } }),
      'a fast shift': () => second({}, { centre: { x: seen.face.centre.x + 90, y: seen.face.centre.y } }),
      'a second face': () => second({ others: [{ x: 60, y: 60, width: 30, height: 30 }] }),
      'a second face just now': () => second({}, {}, frame, { ...seen, others: [seen.face.box] }),
      'no mask': () => second({ mask: null }),
      'a stale mask': () => second({ mask: seen.mask }),
      'a mask without the face': () =>
        second({ mask: { ...seen.mask, t: 0.1, values: seen.mask.values.map(() => 0) } }),
      "another frame's observation": () => second({ t: 0 }),
      'a camera fault': () => second({ fault: 'dark' }),
      'landmarks that are not numbers': () => second({}, { landmarks: seen.face.landmarks.map(() => Number.NaN) }),
      'a short picture': () => second({}, {}, { ...frame, rgb: frame.rgb.subarray(3) }),
      'an error while drawing': () => second({}, { scale: Number.POSITIVE_INFINITY }),
    };
    it.each(Object.entries(doubts))('gives way to the avatar on %s', async (_, hide) => {
      const { live, recorded } = await hide();
      expect(recorded).toBe(live);
    });
  });

  it('gives way to the avatar on a head tipped far back', async () => {
    const face = { ...seen.face, head: { ...seen.face.head, pitch: 45 } };
    expect((await hideOnce({ ...seen, face }, still, mode, frame)).mode).toBe('avatar');
  });
});
