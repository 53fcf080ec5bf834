import type { Flag } from './flag.ts';
import type { HidingMode } from './rules.ts';

export const signalNames = [
  'yaw',
  'pitch',
  'roll',
  'gazeX',
  'gazeY',
  'dhashDistance',
  'faces',
  'hands',
  'phones',
  'books',
  'dhashAnomaly',
  'gazeAnomaly',
  'combinedAnomaly',
] as const;
export type SignalName = (typeof signalNames)[number];

/** What `invigil analyze` hands to its report page. Frame `i` is at `i / fps` seconds. */
export interface Report {
  /** The input's name, without its folder. */
  readonly input: string;
  readonly fps: number;
  readonly hiding: HidingMode;
  readonly hidingWarning: string | null;
  readonly paperAllowed: boolean;
  /** What gaze rests on, in words. */
  readonly gazeBasis: string;
  readonly screen: { readonly widthCm: number; readonly heightCm: number };
  /** In screen units. */
  readonly boundary: Readonly<Record<'left' | 'right' | 'top' | 'bottom' | 'desk', number>>;
  /** The values past which a signal counts, as they stood on the last frame. */
  readonly limits: Partial<Record<SignalName, readonly number[]>>;
  /** A column for each signal, which keeps an hour's report small. Null where nothing was measured. */
  readonly signals: Record<SignalName, (number | null)[]>;
  readonly faults: (string | null)[];
  /** Each frame's input name; empty for a video. */
  readonly files: string[];
  /** Each frame's hidden image, from the report's folder; empty where there is a hidden video. */
  readonly stills: string[];
  readonly flags: readonly Flag[];
}
