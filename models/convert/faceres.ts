/** HSE FaceRes, a MobileNet. Only its trunk is built: the heads that guess age and gender are left out. */
import { floats, node, type Value } from './graph.ts';
import { channelMeans, conv } from './layers.ts';
import { transposed, type Weights } from './numbers.ts';
import { readTfjsWeights, TO_ONNX_FILTERS } from './tfjs-weights.ts';

const BLOCK_STRIDES = [1, 2, 1, 2, 1, 2, 1, 1, 1, 1, 1, 2, 1];

export function faceResOutputs([json, file]: readonly Uint8Array[], image: Value): Record<string, Value> {
  const weights = readTfjsWeights(JSON.parse(new TextDecoder().decode(json)).weightsManifest[0], file);

  function layer(input: Value, name: string, filters: Weights, stride: number): Value {
    const sums = conv(input, filters, weights(`${name}_bn/batchnorm_1/sub`), { stride, padding: 'same' });
    return node('Clip', [sums, floats([0], []), floats([6], [])], sums.shape);
  }

  function standard(input: Value, name: string, stride: number): Value {
    return layer(input, name, transposed(weights(`${name}/convolution/merged_input`), TO_ONNX_FILTERS), stride);
  }

  function block(input: Value, stride: number, at: number): Value {
    const name = `conv_dw_${at + 1}`;
    const { shape, data } = weights(`${name}/depthwise_kernel`);
    const gains = weights(`${name}_bn/batchnorm_1/mul`).data;
    const filters = { shape, data: data.map((weight, index) => weight * gains[index % gains.length]) };
    return standard(layer(input, name, transposed(filters, [2, 3, 0, 1]), stride), `conv_pw_${at + 1}`, 1);
  }

  return { embedding: channelMeans(BLOCK_STRIDES.reduce(block, standard(image, 'conv1', 2))) };
}
