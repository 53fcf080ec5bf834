import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { isInVocabulary } from '../../hub/feed/vocabulary.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { signedIn } from '../support/proctor-client.ts';
import {
  avatarFrame,
  clipOf,
  eventually,
  openCentre,
  sampleFlag,
  sampleMp4,
  scratchFolder,
  watchFeed,
} from '../support/test-centre.ts';

it('passes on nothing that a seat puts in ids, text, or the metadata of frames and clips', async () => {
  const mark = 'Zzmark';
  const centre = await openCentre({ pagesDirectory: scratchFolder() });
  const [feed, proctor] = [await watchFeed(centre.invitation, '#'), await signedIn(centre.invitation)];
  const stream = await proctor.get('/api/events');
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
  link.sendClip(clipOf(flag, mp4));
  await delivered();
  await eventually(() => expect(feed.flags()[0].clip && feed.frames().length).toBeGreaterThan(0));

  const clip = Buffer.from(await (await proctor.get(`/api/clips/${feed.flags()[0].id}`)).arrayBuffer());
  const failure = await proctor.get('/');
  await proctor.call('DELETE', '/api/session');
  const received = [
    ...feed.messages.flatMap(({ topic, payload }) => [topic, payload.toString('latin1')]),
    await stream.text(),
    await failure.text(),
    clip.toString('latin1'),
  ].join('\n');
  expect(failure.status).toBe(500);
  expect(received).toContain(attempt.pseudonym);
  expect(received).toContain('avc1');
  const secrets = [mark, flag.id, attempt.id, 'mp4a', 'detectorsOff', 'invigil-hub-'];
  expect(secrets.filter((secret) => received.includes(secret))).toEqual([]);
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
