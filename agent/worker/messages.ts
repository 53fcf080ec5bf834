import type { ProviderPlan } from '../../models/runtime/providers.ts';
import type { CalibrationGrade } from '../../protocol/calibration.ts';
import type { CardReading } from '../../protocol/card-reading.ts';
import type { Liveness } from '../../protocol/checkin.ts';
import type { Flag } from '../../protocol/flag.ts';
import type { CheckInView, LivenessCue, SeatingAdvice } from '../../protocol/kiosk.ts';
import type { Rules } from '../../protocol/rules.ts';
import type { Baseline } from '../../vision/gaze/baseline.ts';
import type { Calibration } from '../../vision/gaze/calibration.ts';
import type { ScreenSize } from '../../vision/gaze/screen.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import type { FaceCrop } from '../../vision/identity/crop.ts';
import type { MarkedJpeg } from '../clips/gaze-trace.ts';
import type { Input } from '../config.ts';

/** Frames a second: five looks at the shortest glance that counts, at a tenth of a cheap core. */
export const ANALYSIS_FPS = 10;
/** Enough to see what someone did, at half the cost of keeping every frame. */
export const PLAIN_FPS = 5;

/** Camera pixels, compressed. They stay in memory, and leave the seat only sealed. */
export interface PlainJpeg {
  readonly t: number;
  readonly plainJpeg: Buffer;
}

export interface WatchJob {
  readonly type: 'watch';
  readonly input: Input;
  readonly rules: Rules;
  readonly screen: ScreenSize;
  /** Whether the candidate has agreed to identity re-checks. */
  readonly crops: boolean;
  /** What an earlier worker learnt of this candidate. */
  readonly baseline: Baseline | undefined;
  readonly plan?: ProviderPlan;
  /** Frames a second for the hub. Without it none are made. */
  readonly liveFps?: number;
}

/** A worker's first message, and its purpose for life. `check` reads one frame and ends. */
export type Job = WatchJob | { readonly type: 'check' | 'check-in'; readonly input: Input };

/** No face is looked for while a card is read. `run` tells one go at the challenge from the next. */
export type CheckInTask =
  | { readonly type: 'read-card' }
  | { readonly type: 'find-face' }
  | { readonly type: 'challenge'; readonly run: number; readonly method: Liveness['method'] };

/** What to do with frames from now on. `run` tells one try at calibrating from the next. */
export type Task =
  | CheckInTask
  | { readonly type: 'monitor'; readonly seatingGuide: boolean }
  /** Sees that the camera works and draws the avatar. It judges nothing, and keeps no pixel. */
  | { readonly type: 'pause' }
  | { readonly type: 'sample'; readonly run: number; readonly dot: number | null }
  | { readonly type: 'score'; readonly keepPoor: boolean };

/** What the agent has last said. Each later message to a worker is a part of this. */
export interface Orders {
  readonly task: Task;
  readonly smallFrames: boolean;
}

/** For the seat's own kiosk. */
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
  /** `live` as the hub wants it, when one is due. */
  readonly forHub?: HiddenJpeg;
  /** Null when the frame went to a calibration or a pause, and so was not judged. */
  readonly recorded: MarkedJpeg | null;
  /** The picture's mean grey level, 0 to 255. */
  readonly light: number;
  readonly cameraFault: boolean;
  /** Since the frame before. */
  readonly dropped: number;
  readonly sampledDot?: number;
  readonly guide?: SeatingGuide;
  readonly plain?: PlainJpeg;
  readonly faceFound: boolean;
  /** About one a second, while the face can be seen well. */
  readonly crop?: FaceCrop;
}

/** What a worker sees on one frame of a check-in. */
export type CheckInSight =
  | {
      readonly type: 'card-sight';
      readonly advice: Extract<CheckInView, { step: 'card' }>['advice'];
      readonly plainJpeg: Buffer;
    }
  | ({ readonly type: 'face-sight' } & SeatingGuide)
  | { readonly type: 'cue'; readonly cue: LivenessCue; readonly done: number; readonly count: number };

export interface FaceShown {
  readonly liveness: Liveness;
  readonly crops: FaceCrop[];
  /** The card that was last read, as a JPEG. */
  readonly card: Uint8Array | null;
}

export type Report =
  | FrameReport
  | CheckInSight
  | { readonly type: 'card-reading'; readonly reading: CardReading }
  | ({ readonly type: 'challenged'; readonly run: number } & FaceShown)
  | { readonly type: 'camera-lost'; readonly t: number; readonly flags: readonly Flag[] }
  | { readonly type: 'loaded'; readonly provider: string }
  | { readonly type: 'fell-back'; readonly provider: string; readonly reason: string }
  /** Proof of life while the camera opens. */
  | { readonly type: 'waiting' }
  | { readonly type: 'learnt'; readonly baseline: Baseline; readonly grade: CalibrationGrade }
  | ({ readonly type: 'scored' } & Pick<Calibration, 'grade' | 'errorCm'>)
  /** A line for the user. A worker that cannot go on exits after it. */
  | { readonly type: 'problem'; readonly message: string };

/** Resolves once the report is on its way, so a parent that is behind makes the worker drop frames, not queue them. */
export type SendReport = (report: Report) => Promise<void>;
