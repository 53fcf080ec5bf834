import { MODELS, OBJECT_CLASSES } from '../../models/manifest.ts';
import { Model } from '../../models/runtime/model.ts';
import type { Picture } from '../frame.ts';
import type { Box, Point, Region } from '../geometry.ts';
import type { SeenObject } from '../observation.ts';
import { groupOverlapping, intersectionOverUnion, type ScoredBox, sigmoid } from '../scored-boxes.ts';
import { infer, letterbox, pointInRegion } from '../tensor.ts';

export interface Sighting {
  readonly objects: SeenObject[];
  readonly people: ScoredBox[];
}

type Label = SeenObject['label'] | 'person';

/** On the development half of the phones benchmark, no false phone scored over 0.30 and no false book over 0.09. */
export const MINIMUM_SCORES: Readonly<Record<Label, number>> = { phone: 0.35, book: 0.35, person: 0.4 };
/** A phone's score in the whole picture says little, so from this score on it gets a second look, close up. */
const PHONE_HINT_SCORE = 0.2;
/** Bounds the cost of a frame; a second one adds about two points of recall. */
const CLOSE_UPS_PER_PICTURE = 2;
/** A close-up's side, in lengths of the suspected phone. */
const CLOSE_UP_LENGTHS = 1.4;
/** Intersection over union above which the close-up has found the suspected phone again. */
const FOUND_AGAIN_OVERLAP = 0.3;
/** The least length, as a share of the picture's. Anything shorter is over 1.3 m away: on another desk, or a shelf. */
const WITHIN_REACH_LENGTH = { phone: 0.08, book: 0.13 };

const columnOf = (name: keyof typeof OBJECT_CLASSES): number => Object.keys(OBJECT_CLASSES).indexOf(name);
const [PERSON, REMOTE, PHONE, BOOK] = (['person', 'remote', 'cell phone', 'book'] as const).map(columnOf);
const CLASSES = Object.keys(OBJECT_CLASSES).length;
/** After its class scores, a cell has logits over 0 to 10 strides for the distance to each side of its box. */
const BINS = 11;
const ROW_LENGTH = CLASSES + 4 * BINS;
/** Input pixels between the cells of each grid. */
const STRIDES = [8, 16, 32];
/** Intersection over union above which two boxes show one thing. */
const SAME_THING_OVERLAP = 0.45;

function lengthOf({ width, height }: Box | Picture): number {
  return Math.max(width, height);
}

function expectedBin(logits: Float32Array): number {
  const odds = logits.map(Math.exp);
  return odds.reduce((sum, each, bin) => sum + each * bin, 0) / odds.reduce((sum, each) => sum + each);
}

function boxAround(centre: Point, sides: Float32Array, pixelsPerBin: number): Box {
  const reach = (side: number): number => pixelsPerBin * expectedBin(sides.subarray(side * BINS, (side + 1) * BINS));
  const [left, top, right, bottom] = [0, 1, 2, 3].map(reach);
  return {
    x: centre.x + (right - left) / 2,
    y: centre.y + (bottom - top) / 2,
    width: left + right,
    height: top + bottom,
  };
}

/** One run of the model. Each label's boxes come best first; phones down to a hint. */
async function look(model: Model, picture: Picture, region: Region): Promise<Record<Label, ScoredBox[]>> {
  const { width, height } = model.input;
  const { cells } = await infer(model, picture, region);
  const found: Record<Label, ScoredBox[]> = { phone: [], book: [], person: [] };
  let at = 0;
  for (const stride of STRIDES) {
    for (let y = stride / 2; y < height; y += stride) {
      for (let x = stride / 2; x < width; x += stride, at += ROW_LENGTH) {
        // The model often takes a phone for a remote control, and nobody brings one of those to an exam.
        const phone = Math.min(1, sigmoid(cells[at + PHONE]) + sigmoid(cells[at + REMOTE]));
        const book = sigmoid(cells[at + BOOK]);
        const person = sigmoid(cells[at + PERSON]);
        if (phone < PHONE_HINT_SCORE && book < MINIMUM_SCORES.book && person < MINIMUM_SCORES.person) continue;
        const sides = cells.subarray(at + CLASSES, at + ROW_LENGTH);
        const box = boxAround(pointInRegion(region, x / width, y / height), sides, (stride * region.width) / width);
        if (phone >= PHONE_HINT_SCORE) found.phone.push({ ...box, score: phone });
        if (book >= MINIMUM_SCORES.book) found.book.push({ ...box, score: book });
        if (person >= MINIMUM_SCORES.person) found.person.push({ ...box, score: person });
      }
    }
  }
  const distinct = (boxes: ScoredBox[]): ScoredBox[] =>
    groupOverlapping(boxes, SAME_THING_OVERLAP).map(([best]) => best);
  return { phone: distinct(found.phone), book: distinct(found.book), person: distinct(found.person) };
}

export class ObjectDetector {
  readonly #whole: Model;
  readonly #closeUp: Model;

  private constructor(model: Model) {
    this.#whole = model;
    this.#closeUp = model.resized(MODELS.objects.closeUp);
  }

  static async load(): Promise<ObjectDetector> {
    return new ObjectDetector(await Model.load('objects'));
  }

  /** The phones and books within the candidate's reach, and everyone in view. */
  async detect(picture: Picture): Promise<Sighting> {
    const seen = await look(this.#whole, picture, letterbox(picture, this.#whole.input));
    const withinReach = (label: SeenObject['label']): SeenObject[] =>
      seen[label]
        .filter((box) => lengthOf(box) >= WITHIN_REACH_LENGTH[label] * lengthOf(picture))
        .map((box) => ({ ...box, label }));
    const books = withinReach('book');
    const phones: SeenObject[] = [];
    for (const hint of withinReach('phone').slice(0, CLOSE_UPS_PER_PICTURE)) {
      const score = Math.sqrt(hint.score * (await this.#scoreCloseUp(picture, hint)));
      // A book, which may be permitted, also looks a little like a large phone.
      const isBook = books.some((book) => book.score > score && intersectionOverUnion(book, hint) > SAME_THING_OVERLAP);
      if (score >= MINIMUM_SCORES.phone && !isBook) phones.push({ ...hint, score });
    }
    return { objects: [...books, ...phones], people: seen.person };
  }

  async #scoreCloseUp(picture: Picture, hint: Box): Promise<number> {
    const side = CLOSE_UP_LENGTHS * lengthOf(hint);
    const { phone } = await look(this.#closeUp, picture, { x: hint.x, y: hint.y, width: side, height: side, angle: 0 });
    return phone.find((box) => intersectionOverUnion(box, hint) > FOUND_AGAIN_OVERLAP)?.score ?? 0;
  }
}
