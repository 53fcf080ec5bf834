/** LFW's 6,000 pairs, scored as `invigil verify` scores them. Folds 1 to 5 were tuned on; 6 to 10 were not. */
import { readFileSync } from 'node:fs';
import { compare } from '../../hub/identity/decisions.ts';
import { Scorer } from '../../hub/identity/scorer.ts';
import { restrictedDataPath } from '../support/data.ts';
import { embedded } from './support/embedded.ts';
import { countWithInterval } from './support/statistics.ts';

interface Scored {
  readonly fold: number;
  readonly same: boolean;
  readonly score: number;
  readonly decision: string;
}

const PAIRS_A_FOLD = 600;
const photo = (name: string, number: string): string =>
  restrictedDataPath('lfw', name, `${name}_${number.padStart(4, '0')}.jpg`);
const pairs = readFileSync(restrictedDataPath('lfw', 'pairs.txt'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.trim().split('\t'));

const rows = pairs.map(([name, first, third, fourth]) => [
  photo(name, first),
  fourth ? photo(third, fourth) : photo(name, third),
]);
const faces = await embedded(rows.flat());
const scorer = new Scorer();
const scored = rows.map((row, at): Scored => {
  const [a, b] = row.map((path) => faces.get(path)).map((face) => face && scorer.template([face]));
  // A pair with no face counts as "different", and so as an error where it is not.
  const comparison = a && b ? compare(scorer, a, b) : { score: -Infinity, decision: 'no-face' };
  return { fold: 1 + Math.floor(at / PAIRS_A_FOLD), same: pairs[at].length === 3, ...comparison };
});

function bestThreshold(training: readonly Scored[]): number {
  const rising = training.toSorted((a, b) => a.score - b.score);
  let best = { gain: 0, threshold: -Infinity };
  let gain = 0;
  for (const [at, { same, score }] of rising.slice(0, -1).entries()) {
    gain += same ? -1 : 1;
    if (gain > best.gain) best = { gain, threshold: (score + rising[at + 1].score) / 2 };
  }
  return best.threshold;
}

// The set's own protocol: each fold is judged at the threshold that suits the other nine.
const thresholds = Array.from({ length: 10 }, (_, at) => bestThreshold(scored.filter(({ fold }) => fold !== at + 1)));
const parts = {
  'Folds 1 to 5 (development)': scored.filter(({ fold }) => fold <= 5),
  'Folds 6 to 10': scored.filter(({ fold }) => fold > 5),
  'All folds': scored,
};
for (const [name, part] of Object.entries(parts)) {
  const right = part.filter(({ fold, same, score }) => score > thresholds[fold - 1] === same);
  console.log(`${name}: ${countWithInterval(right.length, part.length)}`);
  for (const genuine of [true, false]) {
    const counts = ['match', 'review', 'mismatch', 'no-face'].map(
      (wanted) => `${wanted} ${part.filter(({ same, decision }) => same === genuine && decision === wanted).length}`,
    );
    console.log(`  ${genuine ? 'same person' : 'strangers'}, as shipped: ${counts.join(', ')}`);
  }
}
