import { z } from 'zod';
import type { CalibrationGrade } from './calibration.ts';
import { consentSchema, type IdentityWatch, type Liveness, livenessSchema } from './checkin.ts';
import type { ExamMessage, Material, Parting } from './exam.ts';

export const languageSchema = z.enum(['en', 'fr']);
export type Language = z.infer<typeof languageSchema>;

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

/** What the face check asks for now. Sides are the candidate's own. */
export type LivenessCue = 'rest' | 'turn-left' | 'turn-right' | 'look-left' | 'look-right' | 'close-eyes';

/** `asking` while the hub has not answered what was typed. */
export type EntryState = 'open' | 'asking' | 'refused';

/** The steps before a candidate is admitted. */
export type CheckInView =
  | {
      readonly step: 'notice';
      readonly title: string;
      readonly atReception: boolean;
      readonly captureDays: number;
      readonly clipsShowEyes: boolean;
    }
  | { readonly step: 'code'; readonly entry: EntryState; readonly hubAway: boolean }
  | {
      readonly step: 'card';
      readonly advice: 'starting' | 'no-camera' | 'no-card' | 'blurred' | 'clear';
      readonly entry: EntryState;
      /** Only the hub can tell when a card has been read, so without it the ID is typed or scanned. */
      readonly hubAway: boolean;
      readonly plainPicture: string | null;
    }
  | {
      readonly step: 'face';
      readonly advice: SeatingAdvice;
      readonly canStart: boolean;
      readonly again: boolean;
      readonly plainPicture: string | null;
    }
  | {
      readonly step: 'challenge';
      readonly method: Liveness['method'];
      readonly cue: LivenessCue;
      readonly done: number;
      readonly count: number;
    }
  | { readonly step: 'checking' }
  | {
      readonly step: 'invigilator';
      readonly inPerson: boolean;
      readonly hubAway: boolean;
      /** The form for the sitting's code, which a seat offers while the hub is away. */
      readonly admission: { readonly needsId: boolean; readonly entry: EntryState | 'locked' } | null;
    }
  | { readonly step: 'seat-code'; readonly code: string; readonly minutes: number };

/** The step that the kiosk page shows. Pictures are base64 JPEG, and null while there is no fresh one. */
export type KioskView =
  | { readonly step: 'vacant' }
  /** While the seat asks the hub why the attempt has gone. */
  | { readonly step: 'leaving' }
  | ({ readonly step: 'farewell' } & Parting)
  | CheckInView
  | {
      readonly step: 'seating';
      readonly advice: SeatingAdvice;
      readonly canStart: boolean;
      readonly setback: Setback | null;
      readonly identity: IdentityWatch;
      readonly plainPicture: string | null;
    }
  | { readonly step: 'dots'; readonly dot: Dot }
  | { readonly step: 'scoring' }
  | { readonly step: 'result'; readonly grade: CalibrationGrade; readonly errorCm: number | null }
  | {
      readonly step: 'ready';
      readonly grade: CalibrationGrade;
      readonly identity: IdentityWatch;
      /** True when flagged clips show the candidate's real eyes. */
      readonly clipsShowEyes: boolean;
      readonly avatarPicture: string | null;
    };

/** A seated candidate's exam. It holds no picture. */
export interface ExamView {
  readonly attempt: string;
  readonly title: string;
  /** `waiting` is with the camera on, before their exam has begun. */
  readonly monitoring: 'starting' | 'waiting' | 'on' | 'off';
  /** Whether what they do is flagged yet. */
  readonly hasBegun: boolean;
  readonly identity: IdentityWatch;
  readonly hubAway: boolean;
  /** What covers the screen. `recheck` lasts from the end of a pause until the face has been seen. */
  readonly cover: 'break' | 'room' | 'recheck' | null;
  /** The hub has gone during a pause, so the seat may end it. */
  readonly canResume: boolean;
  readonly canCalibrate: boolean;
  readonly secondsToStart: number;
  readonly secondsLeft: number | null;
  readonly url: string | null;
  readonly canOpen: boolean;
  /** Whether they have been to the exam's site, before a reboot too. */
  readonly entered: boolean;
  /** Changes each time that they ask for the exam's site, which is the extension's cue to show it. */
  readonly openedAt: number | null;
  readonly siteDown: boolean;
  readonly quizPassword: string | null;
  readonly materials: readonly Material[];
  readonly paperAllowed: boolean;
  readonly messages: readonly ExamMessage[];
  /** How many of the last messages are new. */
  readonly unread: number;
  readonly handRaised: boolean;
}

/** All that the extension is told. */
export interface BarView {
  readonly language: Language;
  readonly exam: ExamView | null;
  /** Nobody sits here, for certain. A seat that has just started may have no `exam` only for want of its hub. */
  readonly vacated: boolean;
}

/** All that the kiosk page is told. */
export type PageView = KioskView & BarView & { readonly hasExtension: boolean };

/** A scanner types the whole text of a card's code. */
const typed = z.string().trim().min(1).max(64);

/** All that the kiosk page and the bar can ask of the seat. */
export const kioskActionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('start') }),
  z.strictObject({ type: z.literal('dot-shown'), index: z.int().nonnegative() }),
  z.strictObject({ type: z.literal('interrupt') }),
  z.strictObject({ type: z.literal('continue') }),
  z.strictObject({ type: z.literal('consent'), ...consentSchema.omit({ noticeVersion: true }).shape }),
  z.strictObject({ type: z.literal('have-code') }),
  /** A student number on the card's step, and a seat code on the code's. */
  z.strictObject({ type: z.literal('enter'), text: typed }),
  z.strictObject({ type: z.literal('challenge'), method: livenessSchema.shape.method }),
  z.strictObject({ type: z.literal('help') }),
  z.strictObject({ type: z.literal('admit'), code: typed, studentId: typed.optional() }),
  z.strictObject({ type: z.literal('start-over') }),
  z.strictObject({ type: z.literal('withdraw') }),
  z.strictObject({ type: z.literal('skip-calibration') }),
  z.strictObject({ type: z.literal('language'), language: languageSchema }),
  z.strictObject({ type: z.literal('open-exam') }),
  /** The browser has a site open, however it got there. */
  z.strictObject({ type: z.literal('site-seen') }),
  z.strictObject({ type: z.literal('site-down') }),
  z.strictObject({ type: z.literal('hand'), raised: z.boolean() }),
  z.strictObject({ type: z.literal('read'), message: z.uuid() }),
  z.strictObject({ type: z.literal('resume') }),
  z.strictObject({ type: z.literal('finish'), attempt: z.uuid() }),
]);
export type KioskAction = z.infer<typeof kioskActionSchema>;
