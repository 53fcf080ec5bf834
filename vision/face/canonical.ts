import { readFileSync } from 'node:fs';
import { builtPath } from '../../models/runtime/built.ts';

/** MediaPipe's average face, looking straight at the camera. */
export interface CanonicalFace {
  /** 468 points as x, y, z in centimetres: x right, y down, z away from the camera. */
  readonly points: Float32Array;
  /** Each point's say in a rigid fit. Most are 0, because they move with expression. */
  readonly weights: Float32Array;
}

export function loadCanonicalFace(): CanonicalFace {
  const { points, weights } = JSON.parse(readFileSync(builtPath('canonical-face'), 'utf8'));
  return { points: Float32Array.from(points), weights: Float32Array.from(weights) };
}
