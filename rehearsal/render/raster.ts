import type { Mesh } from './mesh.ts';
import type { Texture } from './paint.ts';
import { FOCAL_PIXELS, HEIGHT, type Rotation, turnBack, unit, type Vector, WIDTH } from './space.ts';

/** Ceiling light and the screen's glow, a little from one side. */
const LIGHT = unit([-0.2, 0.4, 1]);
const AMBIENT_SHARE = 0.5;

/** A projected vertex is x, y, depth, texture x, texture y and brightness out of 256. */
const FIELDS = 6;
/** Sixteen bits then reach 6.5 m. */
const DEPTH_STEPS_PER_CM = 100;
const MOST_VERTICES = 8192;
/** Red and blue, or shifted by a byte green and alpha: two channels are scaled by one multiplication. */
const LANES = 0x00ff00ff;

/** Draws textured meshes, in perspective, on pixels laid out as a texture's are. */
export class Raster {
  readonly pixels = new Int32Array(WIDTH * HEIGHT);
  readonly #depths = new Uint16Array(WIDTH * HEIGHT);
  readonly #vertices = new Float32Array(MOST_VERTICES * FIELDS);

  /** Draws one thing over all that came before. Its parts hide each other by depth; list its cards last. */
  draw(parts: readonly Mesh[], turned: Rotation, at: Vector): void {
    const hasDepth = parts.some((part) => part.normals);
    if (hasDepth) this.#depths.fill(0xffff);
    for (const mesh of parts) {
      const count = this.#project(mesh, turned, at);
      const isSolid = mesh.normals !== null;
      const row = mesh.columns * FIELDS;
      for (let corner = 0; corner < count * FIELDS - row; corner += FIELDS) {
        if ((corner + FIELDS) % row === 0) continue;
        this.#triangle(corner, corner + FIELDS, corner + row, mesh.texture, isSolid, hasDepth);
        this.#triangle(corner + FIELDS, corner + row + FIELDS, corner + row, mesh.texture, isSolid, hasDepth);
      }
    }
  }

  dim(lightShare: number): void {
    const { pixels } = this;
    const share = Math.round(256 * lightShare);
    for (let at = 0; at < pixels.length; at++) pixels[at] = between(0, pixels[at], share);
  }

