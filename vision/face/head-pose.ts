import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { clamp, DEGREES_PER_RADIAN } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { loadCanonicalFace } from './canonical.ts';

const AXES = [0, 1, 2];
/** The mesh flattens a face as it turns away: a turn of 60° reads as 48°. */
const YAW_SHORTFALL_PER_DEGREE = 0.005;

export type HeadFit = Pick<Face, 'head' | 'centre' | 'scale'>;

/** Fits an average head to the rigid parts of a face, by the weighted orthogonal Procrustes method. */
export class HeadFitter {
  private readonly anchors: { landmark: number; weight: number; offset: number[] }[];
  /** Where the anchors' middle lies in the average head, whose origin is the middle of the skull. */
  private readonly middle: number[];
  private readonly spread: number;

  constructor() {
    const { points, weights } = loadCanonicalFace();
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    this.middle = AXES.map(
      (axis) => weights.reduce((sum, weight, at) => sum + weight * points[3 * at + axis], 0) / total,
    );
    this.anchors = [...weights.keys()]
      .filter((landmark) => weights[landmark] > 0)
      .map((landmark) => ({
        landmark,
        weight: weights[landmark] / total,
        offset: AXES.map((axis) => points[3 * landmark + axis] - this.middle[axis]),
      }));
    this.spread = this.anchors.reduce((sum, { weight, offset }) => sum + weight * Math.hypot(...offset) ** 2, 0);
  }

  fit(landmarks: Float32Array): HeadFit {
    const covariance = AXES.map(() => [0, 0, 0]);
    const seenMiddle = [0, 0, 0];
    for (const { landmark, weight, offset } of this.anchors) {
      for (const row of AXES) {
        const weighted = weight * landmarks[3 * landmark + row];
        seenMiddle[row] += weighted;
        for (const column of AXES) covariance[row][column] += weighted * offset[column];
      }
    }
    const svd = new SingularValueDecomposition(new Matrix(covariance));
    const rotation = svd.leftSingularVectors.mmul(svd.rightSingularVectors.transpose()).to2DArray();
    const scale = svd.diagonal.reduce((sum, value) => sum + value, 0) / this.spread;
    const [x, y] = [0, 1].map(
      (row) => seenMiddle[row] - scale * AXES.reduce((sum, axis) => sum + rotation[row][axis] * this.middle[axis], 0),
    );
    const meshYaw = Math.atan2(rotation[0][2], rotation[2][2]) * DEGREES_PER_RADIAN;
    const head = {
      yaw: clamp(meshYaw * (1 + YAW_SHORTFALL_PER_DEGREE * Math.abs(meshYaw)), -90, 90),
      pitch: Math.asin(rotation[1][2]) * DEGREES_PER_RADIAN,
      roll: Math.atan2(rotation[1][0], rotation[1][1]) * DEGREES_PER_RADIAN,
    };
    return { head, centre: { x, y }, scale };
  }
}
