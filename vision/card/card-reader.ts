import type { CardReading, ReadLine } from '../../protocol/card-reading.ts';
import type { Picture } from '../frame.ts';
import { clamp, type Region } from '../geometry.ts';
import { linesOfCard, sureCharacters, within, worthAnotherLook } from './choice.ts';
import { Engines } from './engines.ts';
import { type Grey, pyramidOf, toGrey } from './grey.ts';
import { findLines, type PrintLine } from './lines.ts';
import { cornersOf, findOutline, sizeOf } from './outline.ts';
import { type Quad, rectified } from './perspective.ts';
import { type Facing, stripOf, type Treatment } from './strip.ts';

const TREATMENTS: readonly Treatment[] = [
  { printHeight: 19, stretch: 1, sharpening: 2, weight: 1.4, margin: 0.2 },
  { printHeight: 15, stretch: 1, sharpening: 1, weight: 1, margin: 0.3 },
  { printHeight: 21, stretch: 0.85, sharpening: 0.7, weight: 1, margin: 0.15 },
  { printHeight: 17, stretch: 1, sharpening: 3, weight: 1.1, margin: 0.8 },
  { printHeight: 14, stretch: 1.1, sharpening: 2, weight: 1.4, margin: 0.2 },
  { printHeight: 18, stretch: 0.9, sharpening: 0.3, weight: 1.3, margin: 0.1 },
  { printHeight: 16, stretch: 1.1, sharpening: 4, weight: 1.6, margin: 0.15 },
  { printHeight: 23, stretch: 0.8, sharpening: 1.5, weight: 1.2, margin: 0.4 },
];
/** As held, upside down, in a mirror, and both. */
const FACINGS: readonly Facing[] = [
  { backwards: false, upsideDown: false },
  { backwards: true, upsideDown: true },
  { backwards: true, upsideDown: false },
  { backwards: false, upsideDown: true },
];
const SMALLEST_LEVEL_PIXELS = 100;
/** With fewer strokes than this, characters have run into a bar. */
const STROKES_AT_LEAST = 0.55;
/** Recognition costs by length, in line heights. These keep a frame that matches nobody to about a second. */
const LENGTH_BUDGET = { batch: 55, facing: 30, numbers: 26, names: 18 } as const;
const BATCHES_AT_MOST = 5;
/** Rectifying the card for its codes costs more than these further looks at its print, which mostly settle it. */
const LOOKS_BEFORE_RECTIFYING = 2;
/** So many sure characters show which way round the card is; a few show it only if no other way gives as many. */
const SURE_CHARACTERS = { plenty: 10, few: 4 } as const;
const CARD_PIXELS = { least: 640, most: 1280 } as const;

/** Reads identity cards held up to a camera. It knows no roster: the hub says when a reading is enough. */
export class CardReader {
  readonly #engines: Engines;

  private constructor(engines: Engines) {
    this.#engines = engines;
  }

  static async open(): Promise<CardReader> {
    return new CardReader(await Engines.open());
  }

  /** The frame's pixels must not change while the view is in use. */
  look(frame: Picture): CardView {
    return new CardView(frame, this.#engines);
  }

  close(): Promise<void> {
    return this.#engines.close();
  }
}

/** The card in one frame. */
export class CardView {
  /** What to tell the candidate. Print is read only when it is `clear`; a barcode is tried in any case. */
  readonly state: 'clear' | 'blurred' | 'no-card';
  readonly #frame: Picture;
  readonly #engines: Engines;
  readonly #pyramid: Grey[];
  readonly #lines: PrintLine[];
  #facing = FACINGS[0];
  #outline: Quad | null | undefined;

