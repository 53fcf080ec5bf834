import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Outbox } from '../../protocol/outbox.ts';
import { scratchFolder } from '../support/scratch.ts';
import { avatarFrame, sampleMp4 } from '../support/test-centre.ts';
import { candidate, countMarks, markedJpeg, markedPicture, PLANTED } from './planted-marks.ts';
import {
  decodeVideo,
  exhibitsIn,
  findEmbedding,
  findInClip,
  findInFrame,
  findPlainFrames,
  findWords,
} from './planted-scan.ts';
import { runPlantedSitting } from './planted-sitting.ts';

type Sitting = Awaited<ReturnType<typeof runPlantedSitting>>;

async function leaksOf({ frames, clips, received, innerWords, files, logs, faces }: Sitting) {
  const people = [PLANTED.forename, PLANTED.surname, PLANTED.studentId];
  return {
    frames: (await Promise.all(frames.map(findInFrame))).flat(),
    clips: clips.flatMap(findInClip),
    elsewhere: await findPlainFrames(received.filter(({ where }) => !/\/frames\/|\/clips\/|^clip of/.test(where))),
    words: findWords(received, [...Object.values(PLANTED), ...innerWords]),
    files: await findPlainFrames([...files, ...logs]),
    embeddings: faces.embeddings.flatMap((embedding) => findEmbedding([...received, ...files, ...logs], embedding)),
    logs: findWords(logs, people),
    seatFiles: findWords(
      // The config is the test's own, and names the video.
      files.filter(({ where }) => where.startsWith('seat/') && where !== 'seat/agent.json'),
      people,
    ),
  };
}

describe('a sitting with planted pixels, names, numbers, seat labels and host names', { timeout: 600_000 }, () => {
  it('shows a proctor none of them, and leaves no plain frame in a file or log', async ({ annotate }) => {
    const sitting = await runPlantedSitting({ careless: false });
    const { frames, clips, received, responses, files, tempFiles, plainClip, faces } = sitting;

    expect(Object.values(await leaksOf(sitting)).flat()).toEqual([]);
    // A file that came and went could not be searched.
    expect(tempFiles).toEqual([]);

    // What was planted did go in, and the search did reach the places that matter.
    expect(countMarks(decodeVideo(plainClip))).toBeGreaterThan(10_000);
    expect(countMarks(await sharp(faces.crops[0]).raw().toBuffer())).toBeGreaterThan(100);
    expect(findWords(files, [PLANTED.surname])).toContain(`hub/hub.sqlite (candidates): ${PLANTED.surname}`);
    expect(files.map(({ where }) => where)).toEqual(
      expect.arrayContaining([
        'seat/outbox.sqlite-wal',
        'hub/hub.sqlite-wal',
        'backup.age',
        'restored/hub.sqlite (clips)',
      ]),
    );
    expect(String(responses[0].bytes)).toMatch(/^HTTP\/1.1 200.*<script/s);
    await annotate(`${received.length} things received, ${frames.length} frames and ${clips.length} clips among them`);
  });

  it('is caught with hiding switched off, a name in its title and its own host name shown', async () => {
    const leaks = await leaksOf(await runPlantedSitting({ careless: true }));

    expect(leaks.frames).toContainEqual(expect.stringMatching(/frames\/.*: marked pixels/));
    expect(leaks.clips).toContain('clip of manual: marked pixels');
    expect(leaks.words).toContainEqual(expect.stringMatching(`/wall: ${PLANTED.surname}`));
    expect(leaks.words).toContain(`certificate: ${PLANTED.hubHost}`);
  });
});

describe('the search', () => {
  it('finds a plain frame in a file, a log, a database row and the write-ahead log after its deletion', async () => {
    const folder = scratchFolder();
    const [jpeg, small] = await Promise.all([markedJpeg().toBuffer(), markedJpeg().resize(320, 240).toBuffer()]);
    const noise = Buffer.from('some other bytes ');
    const planted = {
      'base64.log': `frame=data:image/jpeg;base64,${small.toString('base64')}\n`,
      'buffer.json': JSON.stringify(small),
      'crop.png': await markedJpeg().resize(112, 112).png().toBuffer(),
      'hex.log': `frame ${small.toString('hex')}\n`,
      'inside.bin': Buffer.concat([noise, small, noise]),
      'raw.bin': Buffer.concat([noise, markedPicture().rgb]),
      'video.tmp': sampleMp4(undefined, small),
    };
    const innocent = { 'avatar.jpg': avatarFrame().jpeg, 'avatar.mp4': sampleMp4() };
    for (const [name, bytes] of Object.entries({ ...planted, ...innocent })) writeFileSync(join(folder, name), bytes);
    const rows = { kept: small, 'deleted-frame': jpeg, 'deleted-clip': sampleMp4(undefined, jpeg) };
    for (const [id, payload] of Object.entries(rows)) {
      const outbox = new Outbox(join(folder, id));
      onTestFinished(() => outbox.close());
      outbox.add({ id, channel: 'clip', payload });
      if (id !== 'kept') outbox.remove(id);
    }

    const found = await findPlainFrames(exhibitsIn(folder));
    const inDatabases = ['kept (deliveries)', 'deleted-frame-wal', 'deleted-clip-wal'];
    expect(found).toEqual(expect.arrayContaining([...Object.keys(planted), ...inDatabases]));
    expect(found.filter((where) => where in innocent)).toEqual([]);
  });

  it.each(['utf8', 'utf16le', 'base64', 'hex'] as const)('finds a name written as %s', (encoding) => {
    const name = `for ${candidate.name.toUpperCase()}`;
    const bytes = encoding.startsWith('utf')
      ? Buffer.from(name, encoding)
      : Buffer.from(Buffer.from(name).toString(encoding));
    expect(findWords([{ where: 'here', bytes }], [PLANTED.surname])).toEqual([`here: ${PLANTED.surname}`]);
  });

  it('finds an embedding as bytes, base64 or JSON', () => {
    const numbers = Float32Array.of(0.123456, -0.034567, 0.005678, 0.4, 0.5);
    const bytes = Buffer.from(numbers.buffer);
    const forms = {
      bytes,
      base64: bytes.toString('base64'),
      json: JSON.stringify([...numbers]),
      other: '[0.1234,0.5]',
    };
    const exhibits = Object.entries(forms).map(([where, form]) => ({ where, bytes: Buffer.from(form) }));
    expect(findEmbedding(exhibits, bytes)).toEqual(['bytes', 'base64', 'json']);
  });

  it("finds a frame's and a clip's metadata", async () => {
    const jpeg = await markedJpeg()
      .greyscale()
      .withExif({ IFD0: { Artist: 'someone' } })
      .toBuffer();
    const bytes = Buffer.concat([jpeg, Buffer.from('more')]);
    expect(await findInFrame({ where: 'a', bytes })).toEqual(['a: segment e1', 'a: trailing bytes']);
    const mp4 = sampleMp4([
      '-c:v',
      'libx264',
      '-metadata',
      'title=someone',
      '-metadata',
      'creation_time=2020-01-01T00:00:00Z',
    ]);
    expect(findInClip({ where: 'a', bytes: mp4 })).toEqual(
      expect.arrayContaining(['a: box ©nam', 'a: a date', 'a: H.264 unit 6']),
    );
  });
});
