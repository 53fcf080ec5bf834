import { clamp } from '../../vision/geometry.ts';
import type { Painting, Texture } from './paint.ts';
import { cross, minus, unit, type Vector } from './space.ts';

/** A grid of vertices, in rows from the top of its texture. */
export interface Mesh {
  readonly columns: number;
  /** x, y, z of each vertex. */
  readonly positions: Float32Array;
  /** The place of each vertex in the texture, in texels. */
  readonly anchors: Float32Array;
  /** A solid has normals: it is lit, and hides what is behind it. A card has its shading painted on. */
  readonly normals: Float32Array | null;
  readonly texture: Texture;
}

/** The point of a surface at shares of its texture's width and height. */
export type Surface = (across: number, down: number) => Vector;

export function solid(texture: Texture, surface: Surface, across: number[], down: number[]): Mesh {
  const points = down.flatMap((v) => across.map((u) => surface(u, v)));
  const at = (row: number, column: number): Vector =>
    points[clamp(row, 0, down.length - 1) * across.length + clamp(column, 0, across.length - 1)];
  const normal = (row: number, column: number): Vector =>
    unit(cross(minus(at(row, column + 1), at(row, column - 1)), minus(at(row - 1, column), at(row + 1, column))));
  return {
    columns: across.length,
    positions: Float32Array.from(points.flat()),
    anchors: Float32Array.from(
      down.flatMap((v) => across.flatMap((u) => [u * (texture.width - 1), v * (texture.height - 1)])),
    ),
    normals: Float32Array.from(down.flatMap((_, row) => across.flatMap((_, column) => normal(row, column)))),
    texture,
  };
}

/** A painting stood up in space: facing the camera, unless `place` puts its points elsewhere. */
export function card(painting: Painting, place = (x: number, y: number): Vector => [x, y, 0], strips = 1): Mesh {
  const { left, right, bottom, top } = painting;
  const surface: Surface = (u, v) => place(left + u * (right - left), top - v * (top - bottom));
  return { ...solid(painting, surface, steps(0, 1, strips), [0, 1]), normals: null };
}

/** From `first` to `last` inclusive, in `count` equal steps. */
export function steps(first: number, last: number, count: number): number[] {
  return Array.from({ length: count + 1 }, (_, step) => first + ((last - first) * step) / count);
}
