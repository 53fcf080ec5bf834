import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { decideCheckIn } from '../../../hub/identity/decisions.ts';
import { findDoubts } from '../../../hub/identity/doubts.ts';
import { EmbeddingService } from '../../../hub/identity/embedding-service.ts';
import { enrol } from '../../../hub/identity/enrolment.ts';
import { FaceStore } from '../../../hub/identity/face-store.ts';
import { centreScorer, Faces } from '../../../hub/identity/faces.ts';
import { loadIdentifier } from '../../../hub/identity/identify.ts';
import { type ImportReport, importPhotos } from '../../../hub/identity/import-photos.ts';
import { readOwnModel, swapEmbedder } from '../../../hub/identity/own-model.ts';
import { zipSource } from '../../../hub/identity/photo-source.ts';
import { surveyFaces } from '../../../hub/identity/survey.ts';
import { trainCentre } from '../../../hub/identity/train.ts';
import { reportPage } from '../../../hub/identity/training/report-page.ts';
import { openRecords } from '../../../hub/records.ts';
import { eraseCandidate } from '../../../hub/vault/erasure.ts';
import { elementwise, encodeOnnx, floats, type Value } from '../../../models/convert/graph.ts';
import { channelMeans, conv, imageInput } from '../../../models/convert/layers.ts';
import { looks } from '../../../rehearsal/draw.ts';
import { unit } from '../../../vision/identity/embedding.ts';
import type { ReadFace } from '../../../vision/identity/photo-reader.ts';
import { blank, drawn, scratch } from './photos.ts';

const { folder, write } = scratch();
const directory = join(folder, 'hub');
const records = await openRecords({ directory });
const store = new FaceStore(records);
const faces = new Faces(store);
const quiet = { step() {} };
const people = [
  ...looks,
  { ...looks[0], beard: true, skin: [235, 150, 110] as const },
  { ...looks[1], hair: [210, 200, 190] as const, glasses: true },
];
const roster = [...people, null].map((_, at) => ({
  studentId: `S10${at}`,
  name: '',
  group: at < 6 ? 'north' : '<south>',
}));
const idOf = (at: number) => records.candidates.byStudentId(`S10${at}`)?.id as string;
const faceOf = async (at: number) =>
  (await faces.read(await drawn(people[at], { yaw: 3 }, 9).jpeg().toBuffer())) as ReadFace;
const files: Record<string, Uint8Array> = {};
let report: ImportReport;

beforeAll(async () => {
  for (const [at, look] of people.entries()) {
    for (const [shot, pose] of [
      { yaw: -9 },
      { yaw: 12, pitch: 8, eyeYaw: 20 },
      { pitch: -8, distance: 65 },
    ].entries()) {
      files[`S10${at}/${shot}.jpg`] = await drawn(look, pose, shot).jpeg().toBuffer();
    }
  }
  const first = files['S100/0.jpg'];
  const half = await sharp(first).extract({ left: 160, top: 0, width: 320, height: 480 }).toBuffer();
  const unfit = {
    'S100/again.jpg': first,
    'S108/blurred.jpg': await sharp(first).blur(6).toBuffer(),
    'S108/cut.jpg': first.subarray(0, 900),
    'S108/pair.jpg': await sharp(first)
      .composite([0, 320].map((left) => ({ input: half, left, top: 0 })))
      .toBuffer(),
    'S108/small.jpg': await sharp(first).resize(150).toBuffer(),
    'S108/wall.jpg': await blank(),
    'S999.jpg': first,
  };
  report = await importPhotos(records, zipSource(zipSync({ ...files, ...unfit }), 'photos.zip'), roster, quiet);
}, 600_000);

afterAll(() => {
  faces.close();
  records.database.close();
});

