/** dlib's face ResNet-29. Its package holds weights only, so the network is laid out here. */
import { elementwise, floats, integers, matMul, node, reshape, type Value } from './graph.ts';
import { channelMeans, conv, padChannels, pool, type Window } from './layers.ts';
import { transposed } from './numbers.ts';
import { readTfjsWeights, TO_ONNX_FILTERS } from './tfjs-weights.ts';

const BLOCKS = [
  ...['conv32_1', 'conv32_2', 'conv32_3'],
  ...['conv64_down', 'conv64_1', 'conv64_2', 'conv64_3'],
  ...['conv128_down', 'conv128_1', 'conv128_2'],
  ...['conv256_down', 'conv256_1', 'conv256_2', 'conv256_down_out'],
];

/** dlib adds tensors of unequal size as if the smaller ended in zeros. */
function addPadded(main: Value, skip: Value): Value {
  const lacking = skip.shape[2] - main.shape[2];
  const shape = [1, main.shape[1], ...skip.shape.slice(2)];
  return elementwise(
    'Add',
    lacking ? node('Pad', [main, integers([0, 0, 0, 0, 0, 0, lacking, lacking])], shape) : main,
    skip.shape[1] < shape[1] ? padChannels(skip, shape[1]) : skip,
  );
}

export function dlibOutputs([list, file]: readonly Uint8Array[], image: Value): Record<string, Value> {
  const weights = readTfjsWeights(JSON.parse(new TextDecoder().decode(list))[0], file);

  /** A convolution with the affine layer after it folded in. */
  function layer(input: Value, name: string, window: Window): Value {
    const { shape, data } = weights(`${name}/conv/filters`);
    const gains = weights(`${name}/scale/weights`).data;
    const offsets = weights(`${name}/scale/biases`).data;
    const filters = { shape, data: data.map((weight, at) => weight * gains[at % gains.length]) };
    const bias = weights(`${name}/conv/bias`).data.map((each, at) => each * gains[at] + offsets[at]);
    return conv(input, transposed(filters, TO_ONNX_FILTERS), floats(bias), window);
  }

  function block(input: Value, name: string): Value {
    const halves = name.includes('_down');
    const first = elementwise('Relu', layer(input, `${name}/conv1`, halves ? { stride: 2 } : { padding: 1 }));
    const skip = halves ? pool('AveragePool', input, 2, { stride: 2 }) : input;
    return elementwise('Relu', addPadded(layer(first, `${name}/conv2`, { padding: 1 }), skip));
  }

  const stem = pool('MaxPool', elementwise('Relu', layer(image, 'conv32_down', { stride: 2 })), 3, { stride: 2 });
  const features = channelMeans(BLOCKS.reduce(block, stem));
  return { embedding: matMul(reshape(features, features.shape.slice(0, 2)), weights('fc')) };
}
