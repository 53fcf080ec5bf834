import type { HidingMode } from '../../protocol/rules.ts';

export const HIDDEN_WIDTH = 320;
export const HIDDEN_HEIGHT = 240;

declare const madeByHider: unique symbol;

/** A frame that a proctor may see, small enough to keep in a ring or pass between processes. */
export interface HiddenJpeg {
  /** Not exported and never set, so nothing but the hider's own cast makes one of these. */
  readonly [madeByHider]: true;
  /** How this frame was really drawn, which is `avatar` whenever `mask` or `blur` was in doubt. */
  readonly mode: HidingMode;
  readonly t: number;
  readonly width: number;
  readonly height: number;
  readonly jpeg: Buffer;
}

/** Its `jpeg` is compressed when first read, and spreading the frame reads it. */
export interface HiddenFrame extends HiddenJpeg {
  /** The picture before compression. Frames that look the same may share it, so never write to it. */
  readonly rgba: Uint8Array;
}

export function withoutRgba({ rgba: _, ...rest }: HiddenFrame): HiddenJpeg {
  return rest;
}
