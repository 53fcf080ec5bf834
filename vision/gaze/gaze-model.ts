import type { Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';
import { rawGaze } from './raw-gaze.ts';
import type { GazeSample } from './sample.ts';

export interface GazeModel {
  readonly neutral: NeutralPose;
}

export function untrainedModel(neutral: NeutralPose): GazeModel {
  return { neutral };
}

/** Centimetres right of and below the middle of the screen. */
export function predictGaze({ neutral }: GazeModel, sample: GazeSample): Point {
  const [now, usual] = [rawGaze(sample, neutral), rawGaze(neutral, neutral)];
  return { x: now.x - usual.x, y: now.y - usual.y };
}
