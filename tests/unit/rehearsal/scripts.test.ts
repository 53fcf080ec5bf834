import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { flagKinds } from '../../../protocol/flag.ts';
import { looks } from '../../../rehearsal/looks.ts';
import { parts } from '../../../rehearsal/parts.ts';
import { Performer } from '../../../rehearsal/performer.ts';
import { lookingAt, type Place, SCREEN_CM, type Turn } from '../../../rehearsal/pose.ts';
import { steps } from '../../../rehearsal/render/mesh.ts';
import { rotation, turn } from '../../../rehearsal/render/space.ts';
import { scriptedSitting } from '../../../rehearsal/sitting.ts';

const seeded = { seed: 1, numRuns: 15 };
const seeds = fc.integer({ min: 0, max: 1e6 });
const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

/** Follows the line of sight to the screen's plane. */
function pointSeen(pose: Place & Turn) {
  const inHead = turn(rotation({ yaw: pose.eyeYaw, pitch: pose.eyePitch }), [0, 0, 1]);
  const [x, y, z] = turn(rotation(pose), inHead);
  return {
    x: 0.5 - (pose.x + (x * pose.distance) / z) / SCREEN_CM.width,
    y: -(pose.y + (y * pose.distance) / z) / SCREEN_CM.height,
  };
}

const isOnScreen = ({ x, y }: { x: number; y: number }) => x >= 0 && x <= 1 && y >= 0 && y <= 1;

describe('lookingAt', () => {
  it('puts the line of sight through the point, however the candidate sits', () => {
    const point = fc.record({ x: between(-2, 3), y: between(-2, 3) });
    const manner = fc.record({
      x: between(-20, 20),
      distance: between(40, 80),
      roll: between(-15, 15),
      headShare: between(0, 1),
    });
    fc.assert(
      fc.property(point, manner, (target, how) => {
        const seen = pointSeen(lookingAt(target, how));
        expect(Math.hypot(seen.x - target.x, seen.y - target.y)).toBeLessThan(1e-6);
      }),
      { ...seeded, numRuns: 200 },
    );
  });

  it("turns toward the image's left and down for the screen's bottom right, mostly with the eyes", () => {
    const { yaw, eyeYaw, pitch, eyePitch } = lookingAt({ x: 1, y: 1 });
    expect(yaw).toBeGreaterThan(0);
    expect(eyeYaw).toBeGreaterThan(yaw);
    expect(Math.max(pitch, eyePitch)).toBeLessThan(0);
  });
});

describe('scriptedSitting', () => {
  it('depends on the seed and the time alone', () => {
    const posesAt = (seed: number, times: number[]) =>
      times.map(scriptedSitting({ seed, seconds: 600, honest: false }).poseAt);
    const times = steps(0, 600, 200);
    expect(posesAt(4, times.toReversed()).toReversed()).toEqual(posesAt(4, times));
    expect(posesAt(6, times)).not.toEqual(posesAt(4, times));
  });

  it('has every kind in ten minutes, each lasting 3 to 15 s, well apart', () => {
    fc.assert(
      fc.property(seeds, (seed) => {
        const { episodes } = scriptedSitting({ seed, seconds: 600, honest: false });
        expect(new Set(episodes.map(({ kind }) => kind))).toEqual(new Set(flagKinds));
        for (const [index, { start, end }] of episodes.entries()) {
          expect(end - start).toBeGreaterThanOrEqual(3);
          expect(end - start).toBeLessThanOrEqual(15);
          expect(start - (episodes[index - 1]?.end ?? 0)).toBeGreaterThanOrEqual(14);
          expect(end).toBeLessThan(600);
        }
      }),
      seeded,
    );
  });

  it('acts out each episode that it lists', () => {
    fc.assert(
      fc.property(seeds, (seed) => {
        const script = scriptedSitting({ seed, seconds: 900, honest: false });
        for (const { kind, start, end } of script.episodes) {
          for (const pose of steps(start + 0.5, end - 0.5, 5).map(script.poseAt)) {
            const shows = {
              'gaze-off-screen': !isOnScreen(pointSeen(pose)),
              'head-turned': Math.abs(pose.yaw) > 35,
              movement: Math.abs(pose.x) > 14,
              absent: !pose.present,
              'second-person': pose.secondPerson,
              phone: pose.holding === 'phone',
              book: pose.holding === 'book',
              'camera-fault': pose.fault !== null,
            };
            expect(shows[kind], kind).toBe(true);
          }
        }
      }),
      seeded,
    );
  });

  it('looks away, when honest, for under 2 s, or under 8 s at the keyboard', () => {
    fc.assert(
      fc.property(seeds, (seed) => {
        const script = scriptedSitting({ seed, seconds: 600, honest: true });
        expect(script.episodes).toEqual([]);
        const lastSeen = { screen: 0, screenOrKeyboard: 0 };
        const longestAway = { screen: 0, screenOrKeyboard: 0 };
        for (const t of steps(0, 600, 6000)) {
          const { x, y } = pointSeen(script.poseAt(t));
          if (isOnScreen({ x, y })) lastSeen.screen = t;
          if (isOnScreen({ x, y: Math.min(y, 1) })) lastSeen.screenOrKeyboard = t;
          for (const key of ['screen', 'screenOrKeyboard'] as const)
            longestAway[key] = Math.max(longestAway[key], t - lastSeen[key]);
        }
        expect(longestAway.screen).toBeGreaterThan(1.4);
        expect(longestAway.screen).toBeLessThan(8);
        expect(longestAway.screenOrKeyboard).toBeLessThan(2);
      }),
      seeded,
    );
  });

  it('refuses a sitting with no end', () => {
    expect(() => scriptedSitting({ seed: 1, seconds: Number.POSITIVE_INFINITY, honest: true })).toThrow(RangeError);
  });
});

