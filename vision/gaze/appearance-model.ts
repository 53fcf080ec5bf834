import { Matrix, solve } from 'ml-matrix';
import { distance, type Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';
import { dot, meanFields, median } from '../statistics.ts';
import { rawGaze } from './raw-gaze.ts';
import type { Example, GazeSample } from './sample.ts';

type Axis = keyof Point;

/**
 * Geometry, corrected by a Gaussian process on how the eyes look. The correction fades as the eyes or the posture
 * depart from the calibration's, so a shifted head and a look past the screen's edge are left to geometry.
 */
export interface AppearanceModel {
  readonly name: 'appearance';
  readonly neutral: NeutralPose;
  readonly known: readonly Features[];
  /** The usual squared distance between the eye patches of two dots. */
  readonly spacing: number;
  readonly meanTarget: Point;
  readonly meanRaw: Point;
  readonly weights: Readonly<Record<Axis, number[]>>;
}

interface Features {
  readonly raw: Point;
  readonly patches: GazeSample['eyePatches'];
  /** 0 in the calibration's posture, 1 after a small shift. */
  readonly strangeness: number;
}

/** What is believed before any dot is seen. Geometry is good across and weak downward, where the patches matter more. */
export const PRIORS = {
  x: { gainSpread: 0.2, correctionCm: 3.5, decay: 0.3, fading: 0.03 },
  y: { gainSpread: 0.3, correctionCm: 9, decay: 0.25, fading: 0.1 },
};
const NOISE_CM = 1.2;

/** Changes of posture that alter the eyes' look about equally. */
const SMALL_SHIFT = { yawDegrees: 9, pitchDegrees: 6, asideCm: 1.5, distanceShare: 0.05 } as const;

function featuresOf(sample: GazeSample, neutral: NeutralPose): Features {
  const strangeness =
    ((sample.head.yaw - neutral.head.yaw) / SMALL_SHIFT.yawDegrees) ** 2 +
    ((sample.head.pitch - neutral.head.pitch) / SMALL_SHIFT.pitchDegrees) ** 2 +
    (distance(sample.centre, neutral.centre) / neutral.scale / SMALL_SHIFT.asideCm) ** 2 +
    (Math.log(sample.scale / neutral.scale) / SMALL_SHIFT.distanceShare) ** 2;
  return { raw: rawGaze(sample, neutral), patches: sample.eyePatches, strangeness };
}

function patchDistance(a: Features, b: Features): number {
  let sum = 0;
  a.patches.forEach((patch, eye) => {
    const other = b.patches[eye];
    for (let at = 0; at < patch.length; at++) sum += (patch[at] - other[at]) ** 2;
  });
  return sum;
}

/** `apart` is the distance between their patches, in spacings. */
function covariance(axis: Axis, a: Features, b: Features, apart: number, meanRaw: Point): number {
  const { gainSpread, correctionCm, decay, fading } = PRIORS[axis];
  const gain = gainSpread ** 2 * (a.raw[axis] - meanRaw[axis]) * (b.raw[axis] - meanRaw[axis]);
  const trust = 1 / ((1 + fading * a.strangeness) * (1 + fading * b.strangeness));
  return NOISE_CM ** 2 + gain + trust * correctionCm ** 2 * Math.exp(-decay * apart);
}

export function fitAppearance(examples: readonly Example[], neutral: NeutralPose): AppearanceModel {
  const known = examples.map(({ sample }) => featuresOf(sample, neutral));
  const distances = known.map((a) => known.map((b) => patchDistance(a, b)));
  const spacing = Math.max(median(distances.flatMap((row, at) => row.slice(at + 1))), Number.EPSILON);
  const meanTarget = meanFields(examples.map(({ target }) => target));
  const meanRaw = meanFields(known.map(({ raw }) => raw));
  const weightsFor = (axis: Axis): number[] => {
    const covariances = known.map((a, row) =>
      known.map((b, column) => covariance(axis, a, b, distances[row][column] / spacing, meanRaw)),
    );
    const misses = examples.map(
      ({ target }, at) => target[axis] - meanTarget[axis] - (known[at].raw[axis] - meanRaw[axis]),
    );
    return solve(
      Matrix.eye(known.length)
        .mul(NOISE_CM ** 2)
        .add(covariances),
      Matrix.columnVector(misses),
    ).to1DArray();
  };
  return {
    name: 'appearance',
    neutral,
    known,
    spacing,
    meanTarget,
    meanRaw,
    weights: { x: weightsFor('x'), y: weightsFor('y') },
  };
}

export function predictAppearance(model: AppearanceModel, sample: GazeSample): Point {
  const { known, spacing, meanTarget, meanRaw, weights } = model;
  const seen = featuresOf(sample, model.neutral);
  const apart = known.map((other) => patchDistance(seen, other) / spacing);
  const along = (axis: Axis): number => {
    const covariances = known.map((other, at) => covariance(axis, seen, other, apart[at], meanRaw));
    return meanTarget[axis] + seen.raw[axis] - meanRaw[axis] + dot(weights[axis], covariances);
  };
  return { x: along('x'), y: along('y') };
}
