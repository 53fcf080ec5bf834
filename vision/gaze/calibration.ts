import type { Point } from '../geometry.ts';
import { type Baseline, typicalHashOf, typicalPose, uncalibratedBaseline } from './baseline.ts';
import type { GazeSample } from './sample.ts';
import type { ScreenSize } from './screen.ts';

export interface Dot {
  /** In screen units. */
  readonly target: Point;
  /** Every frame with a face while the dot was shown, in order. */
  readonly samples: readonly GazeSample[];
}

export interface Calibration {
  readonly grade: 'good' | 'fair' | 'poor';
  /** The mean error on dots that were held out. */
  readonly errorCm: number;
  /** Null when no dot had a face. */
  readonly baseline: Baseline | null;
}

export function calibrate(dots: readonly Dot[], screen: ScreenSize): Calibration {
  const samples = dots.flatMap((dot) => dot.samples);
  if (samples.length === 0) return { grade: 'poor', errorCm: Infinity, baseline: null };
  const baseline = uncalibratedBaseline(typicalPose(samples), screen, typicalHashOf(samples));
  return { grade: 'poor', errorCm: Infinity, baseline: { ...baseline, grade: 'head-pose' } };
}
