import type { Picture } from '../frame.ts';
import type { Point } from '../geometry.ts';

/** Top left, top right, bottom right, bottom left. */
export type Quad = readonly [Point, Point, Point, Point];

/** The projection that takes the unit square's corners to the quad's. */
function projectionOnto([a, b, c, d]: Quad): (across: number, down: number) => Point {
  const skew = { x: a.x - b.x + c.x - d.x, y: a.y - b.y + c.y - d.y };
  const determinant = (b.x - c.x) * (d.y - c.y) - (d.x - c.x) * (b.y - c.y);
  const g = (skew.x * (d.y - c.y) - (d.x - c.x) * skew.y) / determinant;
  const h = ((b.x - c.x) * skew.y - skew.x * (b.y - c.y)) / determinant;
  return (across, down) => {
    const depth = g * across + h * down + 1;
    return {
      x: (a.x + (b.x - a.x + g * b.x) * across + (d.x - a.x + h * d.x) * down) / depth,
      y: (a.y + (b.y - a.y + g * b.y) * across + (d.y - a.y + h * d.y) * down) / depth,
    };
  };
}

/** What lies inside the quad, seen square on. Beyond the picture its border repeats. */
export function rectified(picture: Picture, quad: Quad, width: number, height: number): Picture {
  const project = projectionOnto(quad);
  const rgb = new Uint8Array(3 * width * height);
  const source = picture.rgb;
  const stride = 3 * picture.width;
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const point = project((column + 0.5) / width, (row + 0.5) / height);
      const x = Math.min(picture.width - 1.001, Math.max(0, point.x - 0.5));
      const y = Math.min(picture.height - 1.001, Math.max(0, point.y - 0.5));
      const right = x - (x | 0);
      for (let at = (y | 0) * stride + 3 * (x | 0), end = at + 3; at < end; at++) {
        const upper = source[at] + (source[at + 3] - source[at]) * right;
        const lower = source[at + stride] + (source[at + stride + 3] - source[at + stride]) * right;
        rgb[to++] = upper + (lower - upper) * (y - (y | 0)) + 0.5;
      }
    }
  }
  return { width, height, rgb };
}
