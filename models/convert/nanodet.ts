/**
 * NanoDet, from a TensorFlow.js graph. That graph is channels-first and transposes around every convolution, pool
 * and resize, so dropping all of its transposes leaves a channels-first one. It is cut at the three head convolutions.
 */
import { OBJECT_CLASSES } from '../manifest.ts';
import { concat, elementwise, floats, node, type Value } from './graph.ts';
import { anchorRows, conv, pool, resize, type Window } from './layers.ts';
import { NANODET_RANGES } from './nanodet-ranges.ts';
import { transposed, type Weights } from './numbers.ts';
import { quantiseBefore } from './quantise.ts';
import { readTfjsWeights, TO_ONNX_FILTERS } from './tfjs-weights.ts';

interface GraphNode {
  readonly name: string;
  readonly op: string;
  readonly input: readonly string[];
  readonly attr: {
    readonly strides: { readonly list: { readonly i: readonly string[] } };
    readonly ksize: { readonly list: { readonly i: readonly string[] } };
    readonly alpha: { readonly f: number };
  };
}

const COCO_CLASSES = 80;
/** The side of the square that the graph's constant sizes were written for. */
const EXPORTED_SIDE = 416;

function pickOutputs({ shape, data }: Weights, outputs: readonly number[]): Weights {
  const size = data.length / shape[0];
  return floats(
    outputs.flatMap((output) => [...data.subarray(output * size, (output + 1) * size)]),
    shape.with(0, outputs.length),
  );
}

/** The head's last convolution for each grid, the finest first, in full precision. */
export function nanodetGrids([json, file]: readonly Uint8Array[], image: Value): Value[] {
  const { modelTopology, weightsManifest } = JSON.parse(new TextDecoder().decode(json));
  const weights = readTfjsWeights(weightsManifest[0], file);
  const nodes = new Map((modelTopology.node as GraphNode[]).map((each) => [each.name, each]));
  const values = new Map<GraphNode, Value>();

  function inputOf({ input }: GraphNode, position = 0): GraphNode {
    const source = nodes.get(input[position]) as GraphNode;
    return source.op === 'Transpose' ? inputOf(source) : source;
  }

  /** Takes in the padding that is a node of its own before a convolution or pool. */
  function windowed(layer: GraphNode): [Value, Window] {
    const source = inputOf(layer);
    const stride = Number(layer.attr.strides.list.i[1]);
    if (!source.op.startsWith('Pad')) return [translate(source), { stride }];
    return [translate(inputOf(source)), { stride, padding: Math.max(...weights(source.input[1]).data) }];
  }

  function convolve(biasAdd: GraphNode, pick = (all: Weights): Weights => all): Value {
    const layer = inputOf(biasAdd);
    const [input, window] = windowed(layer);
    const filters = transposed(weights(layer.input[1]), TO_ONNX_FILTERS);
    return conv(input, pick(filters), pick(weights(biasAdd.input[1])), window);
  }

  function build(layer: GraphNode): Value {
    const input = (position = 0): Value => translate(inputOf(layer, position));
    switch (layer.op) {
      case 'Placeholder':
        return image;
      case 'Add':
        return inputOf(layer).op === 'Conv2D' ? convolve(layer) : elementwise('Add', input(0), input(1));
      case 'LeakyRelu':
        return node('LeakyRelu', [input()], input().shape, { alpha: { float: layer.attr.alpha.f } });
      case 'ConcatV2':
        return concat([input(0), input(1)], 1);
      case 'MaxPool': {
        const [source, window] = windowed(layer);
        return pool('MaxPool', source, Number(layer.attr.ksize.list.i[1]), window);
      }
      case 'ResizeBilinear': {
        const height = (weights(layer.input[1]).data[0] * image.shape[2]) / EXPORTED_SIDE;
        const factor = height / input().shape[2];
        // Halving bilinearly is averaging, which stays in the blocked layout.
        return factor < 1 ? pool('AveragePool', input(), 2, { stride: 2 }) : resize(input(), factor);
      }
      default:
        throw new Error(`TensorFlow's ${layer.op} has no translation.`);
    }
  }

  function translate(layer: GraphNode): Value {
    const value = values.get(layer) ?? build(layer);
    values.set(layer, value);
    return value;
  }

  const heads = [...nodes.values()].filter(({ op }) => op === 'SplitV').map((split) => inputOf(split));
  const channels = weights(heads[0].input[1]).data.length;
  const sides = Array.from({ length: channels - COCO_CLASSES }, (_, at) => COCO_CLASSES + at);
  const kept = [...Object.values(OBJECT_CLASSES), ...sides];
  const grids = heads.map((head) => convolve(head, (all) => pickOutputs(all, kept)));
  return grids.toSorted((a, b) => b.shape[2] - a.shape[2]);
}

export function nanodetOutputs(files: readonly Uint8Array[], image: Value): Record<string, Value> {
  const grids = quantiseBefore(nanodetGrids(files, image), NANODET_RANGES);
  const rows = grids.map((grid) => anchorRows(grid, grid.shape[1]));
  return { cells: concat(rows, 1) };
}
