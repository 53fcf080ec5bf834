import * as tf from '@tensorflow/tfjs-core';
import { dot } from '../../../vision/statistics.ts';
import type { Projection } from '../scorer.ts';
import type { Example, Split } from './examples.ts';
import {
  type Batch,
  type CurvePoint,
  classified,
  columnsOf,
  learn,
  matrix,
  pick,
  type Report,
  seeded,
  valuesOf,
} from './fit.ts';

const BATCH = 64;

/** Softmax regression over the embeddings. */
export async function trainEmbeddingClassifier(
  { people, training, heldOut }: Split,
  report: Report,
): Promise<{ weights: Projection; curve: CurvePoint[] }> {
  const inputsOf = (examples: readonly Example[]): tf.Tensor2D => matrix(examples.map(({ embedding }) => embedding));
  // Faces differ little beside what they share, so that is taken off and the rest brought to unit length.
  const centre = tf.mean(inputsOf(training), 0);
  const gain = tf.rsqrt(tf.mean(tf.sum(tf.square(tf.sub(inputsOf(training), centre)), 1)));
  const weights = tf.variable(tf.zeros([centre.size, people]));
  const batch = (examples: readonly Example[]): Batch =>
    classified(
      tf.matMul(tf.mul(tf.sub(inputsOf(examples), centre), gain), weights),
      examples.map(({ person }) => person),
    );

  const random = seeded(3);
  const curve = await learn(
    {
      ...{ name: 'Classifier over embeddings', weights: [weights], epochs: 30, learningRate: 0.01 },
      stepsAnEpoch: Math.ceil(training.length / BATCH),
      step: () => batch(Array.from({ length: BATCH }, () => pick(training, random))),
      heldOut: () => batch(heldOut),
    },
    report,
  );
  const rows = columnsOf(tf.mul(weights, gain));
  return { weights: { rows, bias: Float32Array.from(rows, (row) => -dot(row, valuesOf(centre))) }, curve };
}
