import type { RawFrame } from '../../vision/frame.ts';
import type { Lent } from './pixel-pool.ts';

/** The models work on crops of 192 to 416 pixels, so a larger frame costs time and shows them nothing more. */
export const LONG_SIDE_PIXELS = 640;

/** What a camera is asked for. Its driver gives the nearest size that it has. */
export interface CaptureSize {
  readonly width: number;
  readonly height: number;
}
export const WATCHING_SIZE: CaptureSize = { width: LONG_SIDE_PIXELS, height: 480 };
/** The print of a card at arm's length is too small to read at the other size. */
export const READING_SIZE: CaptureSize = { width: 1280, height: 720 };

/**
 * Upright RGB frames with square pixels, in time order, no longer than `LONG_SIDE_PIXELS` unless a camera was asked for
 * more. Read it once: leaving the loop releases it, and so does `close()`, which ends a loop in progress.
 */
export interface FrameSource extends AsyncIterable<RawFrame & Lent> {
  /** Frames that fell due while the reader was busy. Only live sources drop. */
  readonly dropped: number;
  /** How many frames a recording should give, where it says so. */
  readonly expectedFrames?: number;
  /** A folder's images, in the order of its frames. */
  readonly files?: readonly string[];
  close(): Promise<void>;
}

/** A source that drops nothing. `release` must unblock `frames`, and may be called more than once. */
export function sourceOf(
  frames: AsyncIterable<RawFrame> | Iterable<RawFrame>,
  { expectedFrames, release }: { expectedFrames?: number; release?: () => Promise<void> } = {},
): FrameSource {
  let closed = false;
  async function close(): Promise<void> {
    closed = true;
    await release?.();
  }
  return {
    dropped: 0,
    expectedFrames,
    close,
    async *[Symbol.asyncIterator](): AsyncGenerator<RawFrame> {
      try {
        if (closed) return;
        for await (const frame of frames) {
          if (closed) return;
          yield frame;
        }
      } catch (error) {
        // Closing cuts the input off, which is no fault of the input.
        if (!closed) throw error;
      } finally {
        await close();
      }
    },
  };
}
