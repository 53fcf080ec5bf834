import { Model } from '../../models/runtime/model.ts';
import type { RawFrame } from '../frame.ts';
import type { PersonMask } from '../observation.ts';
import { infer, wholePicture } from '../tensor.ts';

export class Segmenter {
  readonly #model: Model;

  private constructor(model: Model) {
    this.#model = model;
  }

  static async load(): Promise<Segmenter> {
    return new Segmenter(await Model.load('person-mask'));
  }

  /** The mask covers everyone near the camera, bystanders too. */
  async segment(frame: RawFrame): Promise<PersonMask> {
    const { mask } = await infer(this.#model, frame, wholePicture(frame));
    const { width, height } = this.#model.input;
    return { width, height, values: mask, t: frame.t };
  }
}
