export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The value that `share` (0 to 1) of the values lie below. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = new Float64Array(values).sort();
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

function perField<Fields extends Record<keyof Fields, number>>(
  items: readonly Fields[],
  summary: (values: number[]) => number,
): Fields {
  const keys = Object.keys(items[0]) as (keyof Fields)[];
  return Object.fromEntries(keys.map((key) => [key, summary(items.map((item) => item[key]))])) as Fields;
}

export function medianFields<Fields extends Record<keyof Fields, number>>(items: readonly Fields[]): Fields {
  return perField(items, median);
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

export function meanFields<Fields extends Record<keyof Fields, number>>(items: readonly Fields[]): Fields {
  return perField(items, mean);
}
