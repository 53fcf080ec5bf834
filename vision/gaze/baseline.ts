import type { CalibrationGrade } from '../../protocol/calibration.ts';
import { type DHash, typicalHash } from '../anomaly/dhash.ts';
import type { Picture } from '../frame.ts';
import { clamp, type Point } from '../geometry.ts';
import type { NeutralPose } from '../observation.ts';
import { median, medianFields } from '../statistics.ts';
import { type Boundary, boundaryAround } from './boundary.ts';
import { type GazeModel, untrainedModel } from './gaze-model.ts';
import { rawGaze } from './raw-gaze.ts';
import type { GazeSample } from './sample.ts';
import { type ScreenSize, toScreenUnits } from './screen.ts';

/** All that has been learnt of how one candidate sits and looks. Plain data, so it can cross between processes. */
export interface Baseline {
  readonly grade: CalibrationGrade;
  readonly neutral: NeutralPose;
  /** The normal pose as `mask` or `blur` hides it. */
  readonly hash?: DHash;
  readonly model: GazeModel;
  readonly boundary: Boundary;
  /** Takes the boundary's place while the eyes are held far aside in the head. */
  readonly sidelong?: Boundary;
}

export function typicalPose(poses: readonly NeutralPose[]): NeutralPose {
  return {
    head: medianFields(poses.map((pose) => pose.head)),
    eyes: medianFields(poses.map((pose) => pose.eyes)),
    centre: medianFields(poses.map((pose) => pose.centre)),
    scale: median(poses.map((pose) => pose.scale)),
  };
}

export function typicalHashOf(samples: readonly GazeSample[]): DHash | undefined {
  const hashes = samples.flatMap((sample) => (sample.hash ? [sample.hash] : []));
  return hashes.length > 0 ? typicalHash(hashes) : undefined;
}

/** About twice the error of raw gaze once its offset is known, and more downward, where its gain varies too. */
const UNCALIBRATED_MARGIN_CM: Point = { x: 3.2, y: 10 };

export function uncalibratedBaseline(neutral: NeutralPose, screen: ScreenSize, hash?: DHash): Baseline {
  // The candidate may have begun at a side or the foot of the screen, whose top middle then lies toward the camera.
  const begun = toScreenUnits(rawGaze(neutral, neutral), screen);
  const across = clamp(0.5 - begun.x, -0.5, 0.5);
  const widened = (around: Boundary): Boundary => ({
    ...around,
    left: around.left + Math.min(0, across),
    right: around.right + Math.max(0, across),
    top: around.top - clamp(begun.y - 1, 0, 0.5),
  });
  const boundary = widened(boundaryAround(screen, UNCALIBRATED_MARGIN_CM));
  const sidelong = widened(boundaryAround(screen, { ...UNCALIBRATED_MARGIN_CM, x: 0 }));
  return { grade: 'uncalibrated', neutral, hash, model: untrainedModel(neutral), boundary, sidelong };
}

/** An average person facing the camera from the middle of the picture. */
export function averagePose({ width, height }: Pick<Picture, 'width' | 'height'>): NeutralPose {
  return {
    head: { yaw: 0, pitch: 0, roll: 0 },
    eyes: { yaw: 0, pitch: 0, openness: 0.28 },
    centre: { x: width / 2, y: height / 2 },
    scale: Math.max(width, height) / 60,
  };
}
