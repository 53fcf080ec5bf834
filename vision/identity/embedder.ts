import { Model } from '../../models/runtime/model.ts';
import type { Picture } from '../frame.ts';
import { infer } from '../tensor.ts';
import { alignedRegion } from './alignment.ts';

/** dlib's model alone, on one view. Identity decisions use `loadRecogniser`, which adds to it. */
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