it('imports the good photos, and says why it rejects each of the others', () => {
  expect(Object.fromEntries(report.rejected.map(({ file, reason }) => [file, reason]))).toEqual({
    'S100/again.jpg': 'duplicate',
    'S108/blurred.jpg': 'blurred',
    'S108/cut.jpg': 'unreadable',
    'S108/pair.jpg': 'several-faces',
    'S108/small.jpg': 'too-small',
    'S108/wall.jpg': 'no-face',
    'S999.jpg': 'not-on-roster',
  });
  expect(report).toMatchObject({ added: 24, withoutPhoto: ['S108'] });
});

it('reads no photo a second time', async () => {
  const again = zipSource(zipSync({ 'S100/renamed.jpg': files['S100/1.jpg'], 'S101.jpg': files['S101/2.jpg'] }), 'z');
  const start = vi.spyOn(EmbeddingService.prototype, 'start');
  const { rejected } = await importPhotos(records, again, roster, quiet);
  expect(rejected.map(({ reason }) => reason)).toEqual(['duplicate', 'duplicate']);
  expect(start).not.toHaveBeenCalled();
  start.mockRestore();
});

it('leaves no photo or embedding readable on disk', () => {
  const disk = Buffer.concat(
    readdirSync(directory)
      .filter((name) => name.startsWith('hub.sqlite'))
      .map((name) => readFileSync(join(directory, name))),
  );
  const crop = Buffer.from(faces.portrait(idOf(0)) as Uint8Array);
  expect(disk.length).toBeGreaterThan(24 * crop.length);
  expect([crop.subarray(1000, 1040), '"embedding"', 'north'].map((secret) => disk.includes(secret))).toEqual([
    false,
    false,
    false,
  ]);
});

it("reports the groups' balance, and one face under two numbers", async () => {
  const twin = records.candidates.save({ studentId: 'S200', name: 'S200' }).id;
  enrol(store, twin, await faceOf(3), { source: 'import', group: 'north' });
  const { groups, duplicates } = await surveyFaces(records);
  eraseCandidate(records, 'test', twin);
  expect(groups).toMatchObject([
    { group: 'north', people: 7, photos: 19 },
    { group: '<south>', people: 2, share: 2 / 9 },
  ]);
  expect(duplicates.map(({ studentIds }) => studentIds.toSorted())).toContainEqual(['S103', 'S200']);
});

it('finds a face filed under two numbers when one of them also has a stranger’s photo', async () => {
  const photo = (candidate, ...axes) => ({
    candidate,
    embedding: unit(Float32Array.from(store.photosOf(idOf(0))[0].embedding, (_, at) => Number(axes.includes(at)))),
    quality: { score: 1, problem: null },
  });
  const albums = [[photo('a', 1), photo('a', 2)], [photo('b', 1)], [photo('c', 3)]];
  expect(await findDoubts(centreScorer(store), albums)).toMatchObject({
    mixed: ['a'],
    duplicates: [{ people: ['a', 'b'] }],
  });
});

it("keeps ten a person, never drops the centre's photos for captures, and forgets captures on request", async () => {
  const face = await faceOf(0);
  const capture = (at: number, score: number) =>
    faces.addCapture(idOf(0), {
      ...face,
      embedding: unit(face.embedding.with(at, 0.5)),
      quality: { score, problem: null },
    });
  expect(Array.from({ length: 9 }, (_, at) => capture(at, 0.9 + at / 100))).toEqual(Array(9).fill(null));
  expect(capture(20, 0.5)).toBe('surplus');
  expect(faces.references(idOf(0)).map(({ source }) => source)).toEqual([
    ...Array(3).fill('import'),
    ...Array(7).fill('check-in'),
  ]);
  faces.removeCaptures(idOf(0));
  expect(faces.references(idOf(0))).toHaveLength(3);
});

