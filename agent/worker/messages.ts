import type { CalibrationGrade } from '../../protocol/calibration.ts';
import type { Flag } from '../../protocol/flag.ts';
import type { SeatingAdvice } from '../../protocol/kiosk.ts';
import type { Rules } from '../../protocol/rules.ts';
import type { Baseline } from '../../vision/gaze/baseline.ts';
import type { Calibration } from '../../vision/gaze/calibration.ts';
import type { ScreenSize } from '../../vision/gaze/screen.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import type { Input } from '../config.ts';

/** Frames a second: five looks at the shortest glance that counts, at a tenth of a cheap core. */
export const ANALYSIS_FPS = 10;

export interface WatchJob {
  readonly type: 'watch';
  readonly input: Input;
  readonly rules: Rules;
  readonly screen: ScreenSize;
  /** What an earlier worker learnt of this candidate. */
  readonly baseline: Baseline | undefined;
}

/** A worker's first message, and its purpose for life. `check` reads one frame and ends. */
export type Job = WatchJob | { readonly type: 'check'; readonly input: Input };

/** What to do with frames from now on. `run` tells one try at calibrating from the next. */
export type Task =
  | { readonly type: 'monitor'; readonly seatingGuide: boolean }
  | { readonly type: 'sample'; readonly run: number; readonly dot: number | null }
  | { readonly type: 'score'; readonly keepPoor: boolean };

/** The only camera pixels that leave the worker unhidden. They are for the seat's own kiosk. */
export interface SeatingGuide {
  readonly advice: SeatingAdvice;
  readonly faceFound: boolean;
  readonly plainJpeg: Buffer;
}

export interface FrameReport {
  readonly type: 'frame';
  readonly t: number;
  readonly flags: readonly Flag[];
  readonly live: HiddenJpeg;
  /** Null when the frame went to a calibration, and so was not judged. */
  readonly recorded: HiddenJpeg | null;
  readonly cameraFault: boolean;
  /** Since the frame before. */
  readonly dropped: number;
  readonly sampledDot?: number;
  readonly guide?: SeatingGuide;
}

export type Report =
  | FrameReport
  | { readonly type: 'camera-lost'; readonly t: number; readonly flags: readonly Flag[] }
  /** Proof of life while the camera opens. */
  | { readonly type: 'waiting' }
  | { readonly type: 'learnt'; readonly baseline: Baseline; readonly grade: CalibrationGrade }
  | ({ readonly type: 'scored' } & Pick<Calibration, 'grade' | 'errorCm'>)
  /** A line for the user. A worker that cannot go on exits after it. */
  | { readonly type: 'problem'; readonly message: string };

/** Resolves once the report is on its way, so a parent that is behind makes the worker drop frames, not queue them. */
export type SendReport = (report: Report) => Promise<void>;
