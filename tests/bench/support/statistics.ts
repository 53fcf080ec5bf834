const Z_95 = 1.959964;

/** The 95% interval of a proportion, as shares from 0 to 1. */
export function wilsonInterval(hits: number, n: number): [low: number, high: number] {
  if (n === 0) return [0, 1];
  const centre = hits + Z_95 ** 2 / 2;
  const reach = Z_95 * Math.sqrt((hits * (n - hits)) / n + Z_95 ** 2 / 4);
  return [Math.max(0, (centre - reach) / (n + Z_95 ** 2)), Math.min(1, (centre + reach) / (n + Z_95 ** 2))];
}

/** For example `3/40 = 7.5% (2.6 to 19.9)`. */
export function countWithInterval(hits: number, n: number): string {
  const [share, low, high] = [hits / n, ...wilsonInterval(hits, n)].map((each) => (100 * each).toFixed(1));
  return `${hits}/${n} = ${share}% (${low} to ${high})`;
}
