import { type FrameSource, openSource } from '../capture/frame-source.ts';
import type { CaptureSize } from '../capture/frames.ts';
import type { Input } from '../config.ts';
import type { Shown } from './drawn-input.ts';
import { ANALYSIS_FPS } from './messages.ts';

/** Opens a seat's input as a live source with no end. Only a drawn candidate has a use for what is `shown`. */
export async function openInput(input: Input, shown: () => Shown, cameraSize?: CaptureSize): Promise<FrameSource> {
  if (input.kind === 'rehearsal') return (await import('./drawn-input.ts')).openDrawn(input, shown);
  return openSource(input, { fps: ANALYSIS_FPS, live: true, loop: true, cameraSize });
}

export async function readOneFrame(input: Input): Promise<void> {
  for await (const _ of await openInput(input, () => ({ dot: null }))) return;
}
