import type { Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';
import { type AppearanceModel, fitAppearance, predictAppearance } from './appearance-model.ts';
import { fitLinear, LINEAR_TERMS, type LinearModel, predictLinear } from './linear-model.ts';
import { rawGaze } from './raw-gaze.ts';
import { type Example, eyesAreShut, type GazeSample } from './sample.ts';

export type GazeModel = LinearModel | AppearanceModel;

export const gazeModelNames = [...Object.keys(LINEAR_TERMS), 'appearance'] as GazeModel['name'][];

/** Raw gaze, with the neutral pose taken to be looking at the middle of the screen. */
export function untrainedModel(neutral: NeutralPose): LinearModel {
  const { x, y } = rawGaze(neutral, neutral);
  const weights = [
    [-x, 1, 0],
    [-y, 0, 1],
  ];
  return { name: 'lm(x,y)', neutral, weights };
}

export function fitGaze(name: GazeModel['name'], examples: readonly Example[], neutral: NeutralPose): GazeModel {
  return name === 'appearance' ? fitAppearance(examples, neutral) : fitLinear(name, examples, neutral);
}

/** Centimetres right of and below the middle of the screen. Shut eyes are taken to point where the head does. */
export function predictGaze(model: GazeModel, sample: GazeSample): Point {
  const { neutral } = model;
  if (eyesAreShut(sample, neutral)) return predictLinear(untrainedModel(neutral), { ...sample, eyes: neutral.eyes });
  return model.name === 'appearance' ? predictAppearance(model, sample) : predictLinear(model, sample);
}
