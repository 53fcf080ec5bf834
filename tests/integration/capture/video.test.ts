import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { openSource } from '../../../agent/capture/frame-source.ts';
import { scratchPaths } from '../../support/scratch.ts';
import { colourAt, ffmpeg, H264, refusal, secondsShown, take, testCard } from './test-card.ts';

const at = scratchPaths();
const open = (path: string) => openSource({ kind: 'video', path }, { fps: 10 });
const read = async (path: string) => take(await open(path));

beforeAll(() => {
  ffmpeg(...testCard({ seconds: 1 }), ...H264, at('plain.mp4'));
});

describe('a video', () => {
  it.each([
    ['4K', '3840x2160', 'null', 'yuv420p', [640, 360]],
    ['portrait', '720x1280', 'null', 'yuv420p', [360, 640]],
    ['odd-sized', '333x251', 'null', 'yuv444p', [333, 251]],
    ['anamorphic', '360x288', 'setsar=64/45', 'yuv420p', [512, 288]],
    ['10-bit', '320x240', 'null', 'yuv420p10le', [320, 240]],
    ['greyscale', '320x240', 'null', 'gray', [320, 240]],
  ])('that is %s gets square RGB pixels', async (name, size, filter, format, [width, height]) => {
    ffmpeg(...testCard({ size, filter, seconds: 0.2 }), ...H264, '-pix_fmt', format, at(`${name}.mkv`));
    const frames = await read(at(`${name}.mkv`));
    expect(frames).toHaveLength(2);
    expect(frames[0]).toMatchObject({ width, height, rgb: { length: width * height * 3 } });
    expect(colourAt(frames[0], 0.2, 0.2)).toBe(format === 'gray' ? 'grey' : 'red');
  });

  it('is turned as its rotation flag says', async () => {
    // A quarter turn clockwise, written into the track's matrix because ffmpeg's option for it differs by version.
    const bytes = readFileSync(at('plain.mp4'));
    const matrix = bytes.indexOf('tkhd') + 44;
    for (const [index, value] of [0, 1, 0, -1, 0].entries()) bytes.writeInt32BE(value * 65536, matrix + 4 * index);
    writeFileSync(at('turned.mp4'), bytes);
    const [frame] = await read(at('turned.mp4'));
    expect(frame).toMatchObject({ width: 240, height: 320 });
    expect([colourAt(frame, 0.8, 0.2), colourAt(frame, 0.8, 0.8)]).toEqual(['red', 'blue']);
  });

  it('with a variable rate keeps true time', async () => {
    const filter = "select='lt(t,1)+not(mod(n,15))'";
    ffmpeg(...testCard({ fps: 30, seconds: 3, filter }), '-vsync', 'vfr', ...H264, at('variable.mkv'));
    const frames = await read(at('variable.mkv'));
    expect(frames.length).toBeGreaterThanOrEqual(25);
    for (const { t, ...picture } of frames) {
      expect(Math.abs(secondsShown(picture) - (t < 1 ? t : Math.floor(t * 2) / 2))).toBeLessThan(0.09);
    }
  });

  it('whose size changes midway keeps true time', async () => {
    const part = (size: string, filter: string) => ffmpeg(...testCard({ size, filter }), ...H264, '-f', 'h264', '-');
    const parts = [part('320x240', 'trim=0:1'), part('160x120', 'trim=1:2,setpts=PTS-STARTPTS')];
    writeFileSync(at('resized.h264'), Buffer.concat(parts));
    ffmpeg('-r', '10', '-i', at('resized.h264'), '-c', 'copy', at('resized.mp4'));
    const frames = await read(at('resized.mp4'));
    expect(frames.length).toBeOneOf([20, 21, 22]);
    for (const frame of frames) expect(Math.abs(secondsShown(frame) - frame.t)).toBeLessThan(0.25);
  });

  it('whose second half was never downloaded fails there', async () => {
    ffmpeg(...testCard({ seconds: 6 }), ...H264, '-movflags', '+faststart', at('hollow.mp4'));
    const bytes = readFileSync(at('hollow.mp4'));
    writeFileSync(at('hollow.mp4'), bytes.fill(0, Math.round(bytes.length * 0.6)));
    expect(await refusal(read(at('hollow.mp4')))).toMatch(/cannot be decoded past/);
  });

  it('that a browser recorded, with no duration, is read to its end', async () => {
    writeFileSync(at('streamed.webm'), ffmpeg(...testCard(), '-c:v', 'libvpx', '-live', '1', '-f', 'webm', '-'));
    expect(await read(at('streamed.webm'))).toHaveLength(20);
  });

  it('whose picture starts after its sound keeps the time that a player shows', async () => {
    const sound = ['-f', 'lavfi', '-i', 'sine=d=2'];
    ffmpeg(...sound, '-itsoffset', '1', '-i', at('plain.mp4'), '-c:v', 'copy', '-c:a', 'flac', at('late.mkv'));
    const frames = await read(at('late.mkv'));
    expect(secondsShown(frames[15])).toBeCloseTo(0.5, 1);
  });

  it('whose sound outlasts its picture is not taken for truncated', async () => {
    ffmpeg(...testCard({ seconds: 1 }), '-f', 'lavfi', '-i', 'sine=d=5', ...H264, '-c:a', 'flac', at('sound.mkv'));
    expect(await read(at('sound.mkv'))).toHaveLength(10);
  });

  it.each(['-y.mp4', 'pipe:0', '100%d.mp4', `it's "é" $x.mp4`, 'Packet corrupt.mp4'])(
    'may be named %s',
    async (name) => {
      copyFileSync(at('plain.mp4'), at(name));
      expect(await read(relative('.', at(name)))).toHaveLength(10);
    },
  );

  it('loops with its clock running on', async () => {
    const frames = await take(await openSource({ kind: 'video', path: at('plain.mp4') }, { fps: 10, loop: true }), 25);
    expect(frames[24].t).toBe(2.4);
    expect(secondsShown(frames[24])).toBeCloseTo(0.4, 1);
  });
});

