import { Model } from '../../models/runtime/model.ts';
import { type AnchorLayout, detectAnchored } from '../anchors.ts';
import type { Picture } from '../frame.ts';
import type { Hand } from '../observation.ts';

const LAYOUT: AnchorLayout = {
  grids: [
    { stride: 8, anchors: 2 },
    { stride: 16, anchors: 6 },
  ],
  minimumScore: 0.6,
};

export class HandDetector {
  readonly #model: Model;

  private constructor(model: Model) {
    this.#model = model;
  }

  static async load(): Promise<HandDetector> {
    return new HandDetector(await Model.load('palms'));
  }

  /** Palms without their fingers, best first. */
  async detect(picture: Picture): Promise<Hand[]> {
    const palms = await detectAnchored(this.#model, LAYOUT, picture);
    return palms.map(({ x, y, width, height, keypoints: [wrist, , middleKnuckle] }) => {
      const angle = Math.atan2(middleKnuckle.x - wrist.x, wrist.y - middleKnuckle.y);
      return { x, y, width, height, angle };
    });
  }
}
