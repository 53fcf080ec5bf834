import { dot } from '../statistics.ts';

/** A face as numbers, of unit length, so that the dot product of two is their cosine. It identifies a person. */
export type Embedding = Float32Array;

export function unit(vector: Float32Array): Embedding {
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((value) => value / length);
}

export function average(vectors: readonly Float32Array[]): Float32Array {
  const mean = new Float32Array(vectors[0].length);
  for (const vector of vectors) for (let at = 0; at < mean.length; at++) mean[at] += vector[at] / vectors.length;
  return mean;
}
