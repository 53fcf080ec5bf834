import type { ReadLine } from '../../protocol/card-reading.ts';
import { clamp, distance } from '../geometry.ts';
import type { PrintLine } from './lines.ts';

/** Below this the best line is a fold of cloth or a shelf. */
const PRINT_SCORE_AT_LEAST = 60;
/** Lines that score less than this share of the best are seldom print. */
const SCORE_SHARE_AT_LEAST = 0.12;
/** Lines of one card differ in angle only by perspective. */
const PARALLEL_RADIANS = 0.2;
/** A card's lines lie within about this many heights of each other, and are at most this much taller than usual. */
const SPREAD = { apart: 22, taller: 2, tallerIfCrisp: 3.5 } as const;
/** With this many strokes to its height, a tall line is large print and not a smear. */
const CRISP_STROKES = 2.5;
/** In line heights: numbers and names are seldom longer, while labels and headings often are. */
const FIELD_LENGTH = 9;
/** What recognising a line costs whatever its length, in line heights. */
const FIXED_COST = 3;
const HEADING = /univ|college|school|institut|academy|facult|student|card|valid|expir/i;

/** Of all lines in a frame, those that run the way most print does, likeliest first. */
export function linesOfCard(lines: readonly PrintLine[]): PrintLine[] {
  // Seen from afar, a barcode or a band of colour is one very tall line.
  const heights = lines
    .filter(({ width, height }) => width > 4 * height)
    .slice(0, 7)
    .map(({ height }) => height)
    .sort((a, b) => a - b);
  const usualHeight = heights[(heights.length - 1) >> 1];
  const byScore = (a: PrintLine, b: PrintLine): number => b.score - a.score;
  const ranked = lines.map((line) => {
    const tooLong = Math.max(1, line.width / line.height / FIELD_LENGTH);
    const tall = line.height / (usualHeight ?? line.height);
    // Up to a point taller is better, as values are printed larger than their labels.
    const tallest = line.strokes >= CRISP_STROKES ? SPREAD.tallerIfCrisp : SPREAD.taller;
    const size = Math.min(tall, 1.4) ** 0.6 / Math.max(1, tall / tallest) ** 3;
    return { ...line, score: (line.score * size) / tooLong ** 0.9 };
  });
  const alongside = (lead: PrintLine): PrintLine[] =>
    ranked.flatMap((line) => {
      const angle = line.angle + Math.PI * Math.round((lead.angle - line.angle) / Math.PI);
      const score = line.score / Math.max(1, distance(line, lead) / (SPREAD.apart * lead.height)) ** 2;
      return Math.abs(angle - lead.angle) < PARALLEL_RADIANS ? [{ ...line, angle, score }] : [];
    });
  const weight = (group: PrintLine[]): number => group.reduce((sum, { score }) => sum + score * score, 0);
  const leads = ranked.toSorted(byScore).filter(({ score }, rank) => rank < 5 && score >= PRINT_SCORE_AT_LEAST);
  const [card = []] = leads.map(alongside).sort((a, b) => weight(b) - weight(a));
  return card.sort(byScore).filter(({ score }) => score >= SCORE_SHARE_AT_LEAST * card[0].score);
}

/** The first lines, until their length in line heights has used up the budget. */
export function within(budget: number, lines: readonly PrintLine[]): PrintLine[] {
  let spent = 0;
  return lines.filter(({ width, height }) => {
    const affordable = spent < budget;
    spent += width / height + FIXED_COST;
    return affordable;
  });
}

/** Print read the wrong way round gives few characters, and those with little confidence. */
export function sureCharacters({ text, confidence }: ReadLine): number {
  const words = text.match(/\p{L}{4,}|\d{4,}/gu) ?? [];
  // A digit's confidence is high even upside down, where 0, 6, 8 and 9 are still digits.
  const trust = /\d.*\d/.test(text) ? 0.4 * clamp((confidence - 90) / 9, 0, 1) : (confidence / 100) ** 2;
  return words.join('').length * trust;
}

/** The lines that may hold an ID, and those that may hold a name; each likeliest first. */
export function worthAnotherLook(read: ReadonlyMap<PrintLine, ReadLine>): { numbers: PrintLine[]; names: PrintLine[] } {
  const ranked = (worth: (text: string, line: PrintLine) => number): PrintLine[] =>
    [...read]
      .map(([line, { text }]) => ({ line, worth: worth(text, line) }))
      .filter((each) => each.worth > 0)
      .sort((a, b) => b.worth - a.worth)
      .map(({ line }) => line);
  const digitsIn = (text: string): number =>
    text.replace(/\b\d\d?[./-]\d\d?[ ./-]\d{2,4}\b/g, '').replace(/\D/g, '').length;
  return {
    numbers: ranked((text, { score }) =>
      digitsIn(text) < 3 ? 0 : Math.min(6, digitsIn(text)) * score * (text.includes('<') ? 0.1 : 1),
    ),
    names: ranked((text, { score, lightOnDark }) => {
      if (digitsIn(text) >= 3 || !/\p{L}{3}/u.test(text) || (HEADING.test(text) && !/name/i.test(text))) return 0;
      // A name is printed like the number; a heading is often the reverse.
      const likeNumber = [...read].some(([line, each]) => line.lightOnDark === lightOnDark && digitsIn(each.text) > 3);
      return likeNumber ? score : score / 4;
    }),
  };
}
