import { z } from 'zod';
import type { CalibrationGrade } from './calibration.ts';

/** The one thing that the candidate should mend next, or `well-seated`. Sides are the candidate's own. */
export type SeatingAdvice =
  | 'starting'
  | 'no-camera'
  | 'too-dark'
  | 'no-face'
  | 'too-near'
  | 'too-far'
  | 'move-left'
  | 'move-right'
  | 'too-high'
  | 'too-low'
  | 'someone-else'
  | 'well-seated';

/** Why the last try at calibrating did not count. */
export type Setback = 'poor' | 'interrupted';

export interface Dot {
  readonly index: number;
  readonly count: number;
  /** 0 to 1 from the top left of the screen, not of the window. */
  readonly x: number;
  readonly y: number;
}

/** All that the kiosk page shows. Pictures are base64 JPEG, and null while there is no fresh one. */
export type KioskView =
  | { readonly step: 'vacant' }
  | {
      readonly step: 'seating';
      readonly advice: SeatingAdvice;
      readonly canStart: boolean;
      readonly setback: Setback | null;
      readonly plainPicture: string | null;
    }
  | { readonly step: 'dots'; readonly dot: Dot }
  | { readonly step: 'scoring' }
  | { readonly step: 'result'; readonly grade: CalibrationGrade; readonly errorCm: number | null }
  | {
      readonly step: 'ready';
      readonly grade: CalibrationGrade;
      readonly monitored: boolean;
      /** True when flagged clips show the candidate's real eyes. */
      readonly clipsShowEyes: boolean;
      readonly avatarPicture: string | null;
    };

/** All that the kiosk page can ask of the seat. */
export const kioskActionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('start') }),
  z.strictObject({ type: z.literal('dot-shown'), index: z.int().nonnegative() }),
  z.strictObject({ type: z.literal('interrupt') }),
  z.strictObject({ type: z.literal('continue') }),
]);
export type KioskAction = z.infer<typeof kioskActionSchema>;