it('keeps its scorer through a capture, and drops it when somebody in its cohort is erased', async () => {
  const face = await faceOf(2);
  const newcomer = records.candidates.save({ studentId: 'S300', name: 'S300' }).id;
  enrol(store, newcomer, face, { source: 'import' });
  const { scorer } = faces;
  expect(faces.addCapture(newcomer, { ...face, embedding: unit(face.embedding.with(0, 0.5)) })).toBeNull();
  store.saveSetup(store.setup());
  expect(faces.scorer).toBe(scorer);
  eraseCandidate(records, 'test', newcomer);
  expect(faces.scorer).not.toBe(scorer);
});

it('trains every model, exports the net faithfully, and uses none that is no better', async () => {
  const { report, models } = await trainCentre(store, () => {});
  expect(report.photos).toEqual({ training: 16, heldOut: 8 });
  for (const { curve, groups } of report.classifiers.slice(1)) {
    expect(curve.at(-1)?.training.loss).toBeLessThan(curve[0].training.loss / 2);
    expect(groups[0].misnamed.errors).toBeLessThan(4);
  }
  expect(report.exportError).toBeLessThan(1e-4);
  expect(models.head.head?.rows).toHaveLength(64);
  expect(store.setup().trained).toBeUndefined();
  expect(reportPage(report)).toContain('&lt;south&gt;');

  // Whichever classifier is in use, it names people in its own order. The net is sure only of what it trained on.
  const [taught] = store.photosOf(idOf(3));
  const face = { ...(await faceOf(3)), embedding: taught.embedding, crop: store.cropOf(taught) };
  for (const classifier of [undefined, models.embeddings, { kind: 'convolutional', onnx: models.onnx } as const]) {
    store.saveSetup({ ...store.setup(), trained: { people: store.people(), classifier } });
    expect(await (await loadIdentifier(store))(face)).toMatchObject({ candidate: idOf(3), decision: 'match' });
  }
}, 600_000);

it('deletes what was trained on someone who is gone', () => {
  store.saveSetup({
    ...store.setup(),
    trained: { people: [idOf(0), 'erased'], metric: { matchCosine: 1, mismatchCosine: 0 } },
  });
  expect(store.setup().trained).toBeUndefined();
});

async function swapTo(onnx: Uint8Array) {
  return swapEmbedder(store, await readOwnModel(dirname(write('model/own.onnx', onnx)), 'arcface'), quiet);
}

function built(side: number, outputOf: (image: Value) => Value) {
  const image = imageInput({ width: side, height: side });
  return encodeOnnx(image, { features: outputOf(image) }, false);
}

/** Drawn people differ in colour, so waves through colour space tell them apart in any pose. */
function palette(image: Value) {
  const waves = floats(
    Array.from({ length: 48 * 3 }, (_, at) => 12 * Math.sin(at ** 2)),
    [48, 3, 1, 1],
  );
  return channelMeans(elementwise('Sin', conv(image, waves, null)));
}

it.each([
  ['no model', Buffer.from('not a model'), /did not load/],
  ['another size', built(96, palette), /1×3×112×112/],
  ['too few numbers', built(112, channelMeans), /usable numbers/],
  ['all faces alike', built(112, (image) => elementwise('Max', palette(image), floats([9]))), /matches only 0%/],
])('refuses an embedder with %s, and changes nothing', async (_, onnx, message) => {
  const state = () => [store.revision(), store.ownModel(), store.photosOf(idOf(1))];
  const before = state();
  await expect(swapTo(onnx)).rejects.toThrow(message);
  expect(state()).toEqual(before);
});

it("swaps in the centre's own embedder, which a running hub then uses", async () => {
  const decide = async (at: number) =>
    decideCheckIn(faces.scorer, [await faceOf(at)], faces.references(idOf(1))).decision;
  expect(await swapTo(built(112, palette))).toMatchObject({ photos: 24 });
  expect(faces.references(idOf(1)).map(({ embedding }) => embedding.length)).toEqual([48, 48, 48]);
  expect([await decide(1), await decide(4)]).toEqual(['match', 'mismatch']);
});
