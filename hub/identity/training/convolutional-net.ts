/**
 * The classifier of the Virtual University of Côte d'Ivoire, scaled down: a depthwise-separable convolution, a standard
 * one, batch normalisation, ReLU and softmax. TensorFlow's wasm backend has no gradient for a convolution's filters, so
 * each is trained as a matrix product over patches, and exported as the convolution that it equals.
 */
import * as tf from '@tensorflow/tfjs-core';
import { elementwise, encodeOnnx, floats, matMul, node, reshape, transpose } from '../../../models/convert/graph.ts';
import { conv, imageInput } from '../../../models/convert/layers.ts';
import { transposed, type Weights } from '../../../models/convert/numbers.ts';
import { TO_ONNX_FILTERS } from '../../../models/convert/tfjs-weights.ts';
import type { Preprocessing } from '../../../models/manifest.ts';
import { dot } from '../../../vision/statistics.ts';
import { valuesOf } from './fit.ts';

const DEPTHWISE = { side: 5, stride: 2, filtersAChannel: 4 };
const POINTWISE_CHANNELS = 16;
/** Its stride is its side, so that its patches are a mere reshape of the layer before. */
const STANDARD = { side: 3, channels: 32 };
const CELLS_A_SIDE = 7;
const SIDE = (CELLS_A_SIDE * STANDARD.side - 1) * DEPTHWISE.stride + DEPTHWISE.side;
const TAPS = DEPTHWISE.side ** 2;
const DEPTHWISE_CHANNELS = 3 * DEPTHWISE.filtersAChannel;
const FEATURES = CELLS_A_SIDE ** 2 * STANDARD.channels;
const EPSILON = 1e-3;
const MOMENTUM = 0.95;
const DROPOUT = 0.5;

export const NET_INPUT: Preprocessing = {
  width: SIDE,
  height: SIDE,
  order: 'rgb',
  mean: [0, 0, 0],
  deviation: [255, 255, 255],
  border: 'edge',
};

/** For each number of each patch, where it lies in the input's planes. Patches come cell by cell. */
function patchPlaces(): Int32Array {
  const grid = (side: number, step: number): number[] =>
    Array.from({ length: side ** 2 }, (_, at) => step * (Math.floor(at / side) * SIDE + (at % side)));
  const within = (outer: number[], inner: number[]): number[] =>
    outer.flatMap((start) => inner.map((offset) => start + offset));
  const levels = [
    grid(CELLS_A_SIDE, STANDARD.side * DEPTHWISE.stride),
    grid(STANDARD.side, DEPTHWISE.stride),
    [0, SIDE ** 2, 2 * SIDE ** 2],
    grid(DEPTHWISE.side, 1),
  ];
  return Int32Array.from(levels.reduce(within));
}

/** Each colour brought to mean 0 and variance 1, so that exposure does not count. */
function evened(planes: Float32Array): Float32Array {
  const even = planes.slice();
  for (let start = 0; start < even.length; start += SIDE ** 2) {
    const plane = even.subarray(start, start + SIDE ** 2);
    let sum = 0;
    for (let at = 0; at < plane.length; at++) sum += plane[at];
    const mean = sum / plane.length;
    const spread = Math.sqrt(dot(plane, plane) / plane.length - mean ** 2 + EPSILON);
    for (let at = 0; at < plane.length; at++) plane[at] = (plane[at] - mean) / spread;
  }
  return even;
}

function gather(from: Float32Array, places: Int32Array, to: Float32Array): void {
  for (let at = 0; at < places.length; at++) to[at] = from[places[at]];
}

function randomWeights(inputs: number, outputs: number, seed: number): tf.Variable {
  return tf.variable(tf.randomNormal([inputs, outputs], 0, Math.sqrt(1 / inputs), 'float32', seed));
}

function shaped(tensor: tf.Tensor, shape = tensor.shape): Weights {
  return { shape, data: valuesOf(tensor) };
}

