import * as tf from '@tensorflow/tfjs-core';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { dot, mean } from '../../../vision/statistics.ts';
import { type Projection, thinned } from '../scorer.ts';
import { byPerson, type Example, indexOfLargest } from './examples.ts';
import { type Batch, type CurvePoint, columnsOf, learn, matrix, pick, type Report, seeded } from './fit.ts';

/** Yaqub, Mohanty and Suleiman's sizes and margin. */
const HEAD = { inputs: 128, outputs: 64, margin: 0.2 };
const TRIPLETS_A_STEP = 250;
/** Enough to find 128 components in. */
const COMPONENT_PHOTOS = 400;
/** A stranger drawn at random is nearly always beyond the margin and teaches nothing, so the likest of some is used. */
const STRANGERS_DRAWN = 8;

/** max(0, ‖a − p‖² − ‖a − n‖² + margin) on unit vectors. The paper prints a plus, which would pull strangers in too. */
export function tripletLosses(anchor: tf.Tensor, positive: tf.Tensor, negative: tf.Tensor): tf.Tensor {
  const apart = (other: tf.Tensor): tf.Tensor => tf.sum(tf.square(tf.sub(anchor, other)), 1);
  return tf.relu(tf.add(tf.sub(apart(positive), apart(negative)), HEAD.margin));
}

/** The embeddings' mean and main directions, which bring any embedder to the head's 128 inputs. */
function principalComponents(examples: readonly Example[]): { centre: tf.Tensor; axes: tf.Tensor } {
  const all = matrix(thinned(examples, COMPONENT_PHOTOS).map(({ embedding }) => embedding));
  const centre = tf.mean(all, 0, true);
  const centred = tf.sub(all, centre);
  const gram = new Matrix(tf.matMul(centred, tf.transpose(centred)).arraySync() as number[][]);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });
  const largest = realEigenvalues.map((value, at) => ({ value, at })).sort((a, b) => b.value - a.value);
  const mixes = largest
    .filter(({ value }) => value > 1e-5 * largest[0].value)
    .slice(0, HEAD.inputs)
    .map(({ value, at }) => Float32Array.from(eigenvectorMatrix.getColumn(at), (share) => share / Math.sqrt(value)));
  return { centre, axes: tf.transpose(tf.matMul(matrix(mixes), centred)) };
}

export async function trainHead(
  training: readonly Example[],
  heldOut: readonly Example[],
  report: Report,
): Promise<{ head: Projection; curve: CurvePoint[] }> {
  const { centre, axes } = principalComponents(training);
  const all = [...training, ...heldOut];
  const reduced = columnsOf(
    tf.transpose(tf.matMul(tf.sub(matrix(all.map(({ embedding }) => embedding)), centre), axes)),
  );
  const photos = all.map(({ person }, at) => ({ person, inputs: reduced[at] }));
  const known = photos.slice(0, training.length);
  const albums = new Map(byPerson(known).map((album) => [album[0].person, album]));
  const anchors = known.filter(({ person }) => albums.get(person)?.length !== 1);
  const laterAnchors = photos.slice(training.length).filter(({ person }) => albums.has(person));
  // It starts as the 64 largest components, which already tell people apart.
  const weights = tf.variable(tf.eye(reduced[0].length, HEAD.outputs));

  function triplets(from: typeof photos, random: () => number): Batch {
    const rows = Array.from({ length: TRIPLETS_A_STEP }, () => {
      const anchor = pick(from, random);
      const positive = pick(albums.get(anchor.person)?.filter((photo) => photo !== anchor) ?? [], random);
      const strangers: typeof photos = [];
      while (strangers.length < STRANGERS_DRAWN)
        strangers.push(...[pick(known, random)].filter(({ person }) => person !== anchor.person));
      const likeness = strangers.map(({ inputs }) => dot(inputs, anchor.inputs));
      return [anchor, positive, strangers[indexOfLargest(likeness)]];
    });
    const [anchor, positive, negative] = [0, 1, 2].map((role) => {
      const outputs = tf.matMul(matrix(rows.map((row) => row[role].inputs)), weights);
      return tf.mul(outputs, tf.rsqrt(tf.add(tf.sum(tf.square(outputs), 1, true), 1e-12)));
    });
    const losses = tripletLosses(anchor, positive, negative);
    return {
      loss: tf.mean(losses),
      accuracy: mean(Array.from(losses.dataSync(), (loss) => Number(loss < HEAD.margin))),
    };
  }

  const random = seeded(1);
  const curve = await learn(
    {
      ...{ name: 'Siamese head', weights: [weights], epochs: 30, stepsAnEpoch: 10, learningRate: 0.001 },
      step: () => triplets(anchors, random),
      heldOut: () => triplets(laterAnchors, seeded(2)),
    },
    report,
  );
  const rows = columnsOf(tf.matMul(axes, weights));
  return { head: { rows, bias: Float32Array.from(rows, (row) => -dot(row, centre.dataSync())) }, curve };
}
