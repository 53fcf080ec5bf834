import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, describe, expect, it } from 'vitest';
import { decideRecheck } from '../../../hub/identity/decisions.ts';
import { EmbeddingService, isFace, PHOTO_BYTES_AT_MOST } from '../../../hub/identity/embedding-service.ts';
import { FaceCache } from '../../../hub/identity/face-cache.ts';
import { photosIn } from '../../../hub/identity/photo-files.ts';
import { Scorer } from '../../../hub/identity/scorer.ts';
import { type VerifyOptions, verifyPairs } from '../../../hub/identity/verify.ts';
import { drawCandidate, type Look } from '../../../rehearsal/draw.ts';
import { BestFrames } from '../../../vision/identity/best-frames.ts';
import { MainFaceFinder } from '../../../vision/identity/main-face.ts';
import { dataPath, hasData } from '../../support/data.ts';
import { blank, candidateLook, drawn, scratch, standInLook } from './photos.ts';

const { folder, write } = scratch();
const photo = await drawn(candidateLook).jpeg({ quality: 95 }).toBuffer();

async function verify(rows: string[], options: VerifyOptions = {}) {
  const notes: string[] = [];
  const pairs = [];
  const csv = write('pairs.csv', ['reference,probe', ...rows].join('\n'));
  for await (const pair of verifyPairs(csv, options, { note: (line) => notes.push(line), step() {} })) pairs.push(pair);
  return { pairs, notes };
}

describe('verify', () => {
  it('reads photos however they were saved, names the bad ones once, and keeps every row in order', async () => {
    const bystander = await drawn(standInLook)
      .extract({ left: 200, top: 60, width: 240, height: 300 })
      .resize(130)
      .png()
      .toBuffer();
    const good = {
      'tagged.jpg': sharp(photo).rotate(270).withMetadata({ orientation: 6 }),
      'sideways.jpg': sharp(photo).rotate(90),
      'upside-down.jpg': sharp(photo).rotate(180),
      'cmyk.jpg': sharp(photo).toColourspace('cmyk'),
      'huge.jpg': sharp(photo).resize(6000),
      'full-length.jpg': sharp(photo).extend({ left: 1400, right: 1400, top: 1000, bottom: 1000, background: 'grey' }),
      'grey.png': sharp(photo).toColourspace('grey16').ensureAlpha().png(),
      'two.jpg': sharp(photo).composite([{ input: bystander, left: 10, top: 40 }]),
    };
    for (const [name, image] of Object.entries(good)) write(name, await image.toBuffer());
    const bad = { 'cut.jpg': photo.subarray(0, 2000), 'empty.jpg': '', 'wall.jpg': await blank() };
    for (const [name, bytes] of Object.entries({ ...bad, 'own.jpg': photo })) write(name, bytes);
    const unusable = [...Object.keys(bad), 'missing.jpg', 'missing.jpg'];

    const { pairs, notes } = await verify([...unusable, ...Object.keys(good)].map((name) => `own.jpg,${name}`));
    expect(pairs).toEqual([
      ...unusable.map((probe) => ({ reference: 'own.jpg', probe, score: null, decision: 'no-face' })),
      ...Object.keys(good).map((probe) => ({
        reference: 'own.jpg',
        probe,
        score: expect.toSatisfy((score) => score > 0.7),
        decision: 'match',
      })),
    ]);
    expect(notes).toEqual(
      [/cut.*damaged/, /empty.*damaged/, /wall.*no face/, /missing.*not exist/].map((note) =>
        expect.stringMatching(note),
      ),
    );
  });

  it('finds a photo whose accents are composed otherwise in the CSV', async () => {
    const [composed, decomposed] = ['Zoé.jpg'.normalize('NFC'), 'Chloé.jpg'.normalize('NFD')];
    for (const name of [composed, decomposed]) write(name, photo);
    const [reference, probe] = [composed.normalize('NFD'), decomposed.normalize('NFC')];
    expect((await verify([`${reference},${probe}`])).pairs).toMatchObject([{ reference, probe, decision: 'match' }]);
  });

  it('refuses a cohort that is missing or has no photo', async () => {
    write('notes/a.txt', '');
    await expect(verify(['a,b'], { cohort: join(folder, 'nowhere') })).rejects.toThrow(/not a folder/);
    await expect(verify(['a,b'], { cohort: join(folder, 'notes') })).rejects.toThrow(/no photo of a face/);
  });

  it('keeps faces for later runs, sealed, and reads a photo again when its entry is damaged', async () => {
    const cache = join(folder, 'cache');
    write('own.jpg', photo);
    write('other.jpg', await drawn(standInLook).jpeg().toBuffer());
    const first = await verify(['own.jpg,other.jpg'], { cache });
    expect(first.pairs[0].score).toBeLessThan(0.7);
    expect(await verify(['own.jpg,other.jpg'], { cache })).toEqual(first);

    const entries = readdirSync(cache).map((name) => join(cache, name));
    expect(entries.map((entry) => readFileSync(entry).includes('embedding'))).toEqual([false, false]);
    const kept = async (bytes: Uint8Array) => (await FaceCache.open(cache)).get(bytes, async () => 'read again');
    expect(await kept(photo)).toHaveProperty('embedding');
    expect(await kept(photo.subarray(1))).toBe('read again');
    for (const entry of entries) writeFileSync(entry, readFileSync(entry).subarray(0, 100));
    expect(await kept(photo)).toBe('read again');
    await expect(verify(['a,b'], { cache: entries[0] })).rejects.toThrow(/can be written to/);
  });

  it.runIf(hasData)("matches each of London's people, and none with another", async () => {
    const [neutral, smiling] = await Promise.all(
      ['neutral', 'smiling'].map(async (set) =>
        (await photosIn(dataPath('london', set))).map((name) => dataPath('london', set, name)),
      ),
    );
    const { pairs } = await verify(neutral.flatMap((reference) => smiling.map((probe) => `${reference},${probe}`)));
    const matches = pairs
      .filter(({ decision }) => decision === 'match')
      .map(({ reference, probe }) => [reference, probe]);
    expect(matches).toEqual(neutral.map((reference, at) => [reference, smiling[at]]));
  });
});

