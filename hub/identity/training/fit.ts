import '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
// Registers the gradients, which the core package's Node build lacks.
import '@tensorflow/tfjs-layers';
import { mean, meanFields } from '../../../vision/statistics.ts';

export interface Measure {
  readonly loss: number;
  readonly accuracy: number;
}

export interface CurvePoint {
  readonly epoch: number;
  readonly training: Measure;
  readonly heldOut: Measure;
}

export type Report = (line: string) => Promise<void>;

export interface Batch {
  readonly loss: tf.Scalar;
  readonly accuracy: number;
}

export interface Lesson {
  readonly name: string;
  readonly weights: tf.Variable[];
  readonly epochs: number;
  readonly stepsAnEpoch: number;
  readonly learningRate: number;
  /** Draws a batch of its own. */
  step(): Batch;
  heldOut(): Batch;
}

/**
 * The wasm backend multiplies several times faster when neither matrix is marked as transposed, and the built-in
 * gradient marks one. This one holds only for plain products of two matrices, which are all that is trained here.
 */
const PRODUCT_GRADIENT: tf.GradConfig = {
  kernelName: tf.BatchMatMul,
  inputsToSave: ['a', 'b'],
  gradFunc(change, [a, b], { transposeA, transposeB }) {
    if (transposeA || transposeB || a.rank !== 2 || b.rank !== 2)
      throw new Error('Only plain products can be trained.');
    return {
      a: () => tf.matMul(change as tf.Tensor, tf.transpose(b)),
      b: () => tf.matMul(tf.transpose(a), change as tf.Tensor),
    };
  },
};

export async function startTensorFlow(): Promise<void> {
  tf.registerGradient(PRODUCT_GRADIENT);
  await tf.setBackend('wasm');
}

/** Numbers from 0 to 1, the same on every run, so that a training can be repeated. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function pick<Item>(items: readonly Item[], random: () => number): Item {
  return items[Math.floor(random() * items.length)];
}

export function matrix(rows: readonly Float32Array[]): tf.Tensor2D {
  const data = new Float32Array(rows.length * rows[0].length);
  for (const [at, row] of rows.entries()) data.set(row, at * row.length);
  return tf.tensor2d(data, [rows.length, rows[0].length]);
}

export function valuesOf(tensor: tf.Tensor): Float32Array {
  return Float32Array.from(tensor.dataSync());
}

export function columnsOf(weights: tf.Tensor): Float32Array[] {
  return tf.tidy(() => tf.unstack(tf.transpose(weights)).map(valuesOf));
}

export function classified(logits: tf.Tensor, people: readonly number[]): Batch {
  const named = tf.argMax(logits, 1).dataSync();
  const wanted = tf.oneHot(tf.tensor1d([...people], 'int32'), logits.shape[1] as number);
  return {
    loss: tf.losses.softmaxCrossEntropy(wanted, logits),
    accuracy: mean(people.map((person, at) => Number(named[at] === person))),
  };
}

/** Adam for a fixed number of epochs. The held-out photos are only watched: they choose neither epoch nor weights. */
export async function learn(lesson: Lesson, report: Report): Promise<CurvePoint[]> {
  const optimiser = tf.train.adam(lesson.learningRate);
  const measure = ({ loss, accuracy }: Batch): Measure => ({ loss: loss.dataSync()[0], accuracy });
  const curve: CurvePoint[] = [];
  for (let epoch = 1; epoch <= lesson.epochs; epoch++) {
    const steps: Measure[] = [];
    const step = (): tf.Scalar => {
      const batch = lesson.step();
      steps.push(measure(batch));
      return batch.loss;
    };
    for (let at = 0; at < lesson.stepsAnEpoch; at++) optimiser.minimize(step, false, lesson.weights);
    const heldOut = tf.tidy(() => ({ ...measure(lesson.heldOut()) }));
    curve.push({ epoch, training: meanFields(steps), heldOut });
    await report(`${lesson.name}: epoch ${epoch} of ${lesson.epochs}`);
  }
  optimiser.dispose();
  return curve;
}