  #project({ positions, anchors, normals }: Mesh, turned: Rotation, [atX, atY, atZ]: Vector): number {
    const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = turned;
    const [lightX, lightY, lightZ] = turnBack(turned, LIGHT);
    const vertices = this.#vertices;
    const count = positions.length / 3;
    for (let index = 0; index < count; index++) {
      const from = index * 3;
      const to = index * FIELDS;
      const x = positions[from];
      const y = positions[from + 1];
      const z = positions[from + 2];
      const depth = -(zx * x + zy * y + zz * z + atZ);
      const lit = normals ? normals[from] * lightX + normals[from + 1] * lightY + normals[from + 2] * lightZ : 1;
      vertices[to] = WIDTH / 2 + ((xx * x + xy * y + xz * z + atX) * FOCAL_PIXELS) / depth;
      vertices[to + 1] = HEIGHT / 2 - ((yx * x + yy * y + yz * z + atY) * FOCAL_PIXELS) / depth;
      vertices[to + 2] = depth * DEPTH_STEPS_PER_CM;
      vertices[to + 3] = anchors[index * 2];
      vertices[to + 4] = anchors[index * 2 + 1];
      vertices[to + 5] = 256 * (AMBIENT_SHARE + (1 - AMBIENT_SHARE) * Math.max(0, lit));
    }
    return count;
  }

  #triangle(a: number, b: number, c: number, texture: Texture, isSolid: boolean, hasDepth: boolean): void {
    const v = this.#vertices;
    const ax = v[a];
    const ay = v[a + 1];
    const bx = v[b] - ax;
    const by = v[b + 1] - ay;
    const cx = v[c] - ax;
    const cy = v[c + 1] - ay;
    const area = bx * cy - cx * by;
    if (area === 0 || (isSolid && area < 0)) return;

    // Each field changes linearly over the triangle: by `…X` a pixel across and `…Y` a pixel down.
    const bX = cy / area;
    const cX = -by / area;
    const bY = -cx / area;
    const cY = bx / area;
    const depthX = (v[b + 2] - v[a + 2]) * bX + (v[c + 2] - v[a + 2]) * cX;
    const depthY = (v[b + 2] - v[a + 2]) * bY + (v[c + 2] - v[a + 2]) * cY;
    const acrossX = (v[b + 3] - v[a + 3]) * bX + (v[c + 3] - v[a + 3]) * cX;
    const acrossY = (v[b + 3] - v[a + 3]) * bY + (v[c + 3] - v[a + 3]) * cY;
    const downX = (v[b + 4] - v[a + 4]) * bX + (v[c + 4] - v[a + 4]) * cX;
    const downY = (v[b + 4] - v[a + 4]) * bY + (v[c + 4] - v[a + 4]) * cY;
    const lightX = (v[b + 5] - v[a + 5]) * bX + (v[c + 5] - v[a + 5]) * cX;
    const lightY = (v[b + 5] - v[a + 5]) * bY + (v[c + 5] - v[a + 5]) * cY;

    const top = v[a + 1] <= v[b + 1] ? (v[a + 1] <= v[c + 1] ? a : c) : v[b + 1] <= v[c + 1] ? b : c;
    const bottom = v[a + 1] > v[b + 1] ? (v[a + 1] > v[c + 1] ? a : c) : v[b + 1] > v[c + 1] ? b : c;
    const middle = a + b + c - top - bottom;
    const { pixels } = this;
    const depths = this.#depths;
    const { texels, width, height } = texture;
    const lastTexel = width * (height - 1) - 2;
    const endRow = Math.min(HEIGHT, Math.ceil(v[bottom + 1])) | 0;
    for (let y = Math.max(0, Math.ceil(v[top + 1])) | 0; y < endRow; y++) {
      const long = edgeAt(v, top, bottom, y);
      const short = y < v[middle + 1] ? edgeAt(v, top, middle, y) : edgeAt(v, middle, bottom, y);
      const first = Math.max(0, Math.ceil(Math.min(long, short))) | 0;
      const end = y * WIDTH + (Math.min(WIDTH, Math.ceil(Math.max(long, short))) | 0);
      let depth = v[a + 2] + depthX * (first - ax) + depthY * (y - ay);
      let across = v[a + 3] + acrossX * (first - ax) + acrossY * (y - ay);
      let down = v[a + 4] + downX * (first - ax) + downY * (y - ay);
      let light = v[a + 5] + lightX * (first - ax) + lightY * (y - ay);
      for (
        let at = y * WIDTH + first;
        at < end;
        at++, depth += depthX, across += acrossX, down += downX, light += lightX
      ) {
        if (hasDepth && depth >= depths[at]) continue;
        const texel = Math.min(lastTexel, (down | 0) * width + (across | 0));
        if ((texels[texel] | texels[texel + width + 1]) === 0) continue;
        const right = (across * 256) & 255;
        const colour = between(
          between(texels[texel], texels[texel + 1], right),
          between(texels[texel + width], texels[texel + width + 1], right),
          (down * 256) & 255,
        );
        if (isSolid) {
          depths[at] = depth;
          pixels[at] = between(0, colour, light | 0);
        } else pixels[at] = colour + between(pixels[at], 0, (colour >>> 24) + 1);
      }
    }
  }
}

function edgeAt(v: Float32Array, upper: number, lower: number, y: number): number {
  return v[upper] + ((v[lower] - v[upper]) * (y - v[upper + 1])) / (v[lower + 1] - v[upper + 1]);
}

/** Mixes two pixels, taking `share` out of 256 of the second. */
function between(from: number, to: number, share: number): number {
  const rest = 256 - share;
  const low = (Math.imul(from & LANES, rest) + Math.imul(to & LANES, share)) >> 8;
  const high = Math.imul((from >> 8) & LANES, rest) + Math.imul((to >> 8) & LANES, share);
  return (low & LANES) | (high & ~LANES);
}
