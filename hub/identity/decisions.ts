import { MATCH_SCORE, MISMATCH_SCORE, type Sample, type Scorer, type Template } from './scorer.ts';

export type Decision = 'match' | 'review' | 'mismatch';

export interface Comparison {
  readonly score: number;
  readonly decision: Decision;
}

interface Bars {
  readonly match: number;
  readonly mismatch: number;
}

/** The photo may be years old, and from another camera. */
const CHECK_IN: Bars = { match: MATCH_SCORE, mismatch: MISMATCH_SCORE };
/** On one day and one camera a person scores higher, and so does a stranger. */
const RECHECK: Bars = { match: 0.66, mismatch: 0.52 };
/** Higher again, because a full room holds thousands of pairs of strangers. */
const ONE_PERSON_SCORE = 0.76;
/** A face that claims no name is tried against everyone on file, so it too meets many strangers. */
export const AMONG_MANY: Bars = { match: ONE_PERSON_SCORE, mismatch: MISMATCH_SCORE };
/** Small, dim and blurred faces all look alike, so they need this much more to match. */
const POOR_PICTURE_MARGIN = 0.06;
/** A proxy is suspected after this many mismatches with no match between them. */
const MISMATCHES_FOR_A_CASE = 2;

/** A poor picture is never a mismatch, and neither is a face that only its crowding took below the bar. */
export function compare(scorer: Scorer, a: Template, b: Template, bars: Bars = CHECK_IN): Comparison {
  const score = scorer.score(a, b);
  const good = a.good && b.good;
  if (score >= bars.match + (good ? 0 : POOR_PICTURE_MARGIN)) return { score, decision: 'match' };
  const unpenalised = score + (a.penalty + b.penalty) / 2;
  return { score, decision: good && unpenalised < bars.mismatch ? 'mismatch' : 'review' };
}

function compareSets(scorer: Scorer, probes: readonly Sample[], references: readonly Sample[], bars: Bars): Comparison {
  const reference = scorer.template(references);
  const whole = compare(scorer, scorer.template(probes), reference, bars);
  if (whole.decision === 'review') return whole;
  // Frames that flatly disagree show two people, and their mean would be neither.
  const split = probes.some(
    (probe) =>
      ![whole.decision, 'review'].includes(compare(scorer, scorer.template([probe]), reference, bars).decision),
  );
  return split ? { ...whole, decision: 'review' } : whole;
}

/** The seat's frames against the candidate's enrolment photos. Each list needs a face. */
export function decideCheckIn(scorer: Scorer, probes: readonly Sample[], references: readonly Sample[]): Comparison {
  return compareSets(scorer, probes, references, CHECK_IN);
}

/** Frames from during the exam against those of the check-in at that seat. Each list needs a face. */
export function decideRecheck(scorer: Scorer, probes: readonly Sample[], checkIn: readonly Sample[]): Comparison {
  return compareSets(scorer, probes, checkIn, RECHECK);
}

/** From an attempt's re-checks, oldest first. A `review` counts neither way. */
export function suspectsProxy(rechecks: readonly Decision[]): boolean {
  const sinceMatch = rechecks.slice(rechecks.lastIndexOf('match') + 1);
  return sinceMatch.filter((decision) => decision === 'mismatch').length >= MISMATCHES_FOR_A_CASE;
}

/** The score of two faces that seem to be one person's, or else null. Twins are found too, so a person decides. */
export function scoreAsOnePerson(scorer: Scorer, a: Template, b: Template): number | null {
  return a.good && b.good ? scorer.scoreFrom(ONE_PERSON_SCORE, a, b) : null;
}

/** The other seats that seem to show this same person, likeliest first. */
export function seatsWithSameFace<Seat>(
  scorer: Scorer,
  face: Template,
  others: ReadonlyMap<Seat, Template>,
): { seat: Seat; score: number }[] {
  return [...others]
    .flatMap(([seat, other]) => {
      const score = scoreAsOnePerson(scorer, face, other);
      return score === null ? [] : { seat, score };
    })
    .sort((a, b) => b.score - a.score);
}