export class ConvolutionalNet {
  readonly #places = patchPlaces();
  readonly #depthwise = randomWeights(TAPS, DEPTHWISE_CHANNELS, 1);
  /** Lets each depthwise filter see its own colour alone. */
  readonly #ownColour = tf
    .buffer(
      [3 * TAPS, DEPTHWISE_CHANNELS],
      'float32',
      Float32Array.from({ length: 3 * TAPS * DEPTHWISE_CHANNELS }, (_, at) =>
        Number(
          Math.floor(at / DEPTHWISE_CHANNELS / TAPS) ===
            Math.floor((at % DEPTHWISE_CHANNELS) / DEPTHWISE.filtersAChannel),
        ),
      ),
    )
    .toTensor();
  readonly #pointwise = randomWeights(DEPTHWISE_CHANNELS, POINTWISE_CHANNELS, 2);
  readonly #standard = randomWeights(STANDARD.side ** 2 * POINTWISE_CHANNELS, STANDARD.channels, 3);
  readonly #gain = tf.variable(tf.ones([STANDARD.channels]));
  readonly #offset = tf.variable(tf.zeros([STANDARD.channels]));
  readonly #mean = tf.variable(tf.zeros([STANDARD.channels]), false);
  readonly #variance = tf.variable(tf.ones([STANDARD.channels]), false);
  readonly #dense: tf.Variable;
  /** Megabytes for each batch, which the backend copies into its own memory at once. */
  #scratch = new Float32Array();
  #steps = 0;

  constructor(people: number) {
    this.#dense = randomWeights(FEATURES, people, 4);
  }

  get weights(): tf.Variable[] {
    return [this.#depthwise, this.#pointwise, this.#standard, this.#gain, this.#offset, this.#dense];
  }

  /** Of pictures sampled as `NET_INPUT` says. */
  logits(pictures: readonly Float32Array[], training: boolean): tf.Tensor {
    const depthwise = tf.mul(tf.concat([this.#depthwise, this.#depthwise, this.#depthwise]), this.#ownColour);
    const separable = tf.relu(tf.matMul(tf.matMul(this.#patches(pictures), depthwise), this.#pointwise));
    const sums = tf.matMul(tf.reshape(separable, [-1, this.#standard.shape[0]]), this.#standard);
    const { mean, variance } = training ? this.#batchMoments(sums) : { mean: this.#mean, variance: this.#variance };
    const gain = tf.mul(this.#gain, tf.rsqrt(tf.add(variance, EPSILON)));
    const features = tf.reshape(tf.relu(tf.add(tf.mul(sums, gain), tf.sub(this.#offset, tf.mul(mean, gain)))), [
      -1,
      FEATURES,
    ]);
    return tf.matMul(training ? tf.dropout(features, DROPOUT, undefined, ++this.#steps) : features, this.#dense);
  }

  toOnnx(): Uint8Array {
    const image = imageInput(NET_INPUT);
    const epsilon = { epsilon: { float: EPSILON } };
    const even = node('InstanceNormalization', [image, floats([1, 1, 1]), floats([0, 0, 0])], image.shape, epsilon);
    const filters = (weights: tf.Tensor, side: number): Weights =>
      transposed(
        shaped(weights, [side, side, weights.shape[0] / side ** 2, weights.shape[1] as number]),
        TO_ONNX_FILTERS,
      );
    const depthwise = conv(even, filters(this.#depthwise, DEPTHWISE.side), null, { stride: DEPTHWISE.stride });
    const separable = elementwise('Relu', conv(depthwise, filters(this.#pointwise, 1), null));
    const sums = conv(separable, filters(this.#standard, STANDARD.side), null, { stride: STANDARD.side });
    const moments = [this.#gain, this.#offset, this.#mean, this.#variance].map((each) => shaped(each));
    const active = elementwise('Relu', node('BatchNormalization', [sums, ...moments], sums.shape, epsilon));
    const logits = matMul(reshape(transpose(active, [0, 2, 3, 1]), [1, FEATURES]), shaped(this.#dense));
    return encodeOnnx(image, { people: elementwise('Softmax', logits) }, false);
  }

  #batchMoments(sums: tf.Tensor): { mean: tf.Tensor; variance: tf.Tensor } {
    const moments = tf.moments(sums, 0);
    for (const [running, latest] of [
      [this.#mean, moments.mean],
      [this.#variance, moments.variance],
    ] as const) {
      running.assign(tf.add(tf.mul(running, MOMENTUM), tf.mul(latest, 1 - MOMENTUM)));
    }
    return moments;
  }

  #patches(pictures: readonly Float32Array[]): tf.Tensor {
    const size = pictures.length * this.#places.length;
    if (this.#scratch.length < size) this.#scratch = new Float32Array(size);
    for (const [index, planes] of pictures.entries()) {
      gather(evened(planes), this.#places, this.#scratch.subarray(index * this.#places.length));
    }
    return tf.tensor2d(this.#scratch.subarray(0, size), [size / (3 * TAPS), 3 * TAPS]);
  }
}
