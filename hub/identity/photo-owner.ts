import { posix } from 'node:path';
import { type Candidate, idKey } from '../roster/candidate.ts';

export type Owner = Candidate | 'not-on-roster' | 'ambiguous';

/** As in `1001_2` and `1001 (2)`. */
const COUNTER = /(?:[ _-]\d{1,2}| ?\(\d+\))$/;

const folded = (text: string): string => text.normalize('NFC').toLowerCase();

function indexBy(
  roster: readonly Candidate[],
  keyOf: (candidate: Candidate) => string | undefined,
): (key: string) => Candidate[] {
  const index = new Map<string | undefined, Candidate[]>();
  for (const candidate of roster)
    index.set(keyOf(candidate), [...(index.get(keyOf(candidate)) ?? []).slice(0, 1), candidate]);
  return (key) => (key && index.get(key)) || [];
}

/** Says whose a photo is from its path. Where two students fit equally, it picks neither. */
export function photoOwners(roster: readonly Candidate[]): (path: string) => Owner {
  const byPath = indexBy(roster, ({ photo }) => photo && folded(photo.replaceAll('\\', '/')));
  const byFile = indexBy(roster, ({ photo }) => photo && folded(posix.basename(photo.replaceAll('\\', '/'))));
  const bySpelling = indexBy(roster, ({ studentId }) => folded(studentId));
  const byKey = indexBy(roster, ({ studentId }) => idKey(studentId));
  return (path) => {
    const { dir, base, name } = posix.parse(path);
    const uncounted = name.replace(COUNTER, '');
    const inFolder = byKey(idKey(posix.basename(dir)));
    // In `1001/2.jpg` the 2 only counts; in `2024/1001.jpg` either number could be the student's.
    const own = inFolder.length > 0 && /^\d{1,2}$/.test(name) ? [] : bySpelling(folded(name));
    const surestFirst = [
      byPath(folded(path)),
      [...inFolder, ...own],
      byFile(folded(base)),
      [name, uncounted].flatMap((text) => byKey(idKey(text))),
      uncounted.split(/[^\p{L}\p{N}]+/u).flatMap((word) => byKey(idKey(word))),
    ];
    const [owner, other] = new Set(surestFirst.find((found) => found.length > 0));
    return other ? 'ambiguous' : (owner ?? 'not-on-roster');
  };
}
