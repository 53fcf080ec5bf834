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

/** Whether the squared distance is at most `limit`. It stops at the number that settles it. */
export function liesWithin(limit: number, a: Float32Array, b: Float32Array): boolean {
  let sum = 0;
  for (let at = 0; at < a.length && sum <= limit; at++) sum += (a[at] - b[at]) * (a[at] - b[at]);
  return sum <= limit;
}

/** For JSON: exact, and far quicker to read back than its numbers written out. */
export function toBase64({ buffer, byteOffset, byteLength }: Embedding): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString('base64');
}

export function fromBase64(text: string): Embedding {
  return new Float32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
}
