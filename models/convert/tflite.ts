import { concat, elementwise, floats, node, type Value } from './graph.ts';
import { anchorRows, channelMeans, conv, padChannels, pool, prelu, resize, type Window } from './layers.ts';
import { transposed } from './numbers.ts';
import type { Table, TfliteModel, TfliteOperator, TfliteTensor } from './tflite-file.ts';

/** Builds an operator's result. `input(n)` is the value of its nth input. */
export type Translation = (operator: TfliteOperator, input: (position: number) => Value) => Value;

const FUSED_RELU = 1;
const FUSED_RELU6 = 3;

function activate(value: Value, activation: number): Value {
  if (activation === FUSED_RELU6) return elementwise('Clip', value, floats([0], []), floats([6], []));
  if (activation > FUSED_RELU) throw new Error(`Fused activation ${activation} has no translation.`);
  return activation ? elementwise('Relu', value) : value;
}

function windowOf(options: Table): Window {
  return { padding: options.byte(0) ? 0 : 'same', stride: options.int(1) };
}

function convolution(filterAxes: readonly number[], activationField: number): Translation {
  return ({ inputs: [, filters, bias], options }, input) =>
    activate(
      conv(input(0), transposed(filters, filterAxes), bias, windowOf(options())),
      options().byte(activationField),
    );
}

/** Each covers the forms that the pinned models use. */
const TRANSLATIONS: Readonly<Record<string, Translation>> = {
  ADD: ({ options }, input) => activate(elementwise('Add', input(0), input(1)), options().byte(0)),
  CONCATENATION: (_, input) => concat([input(0), input(1)], 1),
  CONV_2D: convolution([0, 3, 1, 2], 3),
  DEPTHWISE_CONV_2D: convolution([3, 0, 1, 2], 4),
  FULLY_CONNECTED: ({ inputs: [, { data, shape }, bias] }, input) =>
    conv(input(0), floats(data, [...shape, 1, 1]), bias),
  HARD_SWISH: (_, input) => elementwise('HardSwish', input(0)),
  LOGISTIC: (_, input) => elementwise('Sigmoid', input(0)),
  MAX_POOL_2D: ({ options }, input) => pool('MaxPool', input(0), options().int(3), windowOf(options())),
  MEAN: (_, input) => channelMeans(input(0)),
  MUL: (_, input) => elementwise('Mul', input(0), input(1)),
  PAD: ({ output }, input) => padChannels(input(0), output.shape[3]),
  PRELU: ({ inputs }, input) => prelu(input(0), inputs[1].data),
  RELU: (_, input) => elementwise('Relu', input(0)),
  RESHAPE: ({ output }, input) => anchorRows(input(0), output.shape[2]),
  RESIZE_BILINEAR: ({ inputs, output }, input) => resize(input(0), output.shape[1] / inputs[0].shape[1]),
  Convolution2DTransposeBias: ({ inputs: [, filters, bias] }, input) => {
    const [, , height, width] = input(0).shape;
    const inputs = [input(0), transposed(filters, [3, 0, 1, 2]), floats(bias.data)];
    return node('ConvTranspose', inputs, [1, 1, 2 * height, 2 * width], { strides: [2, 2] });
  },
};

/** Returns a function that gives any tensor of the model as a channels-first value computed from `image`. */
export function translator(
  model: TfliteModel,
  image: Value,
  overrides: Readonly<Record<string, Translation>> = {},
): (tensor: TfliteTensor) => Value {
  const producers = new Map(model.operators.map((operator) => [operator.output, operator]));
  const values = new Map([[model.input, image]]);
  return function translate(tensor: TfliteTensor): Value {
    const known = values.get(tensor);
    if (known) return known;
    const operator = producers.get(tensor);
    if (!operator) return tensor;
    const translation = overrides[operator.type] ?? TRANSLATIONS[operator.type];
    if (!translation) throw new Error(`TensorFlow Lite's ${operator.type} has no translation.`);
    const value = translation(operator, (position) => translate(operator.inputs[position]));
    values.set(tensor, value);
    return value;
  };
}
