import { ByteBuffer } from 'flatbuffers';
import { floatsFromHalves } from './numbers.ts';

/** A FlatBuffers table, read by the field positions in TensorFlow Lite's schema.fbs. */
export class Table {
  readonly #buffer: ByteBuffer;
  readonly #at: number;

  constructor(buffer: ByteBuffer, pointer: number) {
    this.#buffer = buffer;
    this.#at = buffer.__indirect(pointer);
  }

  byte(field: number): number {
    const at = this.#find(field);
    return at && this.#buffer.readInt8(at);
  }

  int(field: number): number {
    const at = this.#find(field);
    return at && this.#buffer.readInt32(at);
  }

  text(field: number): string {
    return new TextDecoder().decode(this.bytes(field));
  }

  /** A copy, so that it is aligned for any typed array. */
  bytes(field: number, elementSize = 1): Uint8Array<ArrayBuffer> {
    const { start, length } = this.#vector(field);
    return new Uint8Array(this.#buffer.bytes().subarray(start, start + length * elementSize));
  }

  ints(field: number): number[] {
    return [...new Int32Array(this.bytes(field, 4).buffer)];
  }

  table(field: number): Table {
    return new Table(this.#buffer, this.#find(field));
  }

  tables(field: number): Table[] {
    const { start, length } = this.#vector(field);
    return Array.from({ length }, (_, index) => new Table(this.#buffer, start + 4 * index));
  }

  #find(field: number): number {
    const offset = this.#buffer.__offset(this.#at, 4 + 2 * field);
    return offset && this.#at + offset;
  }

  #vector(field: number): { start: number; length: number } {
    const at = this.#find(field);
    return at ? { start: this.#buffer.__vector(at), length: this.#buffer.__vector_len(at) } : { start: 0, length: 0 };
  }
}

export interface TfliteTensor {
  readonly name: string;
  readonly shape: readonly number[];
  /** Empty unless the tensor is a constant. */
  readonly data: Float32Array;
}

export interface TfliteOperator {
  readonly type: string;
  readonly inputs: readonly TfliteTensor[];
  readonly output: TfliteTensor;
  readonly options: () => Table;
  readonly customOptions: Uint8Array<ArrayBuffer>;
}

export interface TfliteModel {
  readonly input: TfliteTensor;
  readonly outputs: readonly TfliteTensor[];
  readonly operators: readonly TfliteOperator[];
}

const BUILTIN_OPERATORS: Readonly<Record<number, string>> = {
  0: 'ADD',
  1: 'AVERAGE_POOL_2D',
  2: 'CONCATENATION',
  3: 'CONV_2D',
  4: 'DEPTHWISE_CONV_2D',
  6: 'DEQUANTIZE',
  9: 'FULLY_CONNECTED',
  14: 'LOGISTIC',
  17: 'MAX_POOL_2D',
  18: 'MUL',
  19: 'RELU',
  22: 'RESHAPE',
  23: 'RESIZE_BILINEAR',
  34: 'PAD',
  40: 'MEAN',
  54: 'PRELU',
  117: 'HARD_SWISH',
};
const FLOAT16 = 1;
const INT32 = 2;

function readTensor(tensor: Table, buffers: readonly Table[]): TfliteTensor {
  const { buffer } = buffers[tensor.int(2)].bytes(0);
  const type = tensor.byte(1);
  const data =
    type === FLOAT16
      ? floatsFromHalves(new Uint16Array(buffer))
      : Float32Array.from(type === INT32 ? new Int32Array(buffer) : new Float32Array(buffer));
  return { name: tensor.text(3), shape: tensor.ints(0), data };
}

/** Reads the first subgraph, with half-precision constants widened and their DEQUANTIZE operators folded away. */
export function readTflite(file: Uint8Array): TfliteModel {
  const model = new Table(new ByteBuffer(file), 0);
  const types = model.tables(1).map((code) => {
    const builtin = Math.max(code.byte(0), code.int(3));
    return code.text(1) || (BUILTIN_OPERATORS[builtin] ?? `builtin ${builtin}`);
  });
  const buffers = model.tables(4);
  const [subgraph] = model.tables(2);
  const tensors = subgraph.tables(0).map((tensor) => readTensor(tensor, buffers));
  const operators: TfliteOperator[] = [];
  for (const operator of subgraph.tables(3)) {
    const type = types[operator.int(0)];
    const inputs = operator.ints(1).map((index) => tensors[index]);
    const [output] = operator.ints(2);
    if (type === 'DEQUANTIZE') {
      tensors[output] = inputs[0];
      continue;
    }
    const options = (): Table => operator.table(4);
    operators.push({ type, inputs, output: tensors[output], options, customOptions: operator.bytes(5) });
  }
  return { input: tensors[subgraph.ints(1)[0]], outputs: subgraph.ints(2).map((index) => tensors[index]), operators };
}