  constructor(frame: Picture, engines: Engines) {
    this.#frame = frame;
    this.#engines = engines;
    this.#pyramid = pyramidOf(frame, SMALLEST_LEVEL_PIXELS);
    this.#lines = linesOfCard(findLines(this.#pyramid));
    if (this.#lines.length === 0) this.state = 'no-card';
    else this.state = this.#lines.slice(0, 4).some(({ strokes }) => strokes >= STROKES_AT_LEAST) ? 'clear' : 'blurred';
  }

  /** Cheap attempts first. Nothing is worked out until it is asked for, so stop as soon as one matches. */
  async *readings(): AsyncGenerator<CardReading> {
    const codes = await this.#engines.readCodes(this.#pyramid[0]);
    if (codes.length > 0) yield { kind: 'code', codes };
    if (this.state !== 'clear') return;

    const [plain, ...others] = TREATMENTS;
    const first = within(LENGTH_BUDGET.batch, this.#lines);
    let read = await this.#read(first, this.#facing, plain);
    yield asReading(read);
    if (await this.#turnIfNeeded(read)) {
      read = await this.#read(first, this.#facing, plain);
      yield asReading(read);
    }
    for (let batch = 1; batch < BATCHES_AT_MOST && read.size < this.#lines.length; batch++) {
      const more = await this.#read(within(LENGTH_BUDGET.batch, this.#lines.slice(read.size)), this.#facing, plain);
      read = new Map([...read, ...more]);
      yield asReading(more);
    }

    const { numbers, names } = worthAnotherLook(read);
    // Where no digit was made out, the number is still likely to be the boldest line.
    const likeliest = numbers.length > 0 ? numbers : this.#lines;
    for (const [turn, treatment] of others.entries()) {
      const lines = within(LENGTH_BUDGET.numbers, likeliest);
      if (turn % 2 === 0) lines.push(...within(LENGTH_BUDGET.names, names));
      yield asReading(await this.#read([...new Set(lines)], this.#facing, treatment));
      if (turn + 1 === LOOKS_BEFORE_RECTIFYING && codes.length === 0) yield* this.#codesSquareOn();
    }
  }

  /**
   * The card seen square on, or null where there is none. Where its edges do not show, the surroundings of its print
   * stand in. It is the right way up once a reading of text has been taken.
   */
  picture(): Picture | null {
    if (this.#lines.length === 0) return null;
    this.#outline ??= findOutline(this.#frame, this.#lines[0]) ?? cornersOf(surroundings(this.#lines, this.#frame));
    let [a, b, c, d] = this.#outline;
    if (this.#facing.backwards) [a, b, c, d] = [b, a, d, c];
    if (this.#facing.upsideDown) [a, b, c, d] = [d, c, b, a];
    const { width, height } = sizeOf(this.#outline);
    const long = Math.max(width, height);
    const scale = clamp(2 * long, CARD_PIXELS.least, CARD_PIXELS.most) / long;
    return rectified(this.#frame, [a, b, c, d], Math.round(width * scale), Math.round(height * scale));
  }

  async *#codesSquareOn(): AsyncGenerator<CardReading> {
    const card = this.picture();
    const codes = card ? await this.#engines.readCodes(toGrey(card)) : [];
    if (codes.length > 0) yield { kind: 'code', codes };
  }

  /** Tries the best lines each way round if they read poorly as held. True if another way is better. */
  async #turnIfNeeded(asHeld: ReadonlyMap<PrintLine, ReadLine>): Promise<boolean> {
    const sureIn = (lines: Iterable<ReadLine>): number =>
      [...lines].reduce((sum, line) => sum + sureCharacters(line), 0);
    if (sureIn(asHeld.values()) >= SURE_CHARACTERS.plenty) return false;
    const best = within(LENGTH_BUDGET.facing, this.#lines);
    // Cards are mostly held the right way up, so another way must do clearly better.
    let most = Math.max(SURE_CHARACTERS.few, 1.5 * sureIn([...asHeld.values()].slice(0, best.length)));
    for (const facing of FACINGS.slice(1)) {
      const sure = sureIn((await this.#read(best, facing, TREATMENTS[0])).values());
      if (sure <= most) continue;
      [most, this.#facing] = [sure, facing];
      if (most >= SURE_CHARACTERS.plenty) break;
    }
    return this.#facing !== FACINGS[0];
  }

  async #read(lines: readonly PrintLine[], facing: Facing, treatment: Treatment): Promise<Map<PrintLine, ReadLine>> {
    const read = new Map<PrintLine, ReadLine>();
    for (const line of lines) {
      const { text, confidence } = await this.#engines.readLine(stripOf(this.#pyramid, line, facing, treatment));
      read.set(line, { text, confidence: Math.round(confidence * 10) / 10, height: Math.round(line.height * 10) / 10 });
    }
    return read;
  }
}

function asReading(read: ReadonlyMap<PrintLine, ReadLine>): CardReading {
  return { kind: 'text', lines: [...read.values()] };
}

/** A level box around the best lines, with room for a portrait on any side of them. */
function surroundings(lines: readonly PrintLine[], frame: Picture): Region {
  const [lead] = lines;
  const corners = lines.filter(({ score }) => score > lead.score / 3).flatMap((line) => cornersOf(line));
  const xs = corners.map(({ x }) => x);
  const ys = corners.map(({ y }) => y);
  const margin = 0.7 * Math.max(Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys));
  const [left, right] = [Math.max(0, Math.min(...xs) - margin), Math.min(frame.width, Math.max(...xs) + margin)];
  const [top, bottom] = [Math.max(0, Math.min(...ys) - margin), Math.min(frame.height, Math.max(...ys) + margin)];
  const sideways = Math.abs(Math.sin(lead.angle)) > Math.SQRT1_2;
  const [width, height] = sideways ? [bottom - top, right - left] : [right - left, bottom - top];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width, height, angle: lead.angle };
}
