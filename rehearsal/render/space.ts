import { DEGREES_PER_RADIAN } from '../../vision/geometry.ts';
import type { HeadPose } from '../../vision/observation.ts';

/** Centimetres: toward the image's right, up, and toward the camera, which is at the origin. */
export type Vector = readonly [x: number, y: number, z: number];
export type Rotation = readonly [Vector, Vector, Vector];

export const WIDTH = 640;
export const HEIGHT = 480;
/** A laptop camera's 56° across. */
export const FOCAL_PIXELS = 600;

/** Rolls, then pitches, then yaws. */
export function rotation({ yaw = 0, pitch = 0, roll = 0 }: Partial<HeadPose>): Rotation {
  const [[sy, cy], [sp, cp], [sr, cr]] = [yaw, pitch, roll].map((degrees) => [
    Math.sin(degrees / DEGREES_PER_RADIAN),
    Math.cos(degrees / DEGREES_PER_RADIAN),
  ]);
  return [
    [cy * cr - sy * sp * sr, cy * sr + sy * sp * cr, -sy * cp],
    [-cp * sr, cp * cr, sp],
    [sy * cr + cy * sp * sr, sy * sr - cy * sp * cr, cy * cp],
  ];
}

export function turn([a, b, c]: Rotation, vector: Vector): Vector {
  return [dot(a, vector), dot(b, vector), dot(c, vector)];
}

export function turnBack([a, b, c]: Rotation, [x, y, z]: Vector): Vector {
  return [a[0] * x + b[0] * y + c[0] * z, a[1] * x + b[1] * y + c[1] * z, a[2] * x + b[2] * y + c[2] * z];
}

export function minus(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function unit([x, y, z]: Vector): Vector {
  const length = Math.hypot(x, y, z) || 1;
  return [x / length, y / length, z / length];
}

function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
