import { type Baseline, typicalHashOf, typicalPose, uncalibratedBaseline } from './baseline.ts';
import type { GazeSample } from './sample.ts';
import type { ScreenSize } from './screen.ts';

/** Long enough to outvote a blink or a glance, short enough that judging starts at once. */
const OPENING_SECONDS = 4;
/** Further than this from the camera, nobody is working at its screen, so the pose must not become the normal one. */
const PLAUSIBLE_DEGREES = 26;
/** The foot of a screen lies up to about 24° below its camera. Lower than this are the keyboard and the desk. */
const LOWEST_GAZE_DEGREES = -32;
/** A laptop's screen ends about this far to each side of its camera. */
const DOUBTFUL_DEGREES = 17;

/** True for an opening that may have been a look past the screen's side. */
export function isDoubtfulOpening({ grade, neutral: { head, eyes } }: Baseline): boolean {
  return grade === 'uncalibrated' && Math.abs(head.yaw + eyes.yaw) > DOUBTFUL_DEGREES;
}

/** Learns a baseline from the first seconds in which the candidate faces the screen. */
export class Opening {
  private readonly samples: GazeSample[] = [];
  private readonly screen: ScreenSize;
  private seconds = 0;

  constructor(screen: ScreenSize) {
    this.screen = screen;
  }

  get isOver(): boolean {
    return this.seconds >= OPENING_SECONDS;
  }

  /** The baseline so far, or nothing if this sample cannot be part of one. */
  add(sample: GazeSample, elapsed: number): Baseline | undefined {
    const { head, eyes } = sample;
    if (Math.max(Math.abs(head.yaw), Math.abs(head.yaw + eyes.yaw), Math.abs(head.pitch)) > PLAUSIBLE_DEGREES) return;
    if (head.pitch + eyes.pitch < LOWEST_GAZE_DEGREES) return;
    this.samples.push(sample);
    this.seconds += elapsed;
    return uncalibratedBaseline(typicalPose(this.samples), this.screen, typicalHashOf(this.samples));
  }
}
