import { Model } from '../../models/runtime/model.ts';
import { type AnchorLayout, detectAnchored } from '../anchors.ts';
import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import type { ScoredBox } from '../scored-boxes.ts';
import { meshRegion } from './mesh.ts';

export interface FaceDetection extends ScoredBox {
  /** Where the mesh should look for this face. */
  readonly meshRegion: Region;
}

/** `near` is for a face within about 2 m; `far` costs more and also finds people in the background. */
export type FaceRange = 'near' | 'far';

/** The minimum scores are MediaPipe's defaults. */
const LAYOUTS: Readonly<Record<FaceRange, AnchorLayout>> = {
  near: {
    grids: [
      { stride: 8, anchors: 2 },
      { stride: 16, anchors: 6 },
    ],
    minimumScore: 0.5,
  },
  far: { grids: [{ stride: 4, anchors: 1 }], minimumScore: 0.6 },
};

export class FaceDetector {
  readonly #model: Model;
  readonly #layout: AnchorLayout;

  private constructor(model: Model, layout: AnchorLayout) {
    this.#model = model;
    this.#layout = layout;
  }

  static async load(range: FaceRange): Promise<FaceDetector> {
    return new FaceDetector(await Model.load(`face-${range}`), LAYOUTS[range]);
  }

  /** Best first. */
  async detect(picture: Picture): Promise<FaceDetection[]> {
    const faces = await detectAnchored(this.#model, this.#layout, picture);
    return faces.map(({ keypoints: [leftEye, rightEye], ...box }) => ({
      ...box,
      meshRegion: meshRegion(box, leftEye, rightEye),
    }));
  }
}
