import { existsSync, mkdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ffmpegCamera, openCvCamera } from '../../../agent/capture/camera.ts';
import { type FrameSource, openSource } from '../../../agent/capture/frame-source.ts';
import { liveClock, playLive } from '../../../agent/capture/live.ts';
import { OPENCV_ADDON } from '../../../provisioning/setup/paths.ts';
import { scratchPaths } from '../../support/scratch.ts';
import { startRtspCamera } from './rtsp-camera.ts';
import { colourAt, ffmpeg, ffmpegsOf, H264, refusal, secondsShown, take, testCard } from './test-card.ts';

const at = scratchPaths();
const hasOpenCv = existsSync(OPENCV_ADDON) || Boolean(process.env.INVIGIL_REQUIRE_OPENCV);
const fps = 10;
let camera: Awaited<ReturnType<typeof startRtspCamera>>;

beforeAll(async () => {
  ffmpeg(...testCard({ size: '800x600', fps: 20, seconds: 3 }), ...H264, at('card.mp4'));
  ffmpeg(...testCard({ size: '640x480', seconds: 3 }), '-pix_fmt', 'yuv420p', '-f', 'rawvideo', at('card.yuv'));
  mkdirSync(at('images'));
  ffmpeg(...testCard({ size: '800x600', seconds: 3 }), at('images', '%d.jpg'));
  camera = await startRtspCamera('seat:secret');
});
afterAll(() => camera.unplug());

const video = { kind: 'video', path: at('card.mp4') } as const;
const folder = { kind: 'folder', path: at('images') } as const;

// Files stand in for the two kinds of camera: the code that reads them is the same, bar the driver's name.
const sources: { name: string; live: boolean; runs?: boolean; open(): Promise<FrameSource> | FrameSource }[] = [
  { name: 'video', live: false, open: () => openSource(video, { fps }) },
  { name: 'folder', live: false, open: () => openSource(folder, { fps }) },
  { name: 'live video', live: true, open: () => openSource(video, { fps, live: true, loop: true }) },
  { name: 'live folder', live: true, open: () => openSource(folder, { fps, live: true, loop: true }) },
  {
    name: 'RTSP',
    live: true,
    open: () => openSource({ kind: 'rtsp', url: `rtsp://seat:secret@${camera.host}/card` }, { fps }),
  },
  {
    name: 'ffmpeg camera',
    live: true,
    open: () => playLive(ffmpegCamera(at('card.yuv'), fps, ['-f', 'rawvideo', '-framerate', '10']), fps),
  },
  {
    name: 'OpenCV camera',
    live: true,
    runs: hasOpenCv,
    open: () => playLive(openCvCamera(at('card.mp4'), fps, 'ffmpeg'), fps),
  },
];

for (const { name, live, runs = true, open } of sources) {
  describe.runIf(runs)(name, () => {
    it('gives upright RGB frames that fit 640 pixels, each with pixels of its own, in time order', async () => {
      const before = liveClock();
      const frames = await take(await open(), 3);
      expect(frames).toHaveLength(3);
      for (const [index, frame] of frames.entries()) {
        expect(frame).toMatchObject({ kind: 'raw', height: frame.width * 0.75 });
        expect(frame.width).toBe(name === 'RTSP' ? 320 : 640);
        expect(frame.rgb).toHaveLength(frame.width * frame.height * 3);
        expect([colourAt(frame, 0.2, 0.2), colourAt(frame, 0.8, 0.2), colourAt(frame, 0.5, 0.8)]).toEqual([
          'red',
          'blue',
          'grey',
        ]);
        if (index > 0) expect(frame.t).toBeGreaterThan(frames[index - 1].t);
      }
      expect(secondsShown(frames[2])).not.toBe(secondsShown(frames[0]));
      if (live) expect(frames.every(({ t }) => t >= before && t <= liveClock() + 0.01)).toBe(true);
    });

    it(live ? 'drops and counts what falls due while the reader blocks' : 'waits for a slow reader', async () => {
      const source = await open();
      const shown: number[] = [];
      for await (const frame of source) {
        if (shown.push(secondsShown(frame)) === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
        if (live && shown.length === 3) break;
      }
      if (live) expect(source.dropped).toBeGreaterThan(0);
      else {
        expect(source).toMatchObject({ dropped: 0, expectedFrames: 30 });
        expect(shown.map((seconds) => Math.abs(Math.round(seconds * fps)))).toEqual([...Array(30).keys()]);
      }
    });

    it('ends quietly when closed in mid-read, and leaves no process', async () => {
      const source = await open();
      const frames = source[Symbol.asyncIterator]();
      await frames.next();
      const waiting = frames.next();
      await source.close();
      await source.close();
      await waiting;
      expect((await frames.next()).done).toBe(true);
      expect(ffmpegsOf()).toEqual([]);
    });

    it('gives nothing once closed', async () => {
      const source = await open();
      await source.close();
      expect(await take(source)).toEqual([]);
    });
  });
}

describe.runIf(hasOpenCv)('OpenCV', () => {
  it('thins a faster camera to the rate asked for, and takes its end for a fault', async () => {
    const late: number[] = [];
    const reading = async () => {
      for await (const frame of openCvCamera(at('card.mp4'), 5, 'ffmpeg')) late.push(frame.t - secondsShown(frame));
    };
    expect(await refusal(reading())).toMatch(/stopped giving pictures/);
    expect(late.length).toBeOneOf([15, 16]);
    expect(Math.max(...late.map(Math.abs))).toBeLessThan(0.16);
  });
});
