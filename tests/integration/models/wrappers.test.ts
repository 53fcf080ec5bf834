import sharp, { type Sharp } from 'sharp';
import { describe, expect, it } from 'vitest';
import { readImage } from '../../../agent/capture/image.ts';
import { drawCandidate, looks } from '../../../rehearsal/draw.ts';
import { loadCanonicalFace } from '../../../vision/face/canonical.ts';
import { FaceDetector } from '../../../vision/face/detector.ts';
import { FaceMesh, landmarkAt } from '../../../vision/face/mesh.ts';
import type { Picture } from '../../../vision/frame.ts';
import { distance } from '../../../vision/geometry.ts';
import { Embedder } from '../../../vision/identity/embedder.ts';
import { HandDetector } from '../../../vision/scene/hands.ts';
import { ObjectDetector } from '../../../vision/scene/objects.ts';
import { Segmenter } from '../../../vision/scene/segmenter.ts';
import { intersectionOverUnion } from '../../../vision/scored-boxes.ts';
import { dataPath, hasData } from '../../support/data.ts';

const detectors = { near: await FaceDetector.load('near'), far: await FaceDetector.load('far') };
const mesh = await FaceMesh.load();
const segmenter = await Segmenter.load();
const embedder = await Embedder.load();
const objects = await ObjectDetector.load();
const hands = await HandDetector.load();

const seated = drawCandidate(looks[0]);
const empty = drawCandidate(looks[0], { present: false });
const NOSE_TIP = 1;

async function altered({ width, height, rgb }: Picture, alter: (image: Sharp) => Sharp): Promise<Picture> {
  const { data, info } = await alter(sharp(rgb, { raw: { width, height, channels: 3 } }))
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}

async function faceIn(picture: Picture) {
  const [{ meshRegion }] = await detectors.near.detect(picture);
  return mesh.find(picture, meshRegion);
}

const embed = async (picture: Picture) => embedder.embed(picture, (await faceIn(picture)).landmarks);
const apart = (a: Float32Array, b: Float32Array) => Math.hypot(...a.map((each, at) => each - b[at]));

describe.each(['near', 'far'] as const)('the %s face detector', (range) => {
  it('puts one box on the face, in a landscape or a portrait frame', async () => {
    const portrait = await altered(seated, (image) => image.extract({ left: 120, top: 0, width: 340, height: 480 }));
    const nose = landmarkAt((await faceIn(seated)).landmarks, NOSE_TIP);
    for (const [picture, left] of [
      [seated, 0],
      [portrait, 120],
    ] as const) {
      const faces = await detectors[range].detect(picture);
      expect(faces).toHaveLength(1);
      expect(distance({ x: faces[0].x + left, y: faces[0].y }, nose)).toBeLessThan(faces[0].width / 6);
    }
  });

  it('finds nobody at an empty seat', async () => expect(await detectors[range].detect(empty)).toEqual([]));
});

it('loses confidence in a track when the face has gone', async () => {
  const { confidence, nextRegion } = await faceIn(seated);
  expect(confidence).toBeGreaterThan(0.9);
  expect((await mesh.find(empty, nextRegion)).confidence).toBeLessThan(0.5);
});

it("gives the canonical face in centimetres, on the image's axes", () => {
  const { points, weights } = loadCanonicalFace();
  const [nose, chin, leftEye, rightEye] = [NOSE_TIP, 152, 33, 263].map((point) => points.subarray(3 * point));
  expect([points.length, weights.length, weights.filter(Boolean).length]).toEqual([468 * 3, 468, 33]);
  expect(rightEye[0] - leftEye[0]).toBeCloseTo(8.9, 1);
  expect(chin[1]).toBeGreaterThan(nose[1]);
  expect(nose[2]).toBeLessThan(leftEye[2]);
});

it('masks the person, and keeps that mask when the next one is made', async () => {
  const { width, height, values, t } = await segmenter.segment({ ...seated, kind: 'raw', t: 7 });
  await segmenter.segment({ ...empty, kind: 'raw', t: 8 });
  expect(t).toBe(7);
  expect(values[(height / 2) * width + width / 2]).toBeGreaterThan(0.9);
  expect(values[0]).toBeLessThan(0.1);
});

it('finds a phone where it is held, and the person who holds it', async () => {
  const [left, right] = await Promise.all(
    ([-1, 1] as const).map((side) => objects.detect(drawCandidate(looks[0], { holding: 'phone', side }))),
  );
  expect(left.objects).toEqual([expect.objectContaining({ label: 'phone' })]);
  expect(left.objects[0].x).toBeLessThan(320);
  expect(right.objects[0].x).toBeGreaterThan(320);
  const alone = await objects.detect(seated);
  expect(alone.objects).toEqual([]);
  expect(intersectionOverUnion(alone.people[0], left.people[0])).toBeGreaterThan(0.5);
});

it('finds a raised hand with its fingers up, and none otherwise', async () => {
  const [hand] = await hands.detect(drawCandidate(looks[0], { hands: 1, side: 1 }));
  expect(hand.x).toBeGreaterThan(320);
  expect(Math.abs(hand.angle)).toBeLessThan(0.6);
  expect(await hands.detect(seated)).toEqual([]);
});

describe('the embedder', () => {
  it('sees one face through a tilt and a change of size, and tells it from another', async () => {
    const reference = await embed(seated);
    const tilted = await embed(await altered(seated, (image) => image.resize(500).rotate(25)));
    expect(reference).toHaveLength(128);
    expect(apart(reference, tilted)).toBeLessThan(0.25);
    expect(apart(reference, await embed(drawCandidate(looks[1])))).toBeGreaterThan(2 * apart(reference, tilted));
  });

  it('never mixes up calls that overlap, also after one has failed', async () => {
    const pictures = [seated, drawCandidate(looks[1])];
    const inTurn = [await embed(pictures[0]), await embed(pictures[1])];
    const faces = await Promise.all(pictures.map(faceIn));
    await expect(embedder.embed({ ...seated, width: 1 }, faces[0].landmarks)).rejects.toThrow('too small');
    expect(await Promise.all(pictures.map((picture, at) => embedder.embed(picture, faces[at].landmarks)))).toEqual(
      inTurn,
    );
  });

  it.runIf(hasData)("matches real people with themselves alone, at dlib's threshold", async () => {
    const all = (set: string) =>
      Promise.all(
        ['002', '004', '007', '008'].map(async (id) => embed(await readImage(dataPath('london', set, `${id}.jpg`)))),
      );
    const [neutral, smiling] = [await all('neutral'), await all('smiling')];
    for (const [person, reference] of neutral.entries()) {
      expect(smiling.map((probe) => apart(reference, probe) < 0.6)).toEqual(smiling.map((_, at) => at === person));
    }
  });
});
