import { EYES, middleOf } from '../face/landmarks.ts';
import type { Picture } from '../frame.ts';
import { clamp, distance } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { mean, quantile } from '../statistics.ts';
import { sampleRegion } from '../tensor.ts';
import { alignedRegion, scaled } from './alignment.ts';

export type FaceProblem = 'cut-off' | 'too-small' | 'turned-away' | 'poorly-lit' | 'blurred';

export interface Quality {
  /** 0 to 1, for ranking pictures of one person. */
  readonly score: number;
  /** Why a mismatch on this picture would prove nothing; null for a good picture. */
  readonly problem: FaceProblem | null;
}

/** Each measure is a problem at `poor` or beyond, and gains nothing past `ample`. The first problem is the one named. */
const LIMITS: readonly { problem: FaceProblem; poor: number; ample: number }[] = [
  // The share of landmarks inside the picture.
  { problem: 'cut-off', poor: 0.9, ample: 1 },
  // Pixels between the eyes. The models were trained on about 55.
  { problem: 'too-small', poor: 24, ample: 60 },
  // Degrees from facing the camera.
  { problem: 'turned-away', poor: 35, ample: 8 },
  // Grey levels that the face spans. Not its brightness, which would count against dark skin.
  { problem: 'poorly-lit', poor: 18, ample: 50 },
  // Fine detail against the face's own contrast, so that it too is alike for all skin.
  { problem: 'blurred', poor: 0.04, ample: 0.12 },
];

const SIDE = 48;
const PATCH = {
  width: SIDE,
  height: SIDE,
  order: 'rgb',
  mean: [0, 0, 0],
  deviation: [1, 1, 1],
  border: 'edge',
} as const;
/** Brows to mouth, with no background. */
const PATCH_SHARE = 0.6;

function tonesOf(picture: Picture, landmarks: Float32Array): { span: number; detail: number } {
  const planes = new Float32Array(3 * SIDE ** 2);
  sampleRegion(picture, scaled(alignedRegion(landmarks), PATCH_SHARE), PATCH, planes);
  const grey = Array.from(planes.subarray(0, SIDE ** 2), (red, at) => (red + planes[SIDE ** 2 + at]) / 2);
  const span = quantile(grey, 0.98) - quantile(grey, 0.02);
  // Eyes, brows and lips are level edges, so sharpness shows down the face.
  const bends = grey.slice(SIDE, -SIDE).map((tone, at) => (2 * tone - grey[at] - grey[at + 2 * SIDE]) ** 2);
  return { span, detail: Math.sqrt(mean(bends)) / Math.max(span, 1) };
}

function shareInside({ width, height }: Picture, landmarks: Float32Array): number {
  let inside = 0;
  for (let at = 0; at < landmarks.length; at += 3) {
    if (landmarks[at] >= 0 && landmarks[at] <= width && landmarks[at + 1] >= 0 && landmarks[at + 1] <= height) inside++;
  }
  return (3 * inside) / landmarks.length;
}

export function faceQuality(picture: Picture, { landmarks, head }: Pick<Face, 'landmarks' | 'head'>): Quality {
  const { span, detail } = tonesOf(picture, landmarks);
  const measures: Record<FaceProblem, number> = {
    'cut-off': shareInside(picture, landmarks),
    'too-small': distance(middleOf(landmarks, EYES[0].corners), middleOf(landmarks, EYES[1].corners)),
    'turned-away': Math.hypot(head.yaw, head.pitch),
    'poorly-lit': span,
    blurred: detail,
  };
  const marks = LIMITS.map(({ problem, poor, ample }) => clamp((measures[problem] - poor) / (ample - poor), 0, 1));
  return { score: (mean(marks) + Math.min(...marks)) / 2, problem: LIMITS[marks.indexOf(0)]?.problem ?? null };
}
