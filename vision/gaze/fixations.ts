import { distance, type Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';
import { mean, meanFields, median, medianFields } from '../statistics.ts';
import { rawGaze } from './raw-gaze.ts';
import { type Example, eyesAreShut, type GazeSample } from './sample.ts';
import { type ScreenSize, toCentimetres } from './screen.ts';

export interface Dot {
  /** In screen units. */
  readonly target: Point;
  /** Every frame with a face while the dot was shown, in order. */
  readonly samples: readonly GazeSample[];
}

/** The frames in which the candidate really looked at a dot; `sample` is their average. */
export interface Fixation extends Example {
  readonly frames: readonly GazeSample[];
}

/** Raw gaze wanders by less than this on a held dot, and moves by more between two dots. */
const HELD_CM = 3.5;
/** A dot was missed when raw gaze lies further from it than both of these. */
const MISSED = { cm: 12, timesUsual: 3.5 } as const;
/** Dropping more dots than this would flatter someone who is not following them. */
const MOST_MISSED_SHARE = 0.2;

function average(samples: readonly GazeSample[]): GazeSample {
  return {
    t: samples[0].t,
    head: meanFields(samples.map(({ head }) => head)),
    eyes: meanFields(samples.map(({ eyes }) => eyes)),
    centre: meanFields(samples.map(({ centre }) => centre)),
    nose: meanFields(samples.map(({ nose }) => nose)),
    scale: mean(samples.map(({ scale }) => scale)),
    eyePatches: samples[0].eyePatches.map((patch, eye) =>
      patch.map((_, at) => mean(samples.map(({ eyePatches }) => eyePatches[eye][at]))),
    ),
  };
}

/** Where the eyes ended up is the dot. Blinks, and frames from before they arrived, are dropped. */
function heldFrames(samples: readonly GazeSample[], neutral: NeutralPose): GazeSample[] {
  const open = samples.filter((sample) => !eyesAreShut(sample, neutral));
  if (open.length <= 2) return open;
  const points = open.map((sample) => rawGaze(sample, neutral));
  const settled = medianFields(points.slice(-Math.max(3, Math.ceil(open.length / 3))));
  const offsets = points.map((point) => distance(point, settled));
  const reach = Math.max(HELD_CM, Math.min(...offsets));
  return open.filter((_, at) => offsets[at] <= reach);
}

function withoutMissed(fixations: Fixation[], neutral: NeutralPose): Fixation[] {
  const offsets = fixations.map(({ sample, target }) => {
    const raw = rawGaze(sample, neutral);
    return { x: raw.x - target.x, y: raw.y - target.y };
  });
  const usual = medianFields(offsets);
  const misses = offsets.map((offset) => distance(offset, usual));
  const worstKept = misses.toSorted((a, b) => b - a)[Math.floor(MOST_MISSED_SHARE * misses.length)];
  const limit = Math.max(MISSED.cm, MISSED.timesUsual * median(misses), worstKept);
  return fixations.filter((_, at) => misses[at] <= limit);
}

export function findFixations(dots: readonly Dot[], neutral: NeutralPose, screen: ScreenSize): Fixation[] {
  const fixations = dots.flatMap(({ target, samples }) => {
    const frames = heldFrames(samples, neutral);
    return frames.length > 0 ? [{ target: toCentimetres(target, screen), frames, sample: average(frames) }] : [];
  });
  return fixations.length > 0 ? withoutMissed(fixations, neutral) : [];
}
