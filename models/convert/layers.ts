/**
 * Image layers over [1, channels, height, width]. ONNX Runtime runs convolutions and pools in a blocked layout, and
 * copies a tensor out of it and back around any other operator, so these are written as convolutions where possible.
 */
import type { InputSize } from '../manifest.ts';
import { elementwise, floats, node, reshape, transpose, type Value } from './graph.ts';
import type { Weights } from './numbers.ts';

export interface Window {
  readonly stride?: number;
  /** Pixels on every side, or TensorFlow's SAME, which puts an odd pixel last. */
  readonly padding?: number | 'same';
}

export function imageInput({ width, height }: InputSize): Value {
  return { shape: [1, 3, height, width] };
}

function slide(
  image: Value,
  kernel: readonly number[],
  { stride = 1, padding = 0 }: Window,
): { size: number[]; attributes: Record<string, number[]> } {
  const before = image.shape.slice(2);
  const added = before.map((size, axis) =>
    padding === 'same' ? Math.max(0, (Math.ceil(size / stride) - 1) * stride + kernel[axis] - size) : 2 * padding,
  );
  const pads = [...added.map((total) => Math.floor(total / 2)), ...added.map((total) => Math.ceil(total / 2))];
  return {
    size: before.map((size, axis) => Math.floor((size + added[axis] - kernel[axis]) / stride) + 1),
    attributes: { kernel_shape: [...kernel], strides: [stride, stride], pads },
  };
}

/** `filters` are [outputs, inputs, height, width]; one input a filter makes it depthwise. */
export function conv(image: Value, filters: Weights, bias: Weights | null, window: Window = {}): Value {
  const [outputs, inputs, ...kernel] = filters.shape;
  const small = image.op === 'Resize' && image.inputs?.[0];
  // A pointwise convolution gives the same result before an enlargement, on a quarter of the pixels.
  if (small && kernel[0] === 1) return resize(conv(small, filters, bias), image.shape[2] / small.shape[2]);
  const { size, attributes } = slide(image, kernel, window);
  // An empty third input, unlike a missing one, would keep the node out of the blocked layout.
  return node('Conv', bias ? [image, filters, bias] : [image, filters], [1, outputs, ...size], {
    ...attributes,
    group: image.shape[1] / inputs,
  });
}

export function pool(op: 'MaxPool' | 'AveragePool', image: Value, side: number, window: Window): Value {
  const { size, attributes } = slide(image, [side, side], window);
  return node(op, [image], [1, image.shape[1], ...size], attributes);
}

export function channelMeans(image: Value): Value {
  return node('GlobalAveragePool', [image], [1, image.shape[1], 1, 1]);
}

function scaleChannels(image: Value, factors: Float32Array): Value {
  return conv(image, floats(factors, [factors.length, 1, 1, 1]), null);
}

/** Scaling by one moves a value into the blocked layout once; otherwise each residual sum after it leaves that layout. */
export function intoBlocks(image: Value): Value {
  return scaleChannels(image, new Float32Array(image.shape[1]).fill(1));
}

/** PReLU as x + (1 − a)·relu(−x). The runtime fuses the relu and the sum into the two convolutions. */
export function prelu(image: Value, slopes: Float32Array): Value {
  const flips = slopes.map(() => -1);
  const gains = slopes.map((slope) => 1 - slope);
  return elementwise('Add', scaleChannels(elementwise('Relu', scaleChannels(image, flips)), gains), image);
}

/** Appends channels of zeros. */
export function padChannels(image: Value, channels: number): Value {
  const inputs = image.shape[1];
  const identity = new Float32Array(channels * inputs);
  for (let channel = 0; channel < inputs; channel++) identity[channel * inputs + channel] = 1;
  return conv(image, floats(identity, [channels, inputs, 1, 1]), null);
}

/** Bilinear, with pixel centres at +0.5. */
export function resize(image: Value, factor: number): Value {
  const [, channels, height, width] = image.shape;
  const shape = [1, channels, height * factor, width * factor];
  return node('Resize', [image, null, floats([1, 1, factor, factor])], shape, { mode: 'linear' });
}

/** One row of `columns` numbers for each anchor, cell by cell. */
export function anchorRows(image: Value, columns: number): Value {
  return reshape(transpose(image, [0, 2, 3, 1]), [1, -1, columns]);
}
