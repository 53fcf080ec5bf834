/** Widens IEEE half-precision numbers. Weights are finite, so infinities are not handled. */
export function floatsFromHalves(halves: Uint16Array): Float32Array {
  return Float32Array.from(halves, (half) => {
    const exponent = (half >> 10) & 31;
    const fraction = half & 1023;
    const size = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
    return half >> 15 ? -size : size;
  });
}

/** Dense numbers in row-major order. */
export interface Weights {
  readonly shape: readonly number[];
  readonly data: Float32Array;
}

/** Axis `i` of the result is axis `order[i]` of the source. */
export function transposed({ shape, data }: Weights, order: readonly number[]): Weights {
  const strides = order.map((axis) => shape.slice(axis + 1).reduce((a, b) => a * b, 1));
  const sizes = order.map((axis) => shape[axis]);
  const moved = data.map((_, index) => {
    let source = 0;
    for (let axis = sizes.length - 1, rest = index; axis >= 0; rest = Math.floor(rest / sizes[axis--])) {
      source += (rest % sizes[axis]) * strides[axis];
    }
    return data[source];
  });
  return { shape: sizes, data: moved };
}
