import type { RawFrame } from '../../vision/frame.ts';
import type { Point } from '../../vision/geometry.ts';
import { type FrameSource, openSource } from '../capture/frame-source.ts';
import { sourceOf } from '../capture/frames.ts';
import { playLive } from '../capture/live.ts';
import type { Input } from '../config.ts';
import { ANALYSIS_FPS } from './messages.ts';

/** Opens a seat's input as a live source with no end. Only a drawn candidate has a use for `shownDot`. */
export async function openInput(input: Input, shownDot: () => Point | null): Promise<FrameSource> {
  if (input.kind !== 'rehearsal') return openSource(input, { fps: ANALYSIS_FPS, live: true, loop: true });
  const [{ Performer }, { looks }, { parts }] = await Promise.all([
    import('../../rehearsal/performer.ts'),
    import('../../rehearsal/looks.ts'),
    import('../../rehearsal/parts.ts'),
  ]);
  const performer = new Performer(looks[input.look], parts[input.part]);
  const { followsDots } = input;
  function* frames(): Generator<RawFrame> {
    for (let tick = 0; ; tick++) {
      if (followsDots) performer.lookAt(shownDot());
      const t = tick / ANALYSIS_FPS;
      yield { kind: 'raw', t, ...performer.frameAt(t) };
    }
  }
  return playLive(sourceOf(frames()), ANALYSIS_FPS);
}

export async function readOneFrame(input: Input): Promise<void> {
  for await (const _ of await openInput(input, () => null)) return;
}
