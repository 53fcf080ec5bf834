import { beforeAll, describe, expect, it } from 'vitest';
import { drawCandidate, looks, type Pose } from '../../rehearsal/draw.ts';
import type { Face } from '../../vision/observation.ts';
import { Observer } from '../../vision/observer.ts';
import { HandDetector } from '../../vision/scene/hands.ts';
import { ObjectDetector } from '../../vision/scene/objects.ts';

let observer: Observer;
let objects: ObjectDetector;
let hands: HandDetector;

beforeAll(async () => {
  observer = await Observer.create({ maskEveryFrame: true, stills: true });
  objects = await ObjectDetector.load();
  hands = await HandDetector.load();
});

describe.each(looks)('the real models, on a candidate with $description', (look) => {
  const observe = (pose: Partial<Pose>) => observer.observe({ ...drawCandidate(look, pose), kind: 'raw', t: 0 });
  const faceOf = async (pose: Partial<Pose>) => {
    const { face } = await observe(pose);
    expect(face).not.toBeNull();
    return face as Face;
  };
  /** Measured degrees per drawn degree. */
  const slopes = async (angle: keyof Pose, reach: number) => {
    const low = await faceOf({ [angle]: -reach });
    const high = await faceOf({ [angle]: reach });
    const slope = (read: (face: Face) => number) => (read(high) - read(low)) / (2 * reach);
    return {
      yaw: slope(({ head }) => head.yaw),
      pitch: slope(({ head }) => head.pitch),
      roll: slope(({ head }) => head.roll),
      eyeYaw: slope(({ eyes }) => eyes.yaw),
      eyePitch: slope(({ eyes }) => eyes.pitch),
    };
  };

  it.each([
    ['yaw', 25],
    ['pitch', 30],
    ['roll', 20],
  ] as const)('measure head %s as drawn', async (angle, reach) => {
    const measured = await slopes(angle, reach);
    for (const read of ['yaw', 'pitch', 'roll'] as const) {
      expect(Math.abs(measured[read] - (read === angle ? 1 : 0)), read).toBeLessThan(0.25);
    }
  });

  // The mesh understates how far an iris moves, most of all up and down, on real eyes too.
  it.each([
    ['eyeYaw', 'eyePitch', 0.6],
    ['eyePitch', 'eyeYaw', 0.3],
  ] as const)('follow %s', async (angle, other, least) => {
    const measured = await slopes(angle, 20);
    expect(measured[angle]).toBeGreaterThan(least);
    for (const read of ['yaw', 'pitch', other] as const) expect(Math.abs(measured[read]), read).toBeLessThan(0.15);
  });

  it('see a blink', async () => {
    expect((await faceOf({ blink: 1 })).eyes.openness).toBeLessThan((await faceOf({})).eyes.openness / 2);
  });

  it('mask the person and not the room', async () => {
    const { mask, width, height } = await observe({});
    if (!mask) throw new Error('no mask');
    const [seated, empty] = [true, false].map((present) => drawCandidate(look, { present }).rgb);
    let both = 0;
    let either = 0;
    for (const [cell, value] of mask.values.entries()) {
      const x = Math.floor((((cell % mask.width) + 0.5) * width) / mask.width);
      const y = Math.floor(((Math.floor(cell / mask.width) + 0.5) * height) / mask.height);
      const drawn = [0, 1, 2].some(
        (channel) => seated[3 * (y * width + x) + channel] !== empty[3 * (y * width + x) + channel],
      );
      if (drawn && value > 0.5) both++;
      if (drawn || value > 0.5) either++;
    }
    expect(both / either).toBeGreaterThan(0.9);
  });

  it('find nobody and nothing in the empty room', async () => {
    expect(await observe({ present: false })).toMatchObject({ face: null, body: null, others: [], fault: null });
    expect(await objects.detect(drawCandidate(look, { present: false }))).toEqual({ objects: [], people: [] });
  });

  it('find each other person', async () => {
    for (const company of [{ secondPerson: true }, { neighbour: true }, { invigilator: 0.8 }]) {
      expect((await observe(company)).others, JSON.stringify(company)).toHaveLength(1);
    }
  });

  it('find the phone, the book and the hands', async () => {
    for (const holding of ['phone', 'book'] as const) {
      for (const side of [-1, 1] as const) {
        const found = await objects.detect(drawCandidate(look, { holding, side }));
        expect(found.objects.map(({ label }) => label)).toEqual([holding]);
      }
    }
    expect(await hands.detect(drawCandidate(look, { hands: 2 }))).toHaveLength(2);
  });

  it('see a covered or dark camera as a fault', async () => {
    for (const fault of ['covered', 'dark'] as const) expect((await observe({ fault })).fault).toBe(fault);
  });
});
