import { distance } from 'fastest-levenshtein';
import type { CardReading } from '../../protocol/card-reading.ts';
import { type Candidate, idKey } from './candidate.ts';
import { lookAlikeKey, nameShown, nameWords, type PrintedId, printedIds } from './card-text.ts';

interface Entry<Person> {
  readonly candidate: Person;
  readonly key: string;
  readonly folded: string;
  readonly name: readonly string[];
}

interface Sighting extends PrintedId {
  readonly folded: string;
  /** Which reading it is from. */
  readonly reading: number;
  /** Large print that the recogniser was sure of. */
  readonly clear: boolean;
}

/** A misread changes one or two characters; candidates whose IDs are this near can be mistaken for each other. */
const MISREAD_EDITS = 2;
const CLEAR = { confidence: 97, heightPixels: 9 } as const;
/** Readings that must agree on a number, by what the card shows of the name: clear readings, or any. */
const AGREEING = {
  part: { clear: 2, any: 3 },
  shared: { clear: 2, any: 4 },
  none: { clear: 3, any: 6 },
} as const;
/** Before a number that is one character out is put right by the name, it has had several chances to be read. */
const MENDED_READINGS_AT_LEAST = 3;
/** Fewer letters than `hint` turn up by chance. Names a letter apart, as Maria and Mario, tie. */
const NAME_LETTERS = { hint: 4, tie: 2 } as const;
/** Shorter IDs turn up by chance in other print. */
const UNAIDED_LENGTH_AT_LEAST = 4;
/** Two frames' worth. Older readings are forgotten, so that one bad frame does not block a card for ever. */
const READINGS_WEIGHED = 28;

/** Finds the one candidate whom a card, a scanner or a typed ID names. Build it once for a roster. */
export class RosterMatcher<Person extends Candidate = Candidate> {
  readonly #byKey = new Map<string, Entry<Person>[]>();
  readonly #byLook = new Map<string, Entry<Person>[]>();
  readonly #byNameWord = new Map<string, Entry<Person>[]>();
  readonly #lengths = new Set<number>();

