import type { Flag } from '../protocol/flag.ts';
import type { HidingMode } from '../protocol/rules.ts';
import type { HiddenJpeg } from '../vision/hiding/hidden-frame.ts';
import { ClipCutter, type Cut } from './clips/clip-cutter.ts';
import { encodeVideo } from './clips/video-writer.ts';
import type { HubLink } from './link/hub-link.ts';
import { ANALYSIS_FPS } from './worker/messages.ts';

/** Sends flags and their clips. It lives outside the worker, so that both outlast a crash. */
export class FlagRecorder {
  readonly #link: Pick<HubLink, 'sendFlag' | 'sendClip'>;
  readonly #log: (line: string) => void;
  readonly #cutter = new ClipCutter<HiddenJpeg>();
  readonly #open = new Map<string, Flag>();
  #latest: { t: number; mode: HidingMode } | undefined;
  /** Clips are encoded one at a time: each encoder takes tens of megabytes. */
  #encoding = Promise.resolve();

  constructor(link: Pick<HubLink, 'sendFlag' | 'sendClip'>, log: (line: string) => void) {
    this.#link = link;
    this.#log = log;
  }

  record(t: number, mode: HidingMode, frame: HiddenJpeg | null, flags: readonly Flag[]): void {
    this.#latest = { t, mode };
    for (const flag of flags) {
      if (flag.end === null) this.#open.set(flag.id, flag);
      else this.#open.delete(flag.id);
      this.#link.sendFlag(flag);
    }
    this.#encode(this.#cutter.step(t, frame, flags), mode);
  }

  /** Ends the open flags where sight of them ended. Resolves once every clip so far is in the outbox. */
  breakOff(): Promise<void> {
    if (this.#latest) {
      const { t, mode } = this.#latest;
      const ended = [...this.#open.values()].map((flag) => ({ ...flag, end: Math.max(flag.start, t) }));
      this.record(t, mode, null, ended);
      this.#encode(this.#cutter.finish(), mode);
    }
    return this.#encoding;
  }

  #encode(cuts: readonly Cut<HiddenJpeg>[], mode: HidingMode): void {
    for (const { flagId, frames } of cuts) {
      const span = { start: frames[0].t, end: frames[frames.length - 1].t + 1 / ANALYSIS_FPS };
      this.#encoding = this.#encoding
        .then(async () => this.#link.sendClip({ flagId, mode, ...span, mp4: await encodeVideo(frames, ANALYSIS_FPS) }))
        .catch(({ message }: Error) => this.#log(`A flag was sent without its clip: ${message}`));
    }
  }
}
