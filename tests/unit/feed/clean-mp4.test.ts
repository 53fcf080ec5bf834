import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { encodeVideo } from '../../../agent/clips/video-writer.ts';
import { cleanMp4 } from '../../../hub/feed/clean-mp4.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { avatarFrame, sampleMp4 } from '../../support/test-centre.ts';

const SECRET = 'Ada Specimen';
let seatsClip: Buffer;

beforeAll(async () => {
  const frames = Array.from({ length: 60 }, (_, at) => ({ ...avatarFrame(at - 30), t: at / 10 }));
  seatsClip = await encodeVideo(frames, 10);
});

/** Each picture's time and checksum, as ffmpeg decodes them from that second on. */
function picturesOf(mp4: Buffer, from = 0) {
  const file = join(scratchFolder(), 'clip.mp4');
  writeFileSync(file, mp4);
  const args = ['-v', 'error', '-xerror', '-ss', `${from}`, '-i', file, '-an', '-f', 'framemd5', '-'];
  return execFileSync('ffmpeg', args, { encoding: 'utf8' }).match(/^0,.*/gm);
}

it("keeps every picture of a seat's clip at its time, and can be sought in", () => {
  const clean = cleanMp4(seatsClip);
  const pictures = picturesOf(clean);
  expect(pictures).toHaveLength(60);
  expect(pictures).toEqual(picturesOf(seatsClip));
  expect(picturesOf(clean, 5.5).map((line) => line.slice(-32))).toEqual(
    pictures.slice(55).map((line) => line.slice(-32)),
  );
  expect(cleanMp4(clean)).toEqual(clean);
});

it.each([[[]], [['-movflags', 'frag_keyframe+delay_moov']]])('leaves out sound, tags and SEI, given %j', (layout) => {
  const sent = sampleMp4([
    ...['-f', 'lavfi', '-t', '2', '-i', 'sine', '-c:v', 'libx264', '-g', '4', ...layout],
    ...['-metadata', `title=${SECRET}`, '-metadata:s:v', `handler_name=${SECRET}`],
  ]);
  const clean = cleanMp4(sent);
  const words = [SECRET, 'x264', 'Lavf', 'soun'];
  expect([sent, clean].map((mp4) => words.filter((word) => mp4.includes(word)))).toEqual([words, []]);
  const sums = (mp4: Buffer) => new Set(picturesOf(mp4).map((line) => line.slice(-32)));
  expect([sums(clean), picturesOf(clean).length]).toEqual([sums(sent), 10]);
});

it('refuses another codec, and a clip that is cut short', () => {
  expect(cleanMp4(sampleMp4(['-c:v', 'mpeg4']))).toBeNull();
  const whole = cleanMp4(seatsClip);
  for (let length = 0; length < whole.length; length += 97) expect(cleanMp4(whole.subarray(0, length))).toBeNull();
});

it('gives null or a clean file of bounded size, whatever is damaged', () => {
  const damage = fc.array(fc.tuple(fc.nat(2000), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff)), { minLength: 1 });
  const layouts = [seatsClip, cleanMp4(seatsClip)];
  fc.assert(
    fc.property(fc.nat(1), damage, (layout, changes) => {
      const mp4 = layouts[layout];
      const damaged = Buffer.from(mp4);
      for (const [at, byte] of changes) damaged[at] = byte;
      const clean = cleanMp4(damaged);
      if (!clean) return;
      expect(clean.length).toBeLessThan(2 * mp4.length);
      expect(cleanMp4(clean)?.equals(clean)).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
