import { distance } from 'fastest-levenshtein';
import { idKey } from './candidate.ts';

/** A stretch of a line that may be an ID. */
export interface PrintedId {
  readonly key: string;
  /** It may well be something else: a date, a year, or a number labelled as another. */
  readonly doubtful: boolean;
  /** Its line calls it a student's number. */
  readonly labelled: boolean;
}

/** Each group is told apart poorly by the recogniser, and stands for its first character. */
const LOOK_ALIKES = ['0OQD', '1IL', '2Z', '5S', '6G', '8B'];
const DATE =
  /(?<![\p{L}\d])(\d{1,2}([./-]) ?\d{1,2}\2 ?(19|20)?\d\d|(19|20)\d\d([./-])\d\d?\5\d\d?|(19|20)\d\d[/-](20)?\d\d)(?![\d./-])/gu;
const COMPACT_DATE = /^((19|20)\d\d((0[1-9]|1[0-2])([0-2]\d|3[01]))?|([0-2]\d|3[01])(0[1-9]|1[0-2])(19|20)\d\d)$/;
const OTHER_LABEL =
  /\b(librar|biblio|serial|s[ée]rie|card n|carte n|barcode|tel\b|t[ée]l[ée]?phone|phone|call|valid|exp|issue|d[ée]livr|dob\b|birth|born|date|room|locker|box)\D*$/i;
const ID_LABEL = /\b(id|student|matric\w*|[ée]tudiant|candidate|reg\w*|roll)\b\W*(no|number)?\W*$/i;
/** An ID may be printed in groups, as in `2024 001 234` or `CS/2024/0042`. */
const GROUPS_AT_MOST = 5;
/** Words of every card, which say nothing of whose it is. */
const COMMON_WORDS = new Set(['STUDENT', 'CANDIDATE', 'NAME', 'CARD', 'ETUDIANT']);

export function lookAlikeKey(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => LOOK_ALIKES.find((group) => group.includes(letter))?.[0] ?? letter);
}

/** Every run of a line's words that may be an ID. A number is never cut short, since the rest of it matters. */
export function printedIds(line: string): PrintedId[] {
  const text = line.replace(/S?[$§]S?/g, 'S');
  const dates = [...text.matchAll(DATE)].map(({ index, 0: date }) => [index, index + date.length]);
  // A label may have run into its number.
  const words = [...text.matchAll(/(?:ID|No)(?=[A-Z]?\d{4})|[\p{L}\p{N}]+/gu)];
  return words.flatMap(({ index }, first) => {
    const before = text.slice(0, index);
    const labelled = ID_LABEL.test(before);
    const other = !labelled && OTHER_LABEL.test(before);
    return words.slice(first, first + GROUPS_AT_MOST).map((last) => {
      const end = last.index + last[0].length;
      const key = idKey(text.slice(index, end));
      const inDate = dates.some(([from, to]) => index < to && end > from);
      const partOfLonger = /\d[ ./-]?$/.test(before) || /^[ ./-]?\d/.test(text.slice(end));
      const yearLike = key.length === 4 && COMPACT_DATE.test(key);
      return { key, labelled, doubtful: other || partOfLonger || (!labelled && (inDate || yearLike)) };
    });
  });
}

export function nameWords(text: string): string[] {
  return text
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[\p{M}'’]/gu, '')
    .split(/\P{L}+/u)
    .filter((word) => word.length > 1 && !COMMON_WORDS.has(word));
}

export interface NameShown {
  /** Its letters that were read, less those misread. */
  readonly letters: number;
  /** Two of its words are there, or its only one. */
  readonly whole: boolean;
}

export function nameShown(name: readonly string[], printed: readonly string[]): NameShown {
  let [letters, words] = [0, 0];
  for (const word of name) {
    const errorsIn = (other: string): number => (word.length > 3 && other.includes(word) ? 0 : distance(word, other));
    const errors = printed.reduce((fewest, other) => Math.min(fewest, errorsIn(other)), word.length);
    letters += Math.max(0, word.length - 2 * errors);
    if (errors <= (word.length - 1) / 3) words++;
  }
  return { letters, whole: words >= Math.min(2, name.length) && letters > 3 };
}
