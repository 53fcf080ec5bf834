import { Matrix, solve } from 'ml-matrix';
import type { Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';
import { dot } from '../statistics.ts';
import { rawGaze, VIEWING_DISTANCE_CM } from './raw-gaze.ts';
import type { Example, GazeSample } from './sample.ts';

type NoseTerm = 'nx' | 'ny' | 'nz';

/** The paper's five models: each is linear in the raw gaze point and in these coordinates of the nose. */
export const LINEAR_TERMS = {
  'lm(x,y)': [],
  'lm(x,y,nx)': ['nx'],
  'lm(x,y,ny)': ['ny'],
  'lm(x,y,nx,ny)': ['nx', 'ny'],
  'lm(x,y,nx,ny,nz)': ['nx', 'ny', 'nz'],
} as const satisfies Record<string, readonly NoseTerm[]>;

export interface LinearModel {
  readonly name: keyof typeof LINEAR_TERMS;
  readonly neutral: NeutralPose;
  /** For x and for y: the constant, the raw point, then the nose's terms. */
  readonly weights: readonly number[][];
}

function termsOf(name: LinearModel['name'], sample: GazeSample, neutral: NeutralPose): number[] {
  const raw = rawGaze(sample, neutral);
  const noseCm: Record<NoseTerm, number> = {
    nx: (sample.nose.x - neutral.centre.x) / sample.scale,
    ny: (sample.nose.y - neutral.centre.y) / sample.scale,
    nz: VIEWING_DISTANCE_CM * (neutral.scale / sample.scale - 1),
  };
  return [1, raw.x, raw.y, ...LINEAR_TERMS[name].map((term) => noseCm[term])];
}

export function fitLinear(name: LinearModel['name'], examples: readonly Example[], neutral: NeutralPose): LinearModel {
  const terms = new Matrix(examples.map(({ sample }) => termsOf(name, sample, neutral)));
  const targets = new Matrix(examples.map(({ target }) => [target.x, target.y]));
  // By SVD, because a head that never moved makes the terms dependent.
  return { name, neutral, weights: solve(terms, targets, true).transpose().to2DArray() };
}

export function predictLinear({ name, neutral, weights }: LinearModel, sample: GazeSample): Point {
  const terms = termsOf(name, sample, neutral);
  return { x: dot(weights[0], terms), y: dot(weights[1], terms) };
}

/** How many centimetres the estimate moves for each one that the head does. */
export function swayOf({ weights }: LinearModel): number {
  return Math.hypot(...weights.flatMap((axis) => axis.slice(3)));
}
