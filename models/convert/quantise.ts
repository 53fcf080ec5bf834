/**
 * Eight-bit arithmetic for a net of dense convolutions, which nearly halves its time. Each layer is wrapped in standard
 * rounding nodes, and the runtime fuses them into its integer kernels.
 */
import { floats, node, type Value } from './graph.ts';
import { intoBlocks } from './layers.ts';
import type { Weights } from './numbers.ts';

/** The lowest and highest value of a layer's result that are kept. */
export type Range = readonly [low: number, high: number];

/** Seven bits: without VNNI, x64 adds pairs of products in 16 bits, which eight would overflow. */
const LARGEST_WEIGHT = 63;
/** These give back values from within their input's range, so they need none of their own. */
const KEEP_RANGE = ['AveragePool', 'Resize'];
/** The layers up to this one stay in full precision, which is faster for them. */
const END_OF_STEM = 'MaxPool';

const layersIn = ({ inputs = [] }: Value): Value[] => inputs.filter((input): input is Value => !!input && !input.data);

/** The layers that feed `heads` and need a range, in a fixed order. */
export function rangedLayers(heads: readonly Value[]): Value[] {
  const seen = new Set<Value>();
  function visit(layer: Value): void {
    if (seen.has(layer)) return;
    if (layer.op !== END_OF_STEM) layersIn(layer).forEach(visit);
    seen.add(layer);
  }
  heads.flatMap(layersIn).forEach(visit);
  return [...seen].filter(({ op = '' }) => !KEEP_RANGE.includes(op));
}

function roundTo(value: Value, [low, high]: Range): Value {
  const step = (high - low) / 255;
  const grid = [floats([step], []), { shape: [], data: Uint8Array.of(Math.round(-low / step)) }];
  return node('DequantizeLinear', [node('QuantizeLinear', [value, ...grid], value.shape), ...grid], value.shape);
}

function roundFilters({ shape, data }: Weights): Value {
  const size = data.length / shape[0];
  const steps = Array.from({ length: shape[0] }, (_, filter) => {
    const weights = data.subarray(filter * size, (filter + 1) * size);
    return weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1e-6) / LARGEST_WEIGHT;
  });
  const whole = Int8Array.from(data, (weight, at) => Math.round(weight / steps[Math.floor(at / size)]));
  const zeros = { shape: [steps.length], data: new Int8Array(steps.length) };
  return node('DequantizeLinear', [{ shape, data: whole }, floats(steps), zeros], shape, { axis: 0 });
}

/** `heads` stay in full precision. `ranges` follow `rangedLayers`. */
export function quantiseBefore(heads: readonly Value[], ranges: readonly Range[]): Value[] {
  const layers = rangedLayers(heads);
  const rangeOf = (layer: Value): Range => ranges[layers.indexOf(layer)] ?? rangeOf(layersIn(layer)[0]);
  const done = new Map<Value, Value>();

  function fedRounded(layer: Value): Value {
    return { ...layer, inputs: layer.inputs?.map((input) => (input?.op ? rounded(input) : input)) };
  }

  function rebuilt(layer: Value): Value {
    // A layer in between stops the runtime from moving the rounding before the pool, where it is fifty times slower.
    if (layer.op === END_OF_STEM) return intoBlocks(layer);
    const fed = fedRounded(layer);
    if (layer.op !== 'Conv') return fed;
    return { ...fed, inputs: fed.inputs?.with(1, roundFilters(layer.inputs?.[1] as Weights)) };
  }

  function rounded(layer: Value): Value {
    const value = done.get(layer) ?? roundTo(rebuilt(layer), rangeOf(layer));
    done.set(layer, value);
    return value;
  }

  return heads.map(fedRounded);
}
