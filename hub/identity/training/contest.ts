/** Trains every model, and lets each challenge the one in use on photos that neither was trained on. */
import { compare } from '../decisions.ts';
import type { Classifier, Trained } from '../face-store.ts';
import { type Metric, project, type Scorer } from '../scorer.ts';
import { trainConvolutional } from './convolutional.ts';
import { trainEmbeddingClassifier } from './embedding-classifier.ts';
import {
  byPerson,
  calibrate,
  type Example,
  indexOfLargest,
  leastError,
  PEOPLE_FOR_A_HEAD,
  type Split,
  scorerOn,
  split,
} from './examples.ts';
import { type CurvePoint, type Report, startTensorFlow } from './fit.ts';
import { trainHead } from './siamese.ts';

export interface Count {
  readonly errors: number;
  readonly of: number;
}

/** Decides whether a face is the claimed person's. */
export interface VerifierResult {
  readonly name: string;
  readonly used: boolean;
  /** The mean of the two error rates at the best threshold: on everyone, and on people whom the head never saw. */
  readonly error: { readonly all: number; readonly unseen: number };
  /** At the thresholds that would be used. Impostors are of the group that they pose in. */
  readonly groups: readonly {
    group: string;
    impostorsMatched: Count;
    genuineUnmatched: Count;
    genuineMismatched: Count;
  }[];
  readonly curve: readonly CurvePoint[];
}

/** Names whom a face belongs to. */
export interface ClassifierResult {
  readonly name: string;
  readonly used: boolean;
  readonly groups: readonly { group: string; misnamed: Count }[];
  readonly curve: readonly CurvePoint[];
}

export interface TrainingReport {
  readonly people: number;
  readonly photos: { readonly training: number; readonly heldOut: number };
  /** In each result, the first group is everyone. */
  readonly verifiers: readonly VerifierResult[];
  readonly classifiers: readonly ClassifierResult[];
  readonly exportError: number;
}

export interface Entry {
  readonly examples: readonly Example[];
  /** The embedder's own, and that of the head in use. */
  readonly metrics: { readonly plain: Metric; readonly current?: Metric };
  /** A classifier that does not know everyone could never name the others. */
  readonly everyone: boolean;
}

export interface Outcome {
  readonly report: TrainingReport;
  readonly winners: Omit<Trained, 'people'>;
  /** The trained models, used or not. */
  readonly models: {
    readonly head: Metric;
    readonly embeddings: Classifier & { kind: 'embeddings' };
    readonly onnx: Uint8Array;
  };
}

const EVERYONE = 'everyone';
/** The head must serve students who enrol later, so one person in this many is kept from it altogether. */
const UNSEEN_EVERY = 4;
/** A head changes every score, so its win must be worth more than the luck of a few strangers. */
const CLEAR_WIN = 0.002;

const isUnseen = ({ person }: Example): boolean => person % UNSEEN_EVERY === 0;
const count = <Item>(items: readonly Item[], isError: (item: Item) => boolean): Count => ({
  errors: items.filter(isError).length,
  of: items.length,
});

function groupsIn({ heldOut }: Split): { group: string; has: (example: Example) => boolean }[] {
  const named = [...new Set(heldOut.map(({ group }) => group))].sort();
  const groups =
    named.length > 1 ? named.map((group) => ({ group, has: (example: Example) => example.group === group })) : [];
  return [{ group: EVERYONE, has: () => true }, ...groups];
}

/** Each held-out photo against each person's training photos. */
function trialsOf(
  data: Split,
  scorer: Scorer,
): { probe: Example; claimed: Example; score: number; decision: string }[][] {
  const albums = byPerson(data.training).map((photos) => ({ claimed: photos[0], template: scorer.template(photos) }));
  return data.heldOut.map((probe) => {
    const face = scorer.template([probe]);
    return albums.map(({ claimed, template }) => ({ probe, claimed, ...compare(scorer, face, template) }));
  });
}

function judgeVerifier(data: Split, scorer: Scorer): Pick<VerifierResult, 'error' | 'groups'> {
  const trials = trialsOf(data, scorer).flat();
  const among = (has: (example: Example) => boolean, same: boolean): typeof trials =>
    trials.filter(({ probe, claimed }) => has(probe) && has(claimed) && (probe.person === claimed.person) === same);
  const errorAmong = (has: (example: Example) => boolean): number =>
    leastError({
      genuine: among(has, true).map(({ score }) => score),
      impostor: among(has, false).map(({ score }) => score),
    });
  const groups = groupsIn(data).map(({ group, has }) => ({
    group,
    impostorsMatched: count(among(has, false), ({ decision }) => decision === 'match'),
    genuineUnmatched: count(among(has, true), ({ decision }) => decision !== 'match'),
    genuineMismatched: count(among(has, true), ({ decision }) => decision === 'mismatch'),
  }));
  return { error: { all: errorAmong(() => true), unseen: errorAmong(isUnseen) }, groups };
}

