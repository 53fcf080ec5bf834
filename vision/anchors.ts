/** The decoding that MediaPipe's face and palm detectors share. */
import type { Model } from '../models/runtime/model.ts';
import type { Picture } from './frame.ts';
import type { Point } from './geometry.ts';
import { groupOverlapping, logit, type ScoredBox, sigmoid } from './scored-boxes.ts';
import { infer, letterbox, pointInRegion } from './tensor.ts';

export interface AnchorLayout {
  /** The grids in the order of the model's rows: input pixels between cells, and anchors in a cell. */
  readonly grids: readonly { readonly stride: number; readonly anchors: number }[];
  readonly minimumScore: number;
}

export interface Detection extends ScoredBox {
  readonly keypoints: readonly Point[];
}

/** Intersection over union above which two boxes show one thing; MediaPipe's value. */
const SAME_THING_OVERLAP = 0.3;

/** The mean by score, which is steadier from frame to frame than the best box alone. */
function blend(group: readonly Detection[]): Detection {
  const total = group.reduce((sum, { score }) => sum + score, 0);
  const mean = (of: (each: Detection) => number): number =>
    group.reduce((sum, each) => sum + of(each) * each.score, 0) / total;
  const meanPoint = (of: (each: Detection) => Point): Point => ({
    x: mean((each) => of(each).x),
    y: mean((each) => of(each).y),
  });
  return {
    ...meanPoint((each) => each),
    width: mean((each) => each.width),
    height: mean((each) => each.height),
    score: group[0].score,
    keypoints: group[0].keypoints.map((_, at) => meanPoint((each) => each.keypoints[at])),
  };
}

/** Everything that the model finds in the whole picture, best first. */
export async function detectAnchored(model: Model, layout: AnchorLayout, picture: Picture): Promise<Detection[]> {
  const { width, height } = model.input;
  const region = letterbox(picture, model.input);
  const { boxes, logits } = await infer(model, picture, region);
  const rowLength = boxes.length / logits.length;
  const scale = region.width / width;
  const minimumLogit = logit(layout.minimumScore);
  const found: Detection[] = [];
  let row = 0;
  for (const { stride, anchors } of layout.grids) {
    const columns = width / stride;
    for (let anchor = 0; anchor < anchors * columns * (height / stride); anchor++, row++) {
      if (logits[row] < minimumLogit) continue;
      const cell = Math.floor(anchor / anchors);
      const centre = pointInRegion(
        region,
        ((cell % columns) + 0.5) / columns,
        ((Math.floor(cell / columns) + 0.5) * stride) / height,
      );
      const numbers = boxes.subarray(row * rowLength, (row + 1) * rowLength).map((number) => number * scale);
      const point = (at: number): Point => ({ x: centre.x + numbers[at], y: centre.y + numbers[at + 1] });
      const keypoints = Array.from({ length: rowLength / 2 - 2 }, (_, at) => point(4 + 2 * at));
      found.push({
        ...point(0),
        width: numbers[2],
        height: numbers[3],
        score: sigmoid(logits[row]),
        keypoints,
      });
    }
  }
  return groupOverlapping(found, SAME_THING_OVERLAP).map(blend);
}
