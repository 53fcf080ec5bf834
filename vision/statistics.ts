export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The value that `share` (0 to 1) of the values lie below. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** The median of each numeric field. */
export function medianFields<Fields extends Record<keyof Fields, number>>(items: readonly Fields[]): Fields {
  const keys = Object.keys(items[0]) as (keyof Fields)[];
  return Object.fromEntries(keys.map((key) => [key, median(items.map((item) => item[key]))])) as Fields;
}