describe('parts', () => {
  it.each(Object.entries(parts))("%s opens with reading around the screen's middle", (_, part) => {
    for (const { x, y } of steps(0, 6, 60).map(part.poseAt).map(pointSeen)) {
      expect(Math.hypot(x - 0.5, y - 0.5)).toBeLessThan(0.17);
    }
  });

  it('loop', () => {
    const { poseAt, loopSeconds } = parts.leaves;
    expect([20, 28, 40].map((t) => poseAt(t + 50 * loopSeconds).present)).toEqual([true, false, true]);
  });
});

describe('Performer', () => {
  it('follows a dot after a delay, then goes back to the script', () => {
    const performer = new Performer(looks[0], parts.leaves);
    performer.frameAt(25);
    performer.lookAt({ x: 0.1, y: 0.9 });
    expect(pointSeen(performer.poseAt(25.1)).x).toBeCloseTo(0.5);
    expect(pointSeen(performer.poseAt(25.35))).toEqual({ x: expect.closeTo(0.1), y: expect.closeTo(0.9) });
    expect(performer.poseAt(26).present).toBe(true);
    performer.lookAt(null);
    expect(performer.poseAt(26)).toEqual(parts.leaves.poseAt(26));
  });

  it('repeats a picture exactly only while the camera is frozen', () => {
    const script = scriptedSitting({ seed: 1, seconds: 3600, honest: false });
    const frozen = script.episodes.find(({ start }) => script.poseAt(start + 1).fault === 'frozen');
    const repeats = (performer: Performer, t: number) =>
      Buffer.compare(performer.frameAt(t).rgb, performer.frameAt(t + 1).rgb) === 0;
    const still = { episodes: [], poseAt: () => script.poseAt(0) };
    expect(repeats(new Performer(looks[0], script), (frozen?.start ?? 0) + 0.5)).toBe(true);
    expect(repeats(new Performer(looks[0], still), 0)).toBe(false);
  });

  it('draws the same picture whatever it drew before', () => {
    const script = scriptedSitting({ seed: 3, seconds: 600, honest: false });
    const times = script.episodes.flatMap(({ start }) => [start - 0.3, start + 1]);
    const [forward, backward] = [times, times.toReversed()].map((order) => {
      const performer = new Performer(looks[0], script);
      return order.map((t) => performer.frameAt(t).rgb);
    });
    expect(backward.toReversed().map((rgb, index) => Buffer.compare(rgb, forward[index]))).toEqual(times.map(() => 0));
  });
});
