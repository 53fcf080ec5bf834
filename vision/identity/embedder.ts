import { Model } from '../../models/runtime/model.ts';
import { landmarkAt } from '../face/mesh.ts';
import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import { meanFields } from '../statistics.ts';
import { infer } from '../tensor.ts';

/** Where dlib puts the eyes' corners and the base of the nose, across its unpadded face square, by mesh point. */
const TEMPLATE = [
  { point: 263, x: 0.8596, y: 0.2135 },
  { point: 362, x: 0.6461, y: 0.229 },
  { point: 33, x: 0.1206, y: 0.2137 },
  { point: 133, x: 0.3341, y: 0.2291 },
  { point: 2, x: 0.4901, y: 0.6278 },
];
/** The margin that the model was trained with, on each side, in face squares. */
const PADDING = 0.25;

/** The square that lays the template on the face with the least squared error. */
export function alignedRegion(landmarks: Float32Array): Region {
  const seen = TEMPLATE.map(({ point }) => landmarkAt(landmarks, point));
  const from = meanFields(TEMPLATE);
  const to = meanFields(seen);
  let cos = 0;
  let sin = 0;
  let spread = 0;
  for (const [at, { x, y }] of seen.entries()) {
    const across = TEMPLATE[at].x - from.x;
    const down = TEMPLATE[at].y - from.y;
    cos += across * x + down * y;
    sin += across * y - down * x;
    spread += across ** 2 + down ** 2;
  }
  const side = ((1 + 2 * PADDING) * Math.hypot(cos, sin)) / spread;
  return {
    x: to.x + (cos * (0.5 - from.x) - sin * (0.5 - from.y)) / spread,
    y: to.y + (sin * (0.5 - from.x) + cos * (0.5 - from.y)) / spread,
    width: side,
    height: side,
    angle: Math.atan2(sin, cos),
  };
}

export class Embedder {
  readonly #model: Model;

  private constructor(model: Model) {
    this.#model = model;
  }

  static async load(): Promise<Embedder> {
    return new Embedder(await Model.load('face-embedding'));
  }

  /** 128 numbers, not of unit length. Faces are compared by Euclidean distance; dlib's own threshold is 0.6. */
  async embed(picture: Picture, landmarks: Float32Array): Promise<Float32Array> {
    const { embedding } = await infer(this.#model, picture, alignedRegion(landmarks));
    return embedding;
  }
}
