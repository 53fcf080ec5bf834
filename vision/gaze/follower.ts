import type { Look } from '../anomaly/attention.ts';
import type { Point } from '../geometry.ts';
import { medianFields } from '../statistics.ts';
import type { Baseline } from './baseline.ts';
import { predictGaze } from './gaze-model.ts';
import { eyesAreShut, type GazeSample } from './sample.ts';
import { type ScreenSize, toScreenUnits } from './screen.ts';

/** The median of three frames at 10 a second removes a half-closed lid and lags by only one frame. */
const SMOOTHING_SECONDS = 0.25;

/** Lids disturb only the height of gaze, so a sideways jump of this many screens is real and is followed at once. */
const JUMP_SCREENS = 0.3;

/** Turns each frame's sample into a steady look. */
export class GazeFollower {
  private recent: { t: number; point: Point }[] = [];
  private readonly screen: ScreenSize;

  constructor(screen: ScreenSize) {
    this.screen = screen;
  }

  forget(): void {
    this.recent = [];
  }

  /** Through a blink, `point` stays where it was. */
  follow(sample: GazeSample, baseline: Baseline): { point: Point; look: Look } {
    const { t, head } = sample;
    const eyesShut = eyesAreShut(sample, baseline.neutral);
    if (!eyesShut || this.recent.length === 0) {
      const point = toScreenUnits(predictGaze(baseline.model, sample), this.screen);
      const steady = this.recent.filter(
        (earlier) => t - earlier.t <= SMOOTHING_SECONDS && Math.abs(point.x - earlier.point.x) < JUMP_SCREENS,
      );
      this.recent = [...steady, { t, point }];
    }
    const point = medianFields(this.recent.map((earlier) => earlier.point));
    const usual = baseline.neutral.head;
    const turned = { yaw: head.yaw - usual.yaw, pitch: head.pitch - usual.pitch, roll: head.roll - usual.roll };
    const eyesAside = sample.eyes.yaw - baseline.neutral.eyes.yaw;
    return { point, look: { head: turned, gaze: baseline.grade === 'head-pose' ? null : point, eyesShut, eyesAside } };
  }
}
