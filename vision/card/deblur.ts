/** A camera's blur spreads a thin stroke, so the stroke itself was up to this much darker than any that is seen. */
const INK_AT_MOST = 1.4;
const ROUNDS = 20;

/** Rows run into each other, which only touches the margins. */
function blurred(values: Float32Array, width: number, kernel: readonly number[]): Float32Array {
  return [1, width].reduce((from, stride) => {
    const to = new Float32Array(from.length);
    for (const [tap, weight] of kernel.entries()) {
      const offset = (tap - (kernel.length >> 1)) * stride;
      const end = Math.min(from.length, from.length - offset);
      for (let at = Math.max(0, -offset); at < end; at++) to[at] += weight * from[at + offset];
    }
    return to;
  }, values);
}

function gaussian(sigma: number): number[] {
  const radius = Math.ceil(2.5 * sigma);
  const heights = Array.from({ length: 2 * radius + 1 }, (_, at) => Math.exp(-(((at - radius) / sigma) ** 2) / 2));
  const total = heights.reduce((sum, height) => sum + height);
  return heights.map((height) => height / total);
}

/**
 * The print that, blurred by `sigma` pixels, gives the ink seen (paper is 0, and the darkest about 1). That print is
 * never lighter than its paper nor darker than its ink, and these bounds reopen counters that sharpening cannot.
 */
export function deblurred(seen: Float32Array, width: number, sigma: number): Float32Array {
  const kernel = gaussian(sigma);
  const print = seen.map((ink) => Math.max(0, ink));
  const ahead = print.slice();
  // Projected gradient descent, with Nesterov's momentum.
  for (let round = 0; round < ROUNDS; round++) {
    const unexplained = blurred(ahead, width, kernel);
    for (let at = 0; at < seen.length; at++) unexplained[at] = seen[at] - unexplained[at];
    const change = blurred(unexplained, width, kernel);
    const momentum = round / (round + 3);
    for (let at = 0; at < seen.length; at++) {
      const ink = Math.max(0, Math.min(INK_AT_MOST, ahead[at] + change[at]));
      ahead[at] = ink + momentum * (ink - print[at]);
      print[at] = ink;
    }
  }
  return print;
}
