import { Model } from '../../models/runtime/model.ts';
import type { Picture } from '../frame.ts';
import type { Box, Point, Region } from '../geometry.ts';
import { infer, pointInRegion } from '../tensor.ts';

export interface MeshResult {
  /** 478 points as x, y, z in pixels of the picture. The last ten are the irises, each centre first. */
  readonly landmarks: Float32Array;
  /** The model's belief that the region holds a face, 0 to 1. MediaPipe drops a track under 0.5. */
  readonly confidence: number;
  /** Where to look in the next frame. */
  readonly nextRegion: Region;
}

/** The model was trained on squares this many times the face's longer side. */
const REGION_PER_FACE = 1.5;
/** The outer corners of the eyes on the image's left and right. */
const LEFT_EYE_CORNER = 33;
const RIGHT_EYE_CORNER = 263;

/** The square around a face, turned so that the eyes are level in it. */
export function meshRegion({ x, y, width, height }: Box, leftEye: Point, rightEye: Point): Region {
  const side = REGION_PER_FACE * Math.max(width, height);
  return { x, y, width: side, height: side, angle: Math.atan2(rightEye.y - leftEye.y, rightEye.x - leftEye.x) };
}

export function landmarkAt(landmarks: Float32Array, index: number): Point {
  return { x: landmarks[3 * index], y: landmarks[3 * index + 1] };
}

export function landmarkBounds(landmarks: Float32Array): Box {
  let [left, top] = landmarks;
  let [right, bottom] = landmarks;
  for (let at = 3; at < landmarks.length; at += 3) {
    left = Math.min(left, landmarks[at]);
    right = Math.max(right, landmarks[at]);
    top = Math.min(top, landmarks[at + 1]);
    bottom = Math.max(bottom, landmarks[at + 1]);
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

export class FaceMesh {
  readonly #model: Model;

  private constructor(model: Model) {
    this.#model = model;
  }

  static async load(): Promise<FaceMesh> {
    return new FaceMesh(await Model.load('face-mesh'));
  }

  /** `region` is a detection's `meshRegion`, or the last frame's `nextRegion`. */
  async find(picture: Picture, region: Region): Promise<MeshResult> {
    const { landmarks, presence } = await infer(this.#model, picture, region);
    const { width, height } = this.#model.input;
    const origin = pointInRegion(region, 0, 0);
    const across = pointInRegion({ ...region, x: 0, y: 0 }, 0.5 + 1 / width, 0.5);
    const down = pointInRegion({ ...region, x: 0, y: 0 }, 0.5, 0.5 + 1 / height);
    for (let at = 0; at < landmarks.length; at += 3) {
      const x = landmarks[at];
      const y = landmarks[at + 1];
      landmarks[at] = origin.x + x * across.x + y * down.x;
      landmarks[at + 1] = origin.y + x * across.y + y * down.y;
      landmarks[at + 2] *= region.width / width;
    }
    const nextRegion = meshRegion(
      landmarkBounds(landmarks),
      landmarkAt(landmarks, LEFT_EYE_CORNER),
      landmarkAt(landmarks, RIGHT_EYE_CORNER),
    );
    return { landmarks, confidence: presence[0], nextRegion };
  }
}