describe('bad input is refused on opening', () => {
  it.each([
    ['index-last.mp4', []],
    ['faststart.mp4', ['-movflags', '+faststart']],
    ['fragmented.mp4', ['-movflags', 'frag_keyframe+empty_moov']],
    ['cut.mkv', []],
    ['cut.avi', []],
  ])('when %s is cut short', async (name, options) => {
    ffmpeg('-f', 'lavfi', '-i', 'testsrc2=d=3:s=320x240', ...H264, ...options, at(name));
    const whole = readFileSync(at(name));
    for (const share of [0.5, 0.9]) {
      writeFileSync(at(name), whole.subarray(0, whole.length * share));
      expect(await refusal(open(at(name)))).toMatch(/truncated/);
    }
  });

  it.each([
    ['empty.mp4', '', /is empty/],
    ['prose.mp4', 'Not a video at all. '.repeat(200), /not a video/],
    ['notes.txt', 'ffmpeg can draw text as a video.\n'.repeat(200), /not a video/],
    ['line\nbreak.bin', '\0'.repeat(4000), /not a video/],
  ])('for %j', async (name, content, message) => {
    writeFileSync(at(name), content);
    expect(await refusal(open(at(name)))).toMatch(message);
  });

  it('for a missing file, a folder, sound alone and an image', async () => {
    ffmpeg('-f', 'lavfi', '-i', 'sine=d=1', at('sound.wav'));
    ffmpeg(...testCard(), '-frames:v', '1', at('card.png'));
    expect(await refusal(open(at('absent.mp4')))).toMatch(/absent.mp4" does not exist/);
    expect(await refusal(open(at()))).toMatch(/not a file/);
    expect(await refusal(open(at('sound.wav')))).toMatch(/not a video/);
    expect(await refusal(open(at('card.png')))).toMatch(/is an image/);
  });
});