describe('the embedding service', () => {
  const service = new EmbeddingService();
  afterAll(() => service.close());

  async function seatsFaces(look: Look, firstSeed: number) {
    const finder = await MainFaceFinder.load();
    const best = new BestFrames(2);
    const problems = [];
    for (const [at, pose] of [{ yaw: 50 }, {}, { yaw: 8 }].entries()) {
      const picture = drawCandidate(look, pose, firstSeed + at);
      const found = await finder.find(picture);
      problems.push(found && best.offer({ ...picture, kind: 'raw', t: at }, found.face).problem);
    }
    expect([problems, best.enough]).toEqual([['turned-away', null, null], true]);
    const crops = await best.crops();
    expect(crops.map(({ length }) => length < 30_000)).toEqual([true, true]);
    return (await Promise.all(crops.map((crop) => service.read(crop)))).filter(isFace);
  }

  it("tells a swap of person from a seat's crops", async () => {
    const checkIn = await seatsFaces(candidateLook, 0);
    expect(decideRecheck(new Scorer(), await seatsFaces(candidateLook, 10), checkIn).decision).toBe('match');
    expect(decideRecheck(new Scorer(), await seatsFaces(standInLook, 10), checkIn).decision).toBe('mismatch');
  });

  it('loses no photo when its process is killed', async () => {
    await service.start();
    const killed = service.pid as number;
    const reading = [service.read(photo), service.read(photo)];
    process.kill(killed, 'SIGKILL');
    expect((await Promise.all(reading)).map(isFace)).toEqual([true, true]);
    expect(service.pid).not.toBe(killed);
  });

  it('refuses what is too large or too much at once, and answers the rest when it closes', async () => {
    expect(await service.read(new Uint8Array(PHOTO_BYTES_AT_MOST + 1))).toBe('too-large');
    const waiting = Array.from({ length: 600 }, () => service.read(photo));
    expect(await service.read(photo)).toBe('busy');
    service.close();
    expect(new Set(await Promise.all(waiting))).toEqual(new Set(['failed']));
    expect(service.pid).toBeUndefined();
  });
});
