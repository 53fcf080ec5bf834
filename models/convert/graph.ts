import onnxProto from 'onnx-proto';
import type { Weights } from './numbers.ts';

const { AttributeProto, ModelProto, TensorProto } = onnxProto.onnx;
type NodeProto = onnxProto.onnx.INodeProto;
type Attribute = number | string | readonly number[] | { readonly float: number };

/** A node's result or a constant. It holds what it is computed from, so whatever no output needs is never written. */
export interface Value {
  readonly shape: readonly number[];
  readonly op?: string;
  readonly inputs?: readonly (Value | null)[];
  readonly attributes?: Readonly<Record<string, Attribute>>;
  readonly data?: Float32Array | BigInt64Array | Int8Array | Uint8Array;
}

const DATA_TYPES: Readonly<Record<NonNullable<Value['data']>[typeof Symbol.toStringTag], number>> = {
  Float32Array: TensorProto.DataType.FLOAT,
  BigInt64Array: TensorProto.DataType.INT64,
  Int8Array: TensorProto.DataType.INT8,
  Uint8Array: TensorProto.DataType.UINT8,
};

export function node(
  op: string,
  inputs: readonly (Value | null)[],
  shape: readonly number[],
  attributes: Value['attributes'] = {},
): Value {
  return { op, inputs, shape, attributes };
}

/** A node whose result has the shape of its first input. */
export function elementwise(op: string, ...inputs: Value[]): Value {
  return node(op, inputs, inputs[0].shape);
}

export function floats(data: ArrayLike<number>, shape: readonly number[] = [data.length]): Weights {
  return { shape, data: Float32Array.from(data) };
}

export function integers(data: readonly number[]): Value {
  return { shape: [data.length], data: BigInt64Array.from(data, BigInt) };
}

export function reshape(value: Value, shape: readonly number[]): Value {
  return node('Reshape', [value, integers(shape)], shape);
}

export function transpose(value: Value, order: readonly number[]): Value {
  return node(
    'Transpose',
    [value],
    order.map((axis) => value.shape[axis]),
    { perm: order },
  );
}

export function concat(values: readonly Value[], axis: number): Value {
  const length = values.reduce((sum, value) => sum + value.shape[axis], 0);
  return node('Concat', values, values[0].shape.with(axis, length), { axis });
}

export function matMul(left: Value, right: Value): Value {
  return node('MatMul', [left, right], left.shape.with(-1, right.shape[right.shape.length - 1]));
}

function attributeProto([name, value]: [string, Attribute]): onnxProto.onnx.IAttributeProto {
  const { INT, INTS, FLOAT, STRING } = AttributeProto.AttributeType;
  if (typeof value === 'number') return { name, type: INT, i: value };
  if (typeof value === 'string') return { name, type: STRING, s: Buffer.from(value) };
  return 'float' in value ? { name, type: FLOAT, f: value.float } : { name, type: INTS, ints: [...value] };
}

function valueInfo(name: string, shape?: readonly (number | string)[]): onnxProto.onnx.IValueInfoProto {
  const dim = shape?.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
  return { name, type: { tensorType: { elemType: TensorProto.DataType.FLOAT, shape: dim && { dim } } } };
}

/** Writes an opset 17 model whose one input is called `image`. */
export function encodeOnnx(image: Value, outputs: Readonly<Record<string, Value>>, anySize: boolean): Uint8Array {
  const outputNames = new Map(Object.entries(outputs).map(([name, value]) => [value, name]));
  const names = new Map([[image, 'image']]);
  const nodes: NodeProto[] = [];
  const initializer: onnxProto.onnx.ITensorProto[] = [];

  function write(value: Value | null): string {
    if (!value) return '';
    const known = names.get(value);
    if (known) return known;
    const input = value.inputs?.map(write);
    const name = outputNames.get(value) ?? `${value.op ?? 'constant'}${names.size}`;
    names.set(value, name);
    if (value.data) {
      const { buffer, byteOffset, byteLength } = value.data;
      initializer.push({
        name,
        dims: [...value.shape],
        dataType: DATA_TYPES[value.data[Symbol.toStringTag]],
        rawData: new Uint8Array(buffer, byteOffset, byteLength),
      });
    } else {
      const attribute = Object.entries(value.attributes ?? {}).map(attributeProto);
      nodes.push({ name, opType: value.op, input, output: [name], attribute });
    }
    return name;
  }

  Object.values(outputs).forEach(write);
  const input = [valueInfo('image', anySize ? [1, 3, 'height', 'width'] : image.shape)];
  const output = Object.keys(outputs).map((name) => valueInfo(name));
  const graph = { name: 'invigil', node: nodes, initializer, input, output };
  return ModelProto.encode({ irVersion: 8, opsetImport: [{ domain: '', version: 17 }], graph }).finish();
}
