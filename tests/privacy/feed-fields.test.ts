import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { isInVocabulary } from '../../hub/feed/vocabulary.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { openDesk } from '../support/proctor-desk.ts';
import { scratchFolder } from '../support/scratch.ts';
import { avatarFrame, clipOf, openCentre, sampleFlag, sampleMp4 } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

it('passes on nothing that a seat puts in ids, text, or the metadata of frames and clips', async () => {
  const mark = 'Zzmark';
  const centre = await openCentre(
    { pagesDirectory: scratchFolder() },
    { room: mark, site: { url: `https://exam.example/${mark}` }, materials: ['notes', 'calculator'] },
  );
  const feed = await openDesk(centre.invitation);
  await feed.client.subscribeAsync('#');
  const { link, attempt, keepSending, delivered } = await centre.seat(mark);

  const tagged = await sharp(avatarFrame().jpeg)
    .withExif({ IFD0: { Artist: mark } })
    .toBuffer();
  const jpeg = Buffer.concat([tagged, Buffer.from(mark)]);
  const mp4 = sampleMp4([
    ...['-f', 'lavfi', '-i', 'sine=d=1', '-c:v', 'libx264', '-metadata', `title=${mark}`],
    ...['-metadata:s:v', `handler_name=${mark}`, '-metadata:s:v', `encoder=${mark}`],
    ...['-bsf:v', `h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+${mark}`],
  ]);
  const flag = sampleFlag({
    reason: `Cannot open the camera of ${mark}`,
    thresholds: { [mark]: 1, minSeconds: 2 },
    models: { [mark]: '1', 'face-mesh': mark },
  });
  for (const planted of [tagged, mp4]) expect(planted.includes(mark)).toBe(true);
  expect(mp4.includes('mp4a')).toBe(true);
  keepSending({}, { ...avatarFrame(), jpeg } as HiddenJpeg);
  link.sendFlag(flag);
  link.sendClip({
    ...clipOf(flag, mp4),
    gaze: [
      [1.23456, 4, 4],
      [0.5, -4, 5],
      [599, 1, 1],
    ],
  });
  await delivered();
  await eventually(() => expect(feed.flags()[0].clip && feed.under('frames/').length).toBeGreaterThan(0));

  await eventually(() => expect(feed.clip(feed.flags()[0].id)).toBeDefined());
  expect(await feed.ask({ action: 'message', pseudonym: attempt.pseudonym, text: `Is this ${mark}?` })).toBeNull();
  const failure = await fetch(centre.hub.urls.proctors);
  const received = [
    ...feed.messages.flatMap(({ topic, payload }) => [topic, payload.toString('latin1')]),
    await failure.text(),
  ].join('\n');
  expect(failure.status).toBe(500);
  expect(received).toContain(attempt.pseudonym);
  expect(received).toContain('avc1');
  const secrets = [mark, flag.id, attempt.id, 'mp4a', 'detectorsOff', 'invigil-hub-'];
  expect(secrets.filter((secret) => received.includes(secret))).toEqual([]);
  expect(JSON.parse(String(feed.under('gaze/')[0].payload))).toEqual([
    [0.5, -4, 5],
    [1.2, 4, 4],
  ]);
  expect(feed.wall()).toEqual({
    ...{ title: 'Statistics 101', hiding: 'avatar', paperAllowed: false, materials: ['calculator', 'notes'] },
    ...{ clipsOnly: false, at: expect.any(Number), candidates: expect.any(Array) },
  });
  expect(feed.flags()[0]).toMatchObject({ reason: 'Looked off the screen', thresholds: { minSeconds: 2 } });
});

it('knows the words of every reason and threshold that the detectors give', () => {
  const folder = join(import.meta.dirname, '../../vision/anomaly');
  const source = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('\n')
    .replace(/\/\*.*?\*\/|\/\/[^\n]*|new \w*Error\([^\n]*/gs, '');
  const sentences = [...source.matchAll(/['`]((?:[A-Z][a-z]*|\$\{reason\},) [^'`\n]+)['`]/g)].map(([, text]) =>
    text.replace(/\$\{\w+\}/g, 'left'),
  );
  const names = [...source.matchAll(/thresholds(?::| =) \{([^}]*)\}/g)].flatMap(([, fields]) =>
    [...fields.matchAll(/(\w+):/g)].map(([, name]) => name),
  );
  expect(Math.min(sentences.length, names.length)).toBeGreaterThan(3);
  expect([...sentences, ...names].filter((text) => !isInVocabulary(text))).toEqual([]);
});
