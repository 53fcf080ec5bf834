import { distance, type Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';
import { mean, meanFields } from '../statistics.ts';
import { type Baseline, typicalHashOf, typicalPose, uncalibratedBaseline } from './baseline.ts';
import { boundaryAround } from './boundary.ts';
import { type Dot, type Fixation, findFixations } from './fixations.ts';
import { fitGaze, type GazeModel, gazeModelNames, predictGaze } from './gaze-model.ts';
import { swayOf } from './linear-model.ts';
import type { ScreenSize } from './screen.ts';

export type { Dot };

export interface Calibration {
  readonly grade: 'good' | 'fair' | 'poor';
  /** The mean error on dots that were held out; infinite when too few were usable. */
  readonly errorCm: number;
  /** Null when no dot had a face. */
  readonly baseline: Baseline | null;
}

/** Four corners and the middle. */
const MIN_DOTS = 5;
/** With more dots lost than this, part of the screen is unknown. */
const MIN_USABLE_SHARE = 0.6;
/** Held-out error as a share of the screen's diagonal. Ignoring the dots scores about 0.3. */
const GRADE_SHARES = { good: 0.1, fair: 0.18 } as const;
/** However small the screen, an error under this still tells it from its surroundings. */
const ALWAYS_FAIR_CM = 5;

/** How far a head wanders over an exam. A calibration on a still head cannot show what that will cost a model. */
const HEAD_WANDER_CM = 4;
/** Over some twenty dots chance alone moves an error by a fifth, so a paper's model must win by that to be chosen. */
const CHANCE_FACTOR = 1.25;

/** The boundary lies this many held-out errors outside the screen, which leaves about 5% of edge frames beyond it... */
const MARGIN_ERRORS = 2;
/** ...and this much more for what changes of posture and light add during an exam. */
const MARGIN_CM: Point = { x: 2.5, y: 3.5 };

interface Trial {
  readonly model: GazeModel;
  readonly errorCm: number;
  readonly axisErrorCm: Point;
  /** The error to expect in the exam. */
  readonly score: number;
}

/** Fits a model, and measures it by leaving out one dot at a time and predicting each of that dot's frames. */
function crossValidate(name: GazeModel['name'], fixations: readonly Fixation[], neutral: NeutralPose): Trial {
  const misses = fixations.flatMap(({ frames, target }, heldOut) => {
    const model = fitGaze(name, fixations.toSpliced(heldOut, 1), neutral);
    return frames.map((frame) => {
      const point = predictGaze(model, frame);
      return { x: Math.abs(point.x - target.x), y: Math.abs(point.y - target.y) };
    });
  });
  const model = fitGaze(name, fixations, neutral);
  const errorCm = mean(misses.map((miss) => distance(miss, { x: 0, y: 0 })));
  const score =
    model.name === 'appearance' ? errorCm : CHANCE_FACTOR * Math.hypot(errorCm, HEAD_WANDER_CM * swayOf(model));
  return { model, errorCm, axisErrorCm: meanFields(misses), score };
}

function gradeOf(errorCm: number, screen: ScreenSize): Calibration['grade'] {
  const share = errorCm / Math.hypot(screen.widthCm, screen.heightCm);
  if (share <= GRADE_SHARES.good) return 'good';
  return share <= GRADE_SHARES.fair || errorCm <= ALWAYS_FAIR_CM ? 'fair' : 'poor';
}

/** Learns a candidate's neutral pose, the gaze model that suits them best, and where off-screen begins. */
export function calibrate(dots: readonly Dot[], screen: ScreenSize): Calibration {
  const samples = dots.flatMap((dot) => dot.samples);
  if (samples.length === 0) return { grade: 'poor', errorCm: Infinity, baseline: null };
  const neutral = typicalPose(samples);
  const headOnly: Baseline = { ...uncalibratedBaseline(neutral, screen, typicalHashOf(samples)), grade: 'head-pose' };
  const fixations = findFixations(dots, neutral, screen);
  if (fixations.length < Math.max(MIN_DOTS, MIN_USABLE_SHARE * dots.length)) {
    return { grade: 'poor', errorCm: Infinity, baseline: headOnly };
  }
  const { model, errorCm, axisErrorCm } = gazeModelNames
    .map((name) => crossValidate(name, fixations, neutral))
    .reduce((best, trial) => (trial.score < best.score ? trial : best));
  const grade = gradeOf(errorCm, screen);
  if (grade === 'poor') return { grade, errorCm, baseline: { ...headOnly, model } };
  const boundary = boundaryAround(screen, {
    x: MARGIN_ERRORS * axisErrorCm.x + MARGIN_CM.x,
    y: MARGIN_ERRORS * axisErrorCm.y + MARGIN_CM.y,
  });
  return { grade, errorCm, baseline: { ...headOnly, grade, model, boundary, sidelong: undefined } };
}
