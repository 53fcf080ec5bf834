import { middleOf } from '../face/landmarks.ts';
import type { Point, Region } from '../geometry.ts';
import { meanFields } from '../statistics.ts';

/** Where a model wants the middle of some mesh points, from 0 to 1 across its square. */
type Template = readonly (Point & { readonly points: readonly number[] })[];

/** The square that lays the template on the face with the least squared error. */
function laidOn(template: Template, landmarks: Float32Array): Region {
  const seen = template.map(({ points }) => middleOf(landmarks, points));
  const from = meanFields(template.map(({ x, y }) => ({ x, y })));
  const to = meanFields(seen);
  let cos = 0;
  let sin = 0;
  let spread = 0;
  for (const [at, { x, y }] of seen.entries()) {
    const across = template[at].x - from.x;
    const down = template[at].y - from.y;
    cos += across * x + down * y;
    sin += across * y - down * x;
    spread += across ** 2 + down ** 2;
  }
  const side = Math.hypot(cos, sin) / spread;
  return {
    x: to.x + (cos * (0.5 - from.x) - sin * (0.5 - from.y)) / spread,
    y: to.y + (sin * (0.5 - from.x) + cos * (0.5 - from.y)) / spread,
    width: side,
    height: side,
    angle: Math.atan2(sin, cos),
  };
}

/** dlib's: the eyes' corners and the base of the nose, across its unpadded face square. */
const DLIB: Template = [
  { points: [263], x: 0.8596, y: 0.2135 },
  { points: [362], x: 0.6461, y: 0.229 },
  { points: [33], x: 0.1206, y: 0.2137 },
  { points: [133], x: 0.3341, y: 0.2291 },
  { points: [2], x: 0.4901, y: 0.6278 },
];
/** dlib's model was trained with a quarter of that square added on each side. */
const DLIB_PADDED = 1.5;

/** ArcFace's and SFace's: the eyes, the tip of the nose and the mouth's corners, in pixels of 112. */
const FIVE_POINTS: Template = [
  { points: [33, 133], x: 38.2946, y: 51.6963 },
  { points: [362, 263], x: 73.5318, y: 51.5014 },
  { points: [4], x: 56.0252, y: 71.7366 },
  { points: [61], x: 41.5493, y: 92.3655 },
  { points: [291], x: 70.7299, y: 92.2041 },
].map(({ points, x, y }) => ({ points, x: x / 112, y: y / 112 }));

export function scaled(region: Region, factor: number): Region {
  return { ...region, width: factor * region.width, height: factor * region.height };
}

export function alignedRegion(landmarks: Float32Array): Region {
  return scaled(laidOn(DLIB, landmarks), DLIB_PADDED);
}

export function fivePointRegion(landmarks: Float32Array): Region {
  return laidOn(FIVE_POINTS, landmarks);
}
