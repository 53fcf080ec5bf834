import { type GazeTrace, maxTracePoints } from '../../protocol/gaze-trace.ts';
import type { Point } from '../../vision/geometry.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';

/** A hidden frame, with the place of its gaze marker in screen units if it has one. */
export type MarkedJpeg = HiddenJpeg & { readonly marker?: Point | null };

const STEPS_A_SCREEN = 8;

export function traceOf(frames: readonly Pick<MarkedJpeg, 't' | 'marker'>[]): GazeTrace {
  // Adding zero turns -0 into 0.
  const eighths = (screens: number): number => Math.round(screens * STEPS_A_SCREEN) + 0;
  return frames
    .flatMap(({ t, marker }): GazeTrace => {
      const seconds = Math.round((t - frames[0].t) * 10) / 10;
      return marker ? [[seconds, eighths(marker.x), eighths(marker.y)]] : [];
    })
    .slice(0, maxTracePoints);
}
