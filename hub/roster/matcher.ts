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
/** Readings that must agree on a number where no name bears it out. */
const AGREEING = { clear: 3, any: 6 } as const;
/** Shorter IDs turn up by chance in other print. */
const UNAIDED_LENGTH_AT_LEAST = 4;
/** Two frames' worth. Older readings are forgotten, so that one bad frame does not block a card for ever. */
export const READINGS_WEIGHED = 16;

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
    const named = suspects.filter(
      ({ entry, words, letters }) => words >= Math.min(2, entry.name.length) && letters > 3,
    );
    const mostLetters = named.reduce((most, { letters }) => Math.max(most, letters), 0);
    // Names a letter apart, as Maria and Mario, are as easily confused as their numbers.
    const bestNamed = named.filter(({ letters }) => letters >= mostLetters - 2).map(({ entry }) => entry);

    const owner = only(bestNamed);
    if (owner) return numberFits(owner, sightings) ? owner : undefined;
    const contenders = bestNamed.length > 0 ? bestNamed : [...hits];
    return only(contenders.filter((entry) => this.#agreedOn(entry, sightings, bestNamed.length > 0)));
  }

  /** Whether the number alone is certain: read alike several ways, with no rival reading and no rival number. */
  #agreedOn(entry: Entry<Person>, sightings: readonly Sighting[], named: boolean): boolean {
    if (entry.key.length < UNAIDED_LENGTH_AT_LEAST) return false;
    const lookAlikeIsSafe = this.#byLook.get(entry.folded)?.length === 1;
    if (!lookAlikeIsSafe) return false;
    const plain = sightings.filter(({ doubtful }) => !doubtful);
    const same = plain.filter(({ folded }) => folded === entry.folded);
    const rivals = plain.filter(
      ({ folded }) => folded !== entry.folded && (this.#byLook.has(folded) || isMisreadOf(folded, entry.folded)),
    );
    const needed = named ? AGREEING.clear : AGREEING.any;
    if (rivals.length === 0 && readingsIn(same) >= needed) return true;
    const clear = readingsIn(same.filter((sighting) => sighting.clear));
    return clear >= AGREEING.clear + 2 * readingsIn(rivals);
  }
}

/** Whether the number bears out a candidate whose name is on the card. A namesake's card shows another, steadily. */
function numberFits({ folded: id }: Entry<unknown>, sightings: readonly Sighting[]): boolean {
  const exact = sightings.filter(({ folded }) => folded === id);
  const near = sightings.filter(({ folded }) => folded !== id && distance(folded, id) === 1);
  const misread = near.filter(({ folded }) => isMisreadOf(folded, id));
  if (exact.length > 0) return readingsIn(misread.filter(({ clear }) => clear)) <= readingsIn(exact);
  const spellings = new Set(near.map(({ folded }) => folded));
  return readingsIn(near) >= AGREEING.clear && spellings.size > 1 && !misread.some(({ clear }) => clear);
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
