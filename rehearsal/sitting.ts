import { type FlagKind, flagKinds } from '../protocol/flag.ts';
import type { Point } from '../vision/geometry.ts';
import {
  cameraFails,
  getsHelp,
  holdsUp,
  invigilatorPasses,
  leansOut,
  leavesSeat,
  looksAt,
  raisesHand,
  type Span,
  turnsHead,
} from './acts.ts';
import { Dice } from './chance.ts';
import { type Act, type Script, scriptOf } from './script.ts';
import { OPENING_SECONDS, workingPose } from './working.ts';

/** Plain reading between two acts: long enough that one's flag has ended, and that a glance is a lone one. */
const GAP_SECONDS = [14, 26] as const;
const EPISODE_SECONDS = [3, 15] as const;
/** A look at the keyboard is allowed 10 s, so honest ones stay well under that and flagged ones well over. */
const HONEST_KEYBOARD_SECONDS = [1.5, 7.5] as const;
const LONG_KEYBOARD_SECONDS = [12, 15] as const;
const GLANCE_SECONDS = [0.5, 1.6] as const;

type Improvise = (dice: Dice, start: number) => Act;

function lasting(dice: Dice, start: number, [shortest, longest]: readonly [number, number] = EPISODE_SECONDS): Span {
  return { start, end: start + dice.between(shortest, longest) };
}

/** 12 to 30 cm past the screen's side, or 12 to 21 cm over its top. */
function offScreen(dice: Dice): Point {
  if (dice.between(0, 1) < 0.2) return { x: dice.between(0.2, 0.8), y: dice.between(-1.2, -0.7) };
  return { x: 0.5 + dice.side() * dice.between(0.9, 1.45), y: dice.between(0.1, 0.9) };
}

function atKeyboard(dice: Dice, span: Span, kind: Act['kind']): Act {
  return looksAt(span, kind, { x: dice.between(0.3, 0.7), y: dice.between(1.6, 2) }, dice.between(0.3, 0.55));
}

const typing: Improvise = (dice, start) => atKeyboard(dice, lasting(dice, start, HONEST_KEYBOARD_SECONDS), null);
const glancing: Improvise = (dice, start) =>
  looksAt(lasting(dice, start, GLANCE_SECONDS), null, offScreen(dice), dice.between(0.2, 0.6));

const HONEST_ACTS: readonly Improvise[] = [
  typing,
  typing,
  typing,
  glancing,
  glancing,
  (dice, start) => invigilatorPasses(lasting(dice, start, [4, 8]), dice.side()),
  (dice, start) => raisesHand(lasting(dice, start, [2, 5]), dice.side()),
];

const FLAGGED_ACTS: Record<FlagKind, Improvise> = {
  'gaze-off-screen': (dice, start) =>
    looksAt(lasting(dice, start), 'gaze-off-screen', offScreen(dice), dice.between(0.1, 0.4)),
  'head-turned': (dice, start) =>
    turnsHead(lasting(dice, start), dice.side() * dice.between(40, 68), dice.between(-12, 10)),
  movement: (dice, start) => leansOut(lasting(dice, start), dice.side() * dice.between(16, 22)),
  absent: (dice, start) => leavesSeat(lasting(dice, start), dice.side()),
  'second-person': (dice, start) => getsHelp(lasting(dice, start), dice.side()),
  phone: (dice, start) => holdsUp(lasting(dice, start), 'phone', dice.side()),
  book: (dice, start) => holdsUp(lasting(dice, start), 'book', dice.side()),
  'camera-fault': (dice, start) => cameraFails(lasting(dice, start), dice.pick(['covered', 'dark', 'frozen'] as const)),
};

const staringDown: Improvise = (dice, start) =>
  atKeyboard(dice, lasting(dice, start, LONG_KEYBOARD_SECONDS), 'gaze-off-screen');

/** Dealt like cards, so every kind comes up once before any comes again. */
function* improvisations(dice: Dice, honest: boolean): Generator<Improvise, never> {
  const flagged = [...flagKinds.map((kind) => FLAGGED_ACTS[kind]), staringDown];
  for (;;) {
    const deck = honest ? [...HONEST_ACTS] : [...flagged, ...HONEST_ACTS.slice(2)];
    while (deck.length > 0) yield* deck.splice(Math.floor(dice.between(0, deck.length)), 1);
  }
}

export interface SittingPlan {
  /** A whole number. Odd seeds have a neighbour at the next desk. */
  readonly seed: number;
  readonly seconds: number;
  /** An honest sitting has no episodes. Any other has every kind within its first ten minutes. */
  readonly honest: boolean;
}

export function scriptedSitting({ seed, seconds, honest }: SittingPlan): Script {
  if (!Number.isFinite(seconds)) throw new RangeError(`A scripted sitting cannot last ${seconds} seconds`);
  const dice = new Dice(seed);
  const acts: Act[] = [];
  for (const improvise of improvisations(dice, honest)) {
    const act = improvise(dice, (acts.at(-1)?.end ?? OPENING_SECONDS) + dice.between(...GAP_SECONDS));
    // The last act leaves time for its flag to end.
    if (act.end + OPENING_SECONDS > seconds) break;
    acts.push(act);
  }
  return scriptOf(acts, (t) => ({ ...workingPose(seed, t), neighbour: seed % 2 !== 0 }));
}
