import type { KioskAction, Setback } from '../../protocol/kiosk.ts';
import { DOT_COUNT } from './dots.ts';

/** Nothing is judged during the dots, so their runs are counted, finished or not. */
const MAX_TRIES = 3;
/** A poor calibration is offered again once. */
const MAX_POOR_RESULTS = 2;
/** From sitting down. A try cannot be saved up to hide something later in the exam. */
const OFFER_SECONDS = 15 * 60;
/** A run is scored on what it has by now, which keeps the whole under 45 s on a slow seat too. */
const RUN_LIMIT_SECONDS = 43;
/** Eyes take up to half a second to land on a dot; the rest is steady looking. */
const DOT_SECONDS = 1.3;
/** Enough to leave several after a blink and a late arrival are dropped. */
const DOT_FRAMES = 7;
/** A page that has not drawn its dot by now was closed, hidden or reloaded. */
const PAGE_SILENCE_SECONDS = 5;

interface Allowance {
  readonly tries: number;
  readonly poorResults: number;
  /** When the dots stop being offered. Infinite until the candidate has sat down. */
  readonly closesAt: number;
}

interface Run extends Allowance {
  readonly step: 'dots';
  readonly startedAt: number;
  readonly dot: number;
  /** Whether the page has drawn this dot. Frames count only from then. */
  readonly shown: boolean;
  /** When the dot was shown, or until then when it was offered. */
  readonly since: number;
  readonly frames: number;
}

/** One candidate's way through the kiosk. */
export type Flow =
  | Run
  | (Allowance &
      (
        | { readonly step: 'seating'; readonly setback: Setback | null }
        | { readonly step: 'scoring' }
        | { readonly step: 'result'; readonly errorCm: number | null }
        | { readonly step: 'ready' }
      ));

export type FlowEvent =
  | KioskAction
  | { readonly type: 'tick' }
  | { readonly type: 'sat-down' }
  | { readonly type: 'paused' }
  | { readonly type: 'sampled'; readonly dot: number }
  | { readonly type: 'scored'; readonly grade: 'good' | 'fair' | 'poor'; readonly errorCm: number }
  /** The camera or the worker has gone. */
  | { readonly type: 'sight-lost' };

export const NEW_FLOW: Flow = { step: 'seating', setback: null, tries: 0, poorResults: 0, closesAt: Infinity };

/** Nothing of the face is judged for one who is supervised in person, so there is nothing to calibrate. */
export const IN_PERSON_FLOW: Flow = { step: 'ready', tries: MAX_TRIES, poorResults: 0, closesAt: 0 };

/** Whether a poor result of the present try stands, leaving the seat on head pose. */
export function isLastChance({ tries, poorResults }: Allowance): boolean {
  return tries >= MAX_TRIES || poorResults + 1 >= MAX_POOR_RESULTS;
}

/** The flow after an event at `now`, in seconds of a steady clock. An event out of its place changes nothing. */
export function advance(flow: Flow, event: FlowEvent, now: number): Flow {
  if (event.type === 'sat-down') return { ...flow, closesAt: Math.min(flow.closesAt, now + OFFER_SECONDS) };
  const allowance = allowanceOf(flow);
  switch (flow.step) {
    case 'seating':
      // A camera that finds no face must not keep anyone from their exam.
      if (now >= flow.closesAt || event.type === 'skip-calibration')
        return { ...allowance, step: 'result', errorCm: null };
      if (event.type !== 'start') return flow;
      return { ...allowance, tries: flow.tries + 1, step: 'dots', startedAt: now, ...offered(0, now) };
    case 'dots':
      return advanceRun(flow, event, now);
    case 'scoring':
      if (event.type === 'sight-lost') return interrupted(allowance);
      if (event.type !== 'scored') return flow;
      if (event.grade !== 'poor') return { ...allowance, step: 'result', errorCm: event.errorCm };
      if (isLastChance(flow)) return { ...allowance, step: 'result', errorCm: null };
      return { ...allowance, poorResults: flow.poorResults + 1, step: 'seating', setback: 'poor' };
    case 'result':
      return event.type === 'continue' ? { ...allowance, step: 'ready' } : flow;
    case 'ready':
      return flow;
  }
}

function advanceRun(run: Run, event: FlowEvent, now: number): Flow {
  const allowance = allowanceOf(run);
  // Staff broke this run off, so it costs no try.
  if (event.type === 'paused') return interrupted({ ...allowance, tries: run.tries - 1 });
  if (event.type === 'interrupt' || event.type === 'sight-lost') return interrupted(allowance);
  if (!run.shown && now - run.since >= PAGE_SILENCE_SECONDS) return interrupted(allowance);
  if (now - run.startedAt >= RUN_LIMIT_SECONDS) return { ...allowance, step: 'scoring' };
  if (!run.shown) {
    return event.type === 'dot-shown' && event.index === run.dot ? { ...run, shown: true, since: now } : run;
  }
  if (event.type !== 'sampled' || event.dot !== run.dot) return run;
  const frames = run.frames + 1;
  if (frames < DOT_FRAMES || now - run.since < DOT_SECONDS) return { ...run, frames };
  return run.dot + 1 < DOT_COUNT ? { ...run, ...offered(run.dot + 1, now) } : { ...allowance, step: 'scoring' };
}

function allowanceOf({ tries, poorResults, closesAt }: Allowance): Allowance {
  return { tries, poorResults, closesAt };
}

function offered(dot: number, now: number): Pick<Run, 'dot' | 'shown' | 'since' | 'frames'> {
  return { dot, shown: false, since: now, frames: 0 };
}

/** Breaking off never earns the laxer head-pose grade: the eyes go on being judged against the opening seconds. */
function interrupted(allowance: Allowance): Flow {
  return allowance.tries < MAX_TRIES
    ? { ...allowance, step: 'seating', setback: 'interrupted' }
    : { ...allowance, step: 'result', errorCm: null };
}
