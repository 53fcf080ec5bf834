import { floatsFromHalves, type Weights } from './numbers.ts';

interface Entry {
  readonly name: string;
  readonly shape: readonly number[];
  readonly dtype: 'float32' | 'int32';
  readonly quantization?: { readonly dtype: 'uint8' | 'float16'; readonly scale: number; readonly min: number };
}

const BYTES_PER_NUMBER = { uint8: 1, float16: 2, float32: 4, int32: 4 };

function decode({ dtype, quantization }: Entry, bytes: Uint8Array): Float32Array {
  if (quantization?.dtype === 'float16') return floatsFromHalves(new Uint16Array(bytes.buffer));
  if (quantization) return Float32Array.from(bytes, (level) => quantization.min + level * quantization.scale);
  return dtype === 'int32' ? Float32Array.from(new Int32Array(bytes.buffer)) : new Float32Array(bytes.buffer);
}

/** Reads TensorFlow.js weights, which lie one after another in the order of their list. */
export function readTfjsWeights(list: { weights: readonly Entry[] }, file: Uint8Array): (name: string) => Weights {
  const named = new Map<string, Weights>();
  let at = 0;
  for (const entry of list.weights) {
    const length = entry.shape.reduce((a, b) => a * b, BYTES_PER_NUMBER[entry.quantization?.dtype ?? entry.dtype]);
    named.set(entry.name, { shape: entry.shape, data: decode(entry, new Uint8Array(file.subarray(at, at + length))) });
    at += length;
  }
  return (name) => {
    const found = named.get(name);
    if (!found) throw new Error(`There are no weights called ${name}.`);
    return found;
  };
}

/** TensorFlow's filters are [height, width, inputs, outputs]. */
export const TO_ONNX_FILTERS = [3, 2, 0, 1];
