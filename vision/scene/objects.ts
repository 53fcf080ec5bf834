import { OBJECT_CLASSES } from '../../models/manifest.ts';
import { Model } from '../../models/runtime/model.ts';
import type { Picture } from '../frame.ts';
import type { Box, Point } from '../geometry.ts';
import type { SeenObject } from '../observation.ts';
import { groupOverlapping, logit, type ScoredBox, sigmoid } from '../scored-boxes.ts';
import { infer, letterbox, pointInRegion } from '../tensor.ts';

export interface Sighting {
  readonly objects: SeenObject[];
  readonly people: ScoredBox[];
}

type Label = SeenObject['label'] | 'person';
export type MinimumScores = Readonly<Record<Label, number>>;

export const MINIMUM_SCORES: MinimumScores = { phone: 0.4, book: 0.45, person: 0.4 };

/** The model often takes a phone for a remote control, and nobody brings one of those to an exam. */
const LABELS: Readonly<Record<keyof typeof OBJECT_CLASSES, Label>> = {
  person: 'person',
  remote: 'phone',
  'cell phone': 'phone',
  book: 'book',
};
const LABEL_OF_COLUMN = Object.keys(OBJECT_CLASSES).map((name) => LABELS[name as keyof typeof LABELS]);

/** Input pixels between the cells of each grid. */
const STRIDES = [8, 16, 32];
/** After its class logits, a cell has logits over 0 to 10 strides for the distance to each side of its box. */
const BINS = 11;
const ROW_LENGTH = LABEL_OF_COLUMN.length + 4 * BINS;
/** Intersection over union above which two boxes with one label show one thing. */
const SAME_THING_OVERLAP = 0.45;

function expectedBin(logits: Float32Array): number {
  const odds = logits.map(Math.exp);
  return odds.reduce((sum, each, bin) => sum + each * bin, 0) / odds.reduce((sum, each) => sum + each);
}

function boxAround(centre: Point, sides: Float32Array, pixelsPerBin: number): Box {
  const [left, top, right, bottom] = [0, 1, 2, 3].map(
    (side) => pixelsPerBin * expectedBin(sides.subarray(side * BINS, (side + 1) * BINS)),
  );
  return {
    x: centre.x + (right - left) / 2,
    y: centre.y + (bottom - top) / 2,
    width: left + right,
    height: top + bottom,
  };
}

export class ObjectDetector {
  readonly #model: Model;
  readonly #minimumScores: MinimumScores;

  private constructor(model: Model, minimumScores: MinimumScores) {
    this.#model = model;
    this.#minimumScores = minimumScores;
  }

  static async load(minimumScores = MINIMUM_SCORES): Promise<ObjectDetector> {
    return new ObjectDetector(await Model.load('objects'), minimumScores);
  }

  /** Each label's boxes come best first. */
  async detect(picture: Picture): Promise<Sighting> {
    const { width, height } = this.#model.input;
    const region = letterbox(picture, this.#model.input);
    const { cells } = await infer(this.#model, picture, region);
    const found: Record<Label, ScoredBox[]> = { phone: [], book: [], person: [] };
    const minimumLogits = LABEL_OF_COLUMN.map((label) => logit(this.#minimumScores[label]));
    let at = 0;
    for (const stride of STRIDES) {
      for (let y = stride / 2; y < height; y += stride) {
        for (let x = stride / 2; x < width; x += stride, at += ROW_LENGTH) {
          for (let column = 0; column < minimumLogits.length; column++) {
            if (cells[at + column] < minimumLogits[column]) continue;
            const sides = cells.subarray(at + minimumLogits.length, at + ROW_LENGTH);
            const box = boxAround(pointInRegion(region, x / width, y / height), sides, (stride * region.width) / width);
            found[LABEL_OF_COLUMN[column]].push({ ...box, score: sigmoid(cells[at + column]) });
          }
        }
      }
    }
    const distinct = (label: Label): ScoredBox[] =>
      groupOverlapping(found[label], SAME_THING_OVERLAP).map(([best]) => best);
    const objects = (['phone', 'book'] as const).flatMap((label) => distinct(label).map((box) => ({ ...box, label })));
    return { objects, people: distinct('person') };
  }
}
