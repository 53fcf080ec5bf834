import { feedFrameOf } from '../../vision/hiding/feed-frame.ts';
import type { HiddenFrame, HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';

/** Picks the frames that go to the hub. An avatar that has not moved is not compressed again. */
export class FeedFrames {
  readonly #fps: number;
  #slot: number | undefined;
  #last: { readonly rgba: Uint8Array; readonly small: boolean; readonly frame: HiddenJpeg } | undefined;

  constructor(fps: number) {
    this.#fps = fps;
  }

  /** Undefined until the next one is due. */
  async of(live: HiddenFrame, small: boolean): Promise<HiddenJpeg | undefined> {
    const { t, rgba } = live;
    const slot = Math.floor(t * this.#fps);
    if (slot === this.#slot) return undefined;
    this.#slot = slot;
    if (this.#last?.rgba !== rgba || this.#last.small !== small) {
      this.#last = { rgba, small, frame: await feedFrameOf(live, small) };
    }
    return { ...this.#last.frame, t };
  }
}