  constructor(candidates: readonly Person[]) {
    for (const candidate of candidates) {
      const key = idKey(candidate.studentId);
      const entry = { candidate, key, folded: lookAlikeKey(key), name: nameWords(candidate.name) };
      file(this.#byKey, key, entry);
      file(this.#byLook, entry.folded, entry);
      for (const word of entry.name) file(this.#byNameWord, word, entry);
      this.#lengths.add(key.length);
    }
  }

  /** An ID from a keyboard or a USB scanner. */
  matchId(id: string): Person | null {
    const key = idKey(id);
    return only(this.#byKey.get(key) ?? this.#byLook.get(lookAlikeKey(key)) ?? [])?.candidate ?? null;
  }

  /** All readings of one card so far, oldest first. Null means "keep reading". */
  matchCard(readings: readonly CardReading[]): Person | null {
    const recent = readings.slice(-READINGS_WEIGHED);
    const codes = recent.flatMap((reading) => (reading.kind === 'code' ? reading.codes : []));
    return (this.#fromCodes(codes) ?? this.#fromPrint(recent))?.candidate ?? null;
  }

  /** Codes check themselves, so they are taken exactly: whole, or as one field of a longer text. */
  #fromCodes(codes: readonly string[]): Entry<Person> | undefined {
    const fields = codes.flatMap(printedIds).filter(({ key, doubtful }) => !doubtful && key.length > 4);
    const keys = [...codes.map(idKey), ...fields.map(({ key }) => key)];
    return only([...new Set(keys.flatMap((key) => this.#byKey.get(key) ?? []))]);
  }

  #fromPrint(readings: readonly CardReading[]): Entry<Person> | undefined {
    const lines = readings.flatMap((each, reading) =>
      each.kind === 'text' ? each.lines.map((line) => ({ ...line, reading })) : [],
    );
    const sightings = lines.flatMap(({ text, confidence, height, reading }) => {
      const clear = confidence >= CLEAR.confidence && height >= CLEAR.heightPixels;
      return printedIds(text)
        .filter(({ key }) => [-1, 0, 1].some((more) => this.#lengths.has(key.length + more)))
        .filter(({ key }) => /\d/.test(key) || this.#byKey.has(key))
        .map((id) => ({ ...id, folded: lookAlikeKey(id.key), reading, clear }));
    });
    const hits = new Set(sightings.flatMap(({ folded }) => this.#byLook.get(folded) ?? []));
    const printed = [...new Set(lines.flatMap(({ text }) => nameWords(text)))];

    // Whoever shares a word with the card, or with a hit, may be its true owner.
    const words = new Set([...printed, ...[...hits].flatMap(({ name }) => name)]);
    const numbers = [...new Set(sightings.map(({ folded }) => folded))];
    const suspects = [...new Set([...hits, ...[...words].flatMap((word) => this.#byNameWord.get(word) ?? [])])]
      .filter(({ folded }) => numbers.some((number) => distance(number, folded) <= MISREAD_EDITS))
      .map((entry) => ({ entry, ...nameShown(entry.name, printed) }));
    const anyWhole = suspects.some(({ whole }) => whole);
    const named = suspects.filter(({ whole, letters }) => (anyWhole ? whole : letters >= NAME_LETTERS.hint));
    const mostLetters = named.reduce((most, { letters }) => Math.max(most, letters), 0);
    const bestNamed = named
      .filter(({ letters }) => letters >= mostLetters - NAME_LETTERS.tie)
      .map(({ entry }) => entry);

    const owner = anyWhole ? only(bestNamed) : undefined;
    if (owner) return this.#numberFits(owner, sightings) ? owner : undefined;
    const plain = sightings.filter(({ doubtful }) => !doubtful);
    const backed = bestNamed.filter((entry) => hits.has(entry));
    // A scrap of somebody else's name may be chance, and clear print outweighs it. A whole name is not chance.
    if (backed.length === 0 && (anyWhole || this.#spellsAName(printed))) return undefined;
    if (backed.length === 0) {
      return only([...hits].filter((entry) => this.#agreedOn(entry, plain, 'none') && !hasTwin(entry.folded, plain)));
    }
    return only(backed.filter((entry) => this.#agreedOn(entry, plain, bestNamed.length > 1 ? 'shared' : 'part')));
  }

  #spellsAName(printed: readonly string[]): boolean {
    const spelled = ({ name }: Entry<Person>): boolean =>
      name.length > 1 && name.every((word) => printed.includes(word));
    return printed.some((word) => this.#byNameWord.get(word)?.some(spelled));
  }

  /** Whether the number is certain without a whole name: read alike several ways, and seldom as anything else. */
  #agreedOn(entry: Entry<Person>, sightings: readonly Sighting[], name: keyof typeof AGREEING): boolean {
    if (entry.key.length < UNAIDED_LENGTH_AT_LEAST) return false;
    // Where two IDs differ only by look-alikes, print cannot say which it is.
    if (this.#byLook.get(entry.folded)?.length !== 1) return false;
    const same = sightings.filter(({ folded }) => folded === entry.folded);
    const others = sightings.filter(({ folded }) => folded !== entry.folded);
    const classmates = others.filter(({ folded }) => this.#byLook.has(folded));
    const rivals = others.filter(
      ({ folded }) => isMisreadOf(folded, entry.folded) && !this.#fitsOnly(folded, entry.folded),
    );
    rivals.push(...classmates);
    const needed = AGREEING[name];
    if (readingsIn(same.filter(({ clear }) => clear)) >= needed.clear + 2 * readingsIn(rivals)) return true;
    return classmates.length === 0 && readingsIn(same) >= needed.any + readingsIn(rivals);
  }

  /** Whether the number bears out a candidate whose name is on the card. A namesake's card shows another number. */
  #numberFits({ folded: id }: Entry<Person>, sightings: readonly Sighting[]): boolean {
    const exact = sightings.filter(({ folded }) => folded === id);
    const near = sightings.filter(({ folded }) => distance(folded, id) === 1);
    const contradictions = near.filter(({ folded, clear, doubtful }) => clear && !doubtful && contradicts(folded, id));
    if (exact.length > 0) return readingsIn(contradictions) < readingsIn(exact);
    const mended = near.filter(({ folded }) => this.#fitsOnly(folded, id));
    return contradictions.length === 0 && readingsIn(mended) >= MENDED_READINGS_AT_LEAST;
  }

  /** True where one character of a number was misread, and no classmate's number is as near to it. */
  #fitsOnly(read: string, id: string): boolean {
    return distance(read, id) === 1 && oneDigitFrom(read).every((other) => other === id || !this.#byLook.has(other));
  }
}

/** Whether the card has another number of the same form, and no label says which is the student's. */
function hasTwin(id: string, sightings: readonly Sighting[]): boolean {
  if (sightings.some(({ folded, labelled }) => labelled && folded === id)) return false;
  const form = (number: string): string => number.replace(/\d/g, '0');
  return (
    readingsIn(sightings.filter(({ folded }) => form(folded) === form(id) && distance(folded, id) > MISREAD_EDITS)) > 1
  );
}

function oneDigitFrom(read: string): string[] {
  return Array.from({ length: read.length + 1 }, (_, at) =>
    ['', ...'0123456789'].flatMap((digit) => [0, 1].map((cut) => read.slice(0, at) + digit + read.slice(at + cut))),
  ).flat();
}

/** A zero with a dot or a slash in it is taken for 6, 8 or 9 however clear it is, so that is no contradiction. */
function contradicts(read: string, id: string): boolean {
  if (read.length !== id.length) return false;
  return [...id].some((character, at) => read[at] !== character && !(character === '0' && '689'.includes(read[at])));
}

function isMisreadOf(read: string, id: string): boolean {
  return read.length === id.length && distance(read, id) <= MISREAD_EDITS;
}

function readingsIn(sightings: readonly Sighting[]): number {
  return new Set(sightings.map(({ reading }) => reading)).size;
}

function only<Item>(items: readonly Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function file<Item>(index: Map<string, Item[]>, key: string, item: Item): void {
  const items = index.get(key);
  if (items) items.push(item);
  else index.set(key, [item]);
}