/** Clearly fewer errors, also for people whom it never saw, and no group the worse for it. */
export function beats(
  challenger: Pick<VerifierResult, 'error' | 'groups'>,
  holder: Pick<VerifierResult, 'error' | 'groups'>,
): boolean {
  return (
    challenger.error.all < holder.error.all - CLEAR_WIN &&
    challenger.error.unseen <= holder.error.unseen &&
    challenger.groups.every((group, at) =>
      (['impostorsMatched', 'genuineUnmatched', 'genuineMismatched'] as const).every(
        (kind) => group[kind].errors <= holder.groups[at][kind].errors,
      ),
    )
  );
}

function judgeClassifier(data: Split, named: readonly number[]): ClassifierResult['groups'] {
  const wrong = new Set(data.heldOut.filter(({ person }, at) => named[at] !== person));
  return groupsIn(data).map(({ group, has }) => ({
    group,
    misnamed: count(data.heldOut.filter(has), (example) => wrong.has(example)),
  }));
}

export async function runContest({ examples, metrics, everyone }: Entry, report: Report): Promise<Outcome> {
  await startTensorFlow();
  const data = split(examples);
  const seen = (example: Example): boolean => !isUnseen(example);
  const siamese = await trainHead(data.training.filter(seen), data.heldOut.filter(seen), report);
  const head = calibrate([...data.heldOut, ...data.training.filter(isUnseen)], siamese.head).metric;
  const plain = scorerOn(data, metrics.plain);
  const [unnormalised, normalised, challenger] = [plain.withoutCohort(), plain, scorerOn(data, head)].map((scorer) =>
    judgeVerifier(data, scorer),
  );
  const holder = metrics.current ? judgeVerifier(data, scorerOn(data, metrics.current)) : normalised;
  const headWins = data.people >= PEOPLE_FOR_A_HEAD && beats(challenger, holder) && beats(challenger, normalised);
  const metric = headWins ? head : metrics.current;
  const verifiers = [
    { name: 'Embedder alone', used: false, ...unnormalised, curve: [] },
    { name: 'Embedder, normalised against the cohort', used: !metric, ...normalised, curve: [] },
    ...(metrics.current ? [{ name: 'Earlier Siamese head, normalised', used: !headWins, ...holder, curve: [] }] : []),
    { name: 'Siamese head, normalised', used: headWins, ...challenger, curve: siamese.curve },
  ];

  const linear = await trainEmbeddingClassifier(data, report);
  const { onnx, curve, chances, exportError } = await trainConvolutional(data, report);
  const embeddings = { kind: 'embeddings', weights: linear.weights } as const;
  const nearest = trialsOf(data, scorerOn(data, metric ?? metrics.plain)).map(
    (row) => row[indexOfLargest(row.map(({ score }) => score))].claimed.person,
  );
  const entrants = [
    { name: 'Nearest enrolled face', curve: [], named: nearest, classifier: undefined },
    {
      ...{ name: 'Classifier over embeddings', curve: linear.curve, classifier: embeddings },
      named: data.heldOut.map(({ embedding }) => indexOfLargest(project(linear.weights, embedding))),
    },
    {
      ...{ name: 'Convolutional classifier', curve, classifier: { kind: 'convolutional', onnx } as const },
      named: chances.map((each) => (each ? indexOfLargest(each) : -1)),
    },
  ].map((entrant) => ({ ...entrant, groups: judgeClassifier(data, entrant.named) }));
  const errors = ({ groups }: (typeof entrants)[number]): number => groups[0].misnamed.errors;
  const winner = entrants.reduce((best, next) => (everyone && errors(next) < errors(best) ? next : best));
  const classifiers = entrants.map(({ name, groups, curve }) => ({ name, used: name === winner.name, groups, curve }));

  const photos = { training: data.training.length, heldOut: data.heldOut.length };
  return {
    report: { people: data.people, photos, verifiers, classifiers, exportError },
    winners: { metric, classifier: winner.classifier },
    models: { head, embeddings, onnx },
  };
}
