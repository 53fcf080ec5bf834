import type { CardReading, ReadLine } from '../../protocol/card-reading.ts';
import type { Picture } from '../frame.ts';
import { clamp, distance, type Region } from '../geometry.ts';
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
];
/** As held, upside down, in a mirror, and both. */
const FACINGS: readonly Facing[] = [
  { backwards: false, upsideDown: false },
  { backwards: true, upsideDown: true },
  { backwards: true, upsideDown: false },
  { backwards: false, upsideDown: true },
];
const SMALLEST_LEVEL_PIXELS = 100;
/** Below this the best line is a fold of cloth or a shelf. */
const PRINT_SCORE_AT_LEAST = 60;
/** Lines that score less than this share of the best are seldom print. */
const SCORE_SHARE_AT_LEAST = 0.12;
const STROKES_AT_LEAST = 0.55;
/** Lines of one card differ in angle only by perspective. */
const PARALLEL_RADIANS = 0.2;
/** Recognition costs by length, in line heights. These keep a frame that matches nobody under a second. */
const LENGTH_BUDGET = { firstLines: 70, otherLines: 130, again: 45 } as const;
/** Print read the wrong way round gives few characters, and those with little confidence. */
const SURE_CHARACTERS = 10;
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
    const read = new Map<PrintLine, ReadLine>();
    await this.#findFacing(read);
    const first = within(LENGTH_BUDGET.firstLines, this.#lines);
    for (const batch of [first, within(LENGTH_BUDGET.otherLines, this.#lines.slice(first.length))]) {
      const lines = [];
      for (const line of batch) {
        const text = read.get(line) ?? (await this.#read(line, this.#facing, plain));
        read.set(line, text);
        lines.push(text);
      }
      if (lines.length > 0) yield { kind: 'text', lines };
    }

    const card = codes.length > 0 ? null : this.picture();
    const levelCodes = card ? await this.#engines.readCodes(toGrey(card)) : [];
    if (levelCodes.length > 0) yield { kind: 'code', codes: levelCodes };

    const ranked = [...read].sort(([, a], [, b]) => worthAnotherLook(b) - worthAnotherLook(a)).map(([line]) => line);
    for (const treatment of others) {
      const lines = [];
      for (const line of within(LENGTH_BUDGET.again, ranked))
        lines.push(await this.#read(line, this.#facing, treatment));
      yield { kind: 'text', lines };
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

  /** Tries the best lines each way round until one way reads well, and notes what they said that way. */
  async #findFacing(read: Map<PrintLine, ReadLine>): Promise<void> {
    let most = -1;
    for (const facing of FACINGS) {
      const tried = new Map<PrintLine, ReadLine>();
      let sure = 0;
      for (const line of this.#lines.slice(0, 3)) {
        const text = await this.#read(line, facing, TREATMENTS[0]);
        tried.set(line, text);
        sure += sureCharacters(text);
      }
      // Cards are mostly held the right way up, so another way must do clearly better.
      if (sure > 1.5 * most + 1) {
        most = sure;
        this.#facing = facing;
        for (const [line, text] of tried) read.set(line, text);
      }
      if (most >= SURE_CHARACTERS) return;
    }
  }

  async #read(line: PrintLine, facing: Facing, treatment: Treatment): Promise<ReadLine> {
    const { text, confidence } = await this.#engines.readLine(stripOf(this.#pyramid, line, facing, treatment));
    return { text, confidence: Math.round(confidence * 10) / 10, height: Math.round(line.height * 10) / 10 };
  }
}

/** Of all lines in a frame, those that run the way most print does, the nearest to the best first. */
function linesOfCard(lines: readonly PrintLine[]): PrintLine[] {
  const alongside = (lead: PrintLine): PrintLine[] =>
    lines.flatMap((line) => {
      const halfTurns = Math.round((lead.angle - line.angle) / Math.PI);
      const angle = line.angle + halfTurns * Math.PI;
      const apart = distance(line, lead) / (20 * lead.height);
      const score = line.score / Math.max(1, apart) / Math.max(1, line.height / lead.height / 2) ** 2;
      return Math.abs(angle - lead.angle) < PARALLEL_RADIANS ? [{ ...line, angle, score }] : [];
    });
  const weight = (group: PrintLine[]): number => group.reduce((sum, { score }) => sum + score * score, 0);
  const groups = lines.filter(({ score }, rank) => rank < 5 && score >= PRINT_SCORE_AT_LEAST).map(alongside);
  const [card = []] = groups.sort((a, b) => weight(b) - weight(a));
  return card.sort((a, b) => b.score - a.score).filter(({ score }) => score >= SCORE_SHARE_AT_LEAST * card[0].score);
}

function within(budget: number, lines: readonly PrintLine[]): PrintLine[] {
  let spent = 0;
  // Each line has a fixed cost too, of about three heights.
  return lines.filter(({ width, height }) => {
    const affordable = spent < budget;
    spent += width / height + 3;
    return affordable;
  });
}

function sureCharacters({ text, confidence }: ReadLine): number {
  const words = text.match(/\p{L}{4,}|\d{4,}/gu) ?? [];
  // A digit's confidence is high even upside down, where 0, 6, 8 and 9 are still digits.
  const trust = /\d.*\d/.test(text) ? 0.4 * clamp((confidence - 90) / 9, 0, 1) : (confidence / 100) ** 2;
  return words.join('').length * trust;
}

/** Numbers first, then what may be a name: a few words in large print. */
function worthAnotherLook({ text, height }: ReadLine): number {
  const digits = Math.max(0, ...text.split(/[/.:]/).map((part) => part.replace(/\D/g, '').length));
  const heading = /univ|college|school|institut|academy|student|card|valid|expir/i.test(text);
  return digits >= 5 || (digits >= 3 && !heading) ? 1000 + digits : heading ? 0 : height * Math.min(8, text.length);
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
