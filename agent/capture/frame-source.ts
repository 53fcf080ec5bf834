import type { RawFrame } from '../../vision/frame.ts';
import { openCamera } from './camera.ts';
import { openFolder } from './folder.ts';
import type { CaptureSize, FrameSource } from './frames.ts';
import { playLive } from './live.ts';
import { openRtsp } from './rtsp.ts';
import { openVideo } from './video.ts';

export type { FrameSource } from './frames.ts';

export type SourceSpec =
  | { readonly kind: 'video' | 'folder'; readonly path: string }
  | { readonly kind: 'rtsp'; readonly url: string }
  | { readonly kind: 'camera'; readonly device: string; readonly identity?: string };

export interface SourceOptions {
  readonly fps: number;
  /** Plays a video or folder as a camera would. Cameras and RTSP streams are always live. */
  readonly live?: boolean;
  /** Starts a video or folder again whenever it ends. */
  readonly loop?: boolean;
  /** A camera is asked for it. Other video is scaled down to fit its width. */
  readonly cameraSize?: CaptureSize;
}

/** Opens a source of frames. Input that cannot be used is a `UserError`, here or while reading. */
export async function openSource(
  spec: SourceSpec,
  { fps, live, loop, cameraSize }: SourceOptions,
): Promise<FrameSource> {
  if (spec.kind === 'camera') return openCamera(spec.device, fps, cameraSize, spec.identity);
  if (spec.kind === 'rtsp') return openRtsp(spec.url, fps, cameraSize?.width);
  const open = (): Promise<FrameSource> =>
    spec.kind === 'video' ? openVideo(spec.path, fps, live, cameraSize?.width) : openFolder(spec.path, fps);
  const recording = loop ? looped(await open(), open, fps) : await open();
  return live ? playLive(recording, fps) : recording;
}

function looped(first: FrameSource, reopen: () => Promise<FrameSource>, fps: number): FrameSource {
  let lap = first;
  let closed = false;
  return {
    dropped: 0,
    async *[Symbol.asyncIterator](): AsyncGenerator<RawFrame> {
      let count = 0;
      while (!closed) {
        for await (const frame of lap) yield { ...frame, t: count++ / fps };
        if (!closed) lap = await reopen();
      }
    },
    close(): Promise<void> {
      closed = true;
      return lap.close();
    },
  };
}
