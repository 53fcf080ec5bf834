import type { Consent, HelpReason, Liveness, Standing } from '../../protocol/checkin.ts';
import { type Claim, readingsAtMost } from '../../protocol/checkin-bodies.ts';
import type { KioskAction } from '../../protocol/kiosk.ts';
import type { FaceShown, Report } from '../worker/messages.ts';

/** Typed IDs or seat codes that fit nobody, and challenges, before an invigilator is called. */
const TRIES = { typed: 3, challenge: 2 };
/** How long a step may take before an invigilator is called. The camera is on only for these. */
const PATIENCE_SECONDS = { card: 90, face: 90 };
/** A reception kiosk must not show one candidate's code to the next, nor a seat keep a half-typed one. */
const SHOWN_SECONDS = { 'seat-code': 90, code: 180 };

/** All that a seat knows of one check-in. The hub is told of it piece by piece, whenever it can be reached. */
export interface Dossier {
  /** Null for one who brings a seat code, and so gave it at reception. */
  readonly consent: Consent | null;
  /** Typed, and not yet answered. */
  readonly seatCode: string | null;
  readonly claim: Claim | null;
  /** `deferred`: typed while the hub was away, so the check-in went on without its answer. */
  readonly claimState: 'new' | 'deferred' | 'answered';
  readonly misses: number;
  readonly refused: boolean;
  readonly challenges: number;
  /** Set while a challenge runs. */
  readonly method: Liveness['method'] | null;
  /** Of the latest challenge. */
  readonly face: FaceShown | null;
  readonly help: HelpReason | null;
  /** The hub's last word. */
  readonly standing: Standing | null;
  readonly hubAway: boolean;
  /** When the present step began. */
  readonly since: number;
}

export type Step = 'code' | 'card' | 'face' | 'challenge' | 'checking' | 'invigilator' | 'seat-code' | 'over';

export type Question =
  | { readonly kind: 'begin-check-in'; readonly consent: Consent }
  | { readonly kind: 'redeem-code'; readonly code: string }
  | { readonly kind: 'identify'; readonly claim: Claim }
  | { readonly kind: 'show-face'; readonly face: FaceShown }
  | { readonly kind: 'call-invigilator'; readonly reason: HelpReason }
  | { readonly kind: 'check-in-standing' };

export type DossierEvent =
  | KioskAction
  | Extract<Report, { type: 'card-reading' | 'challenged' }>
  | { readonly type: 'tick'; readonly cameraWorks: boolean }
  | { readonly type: 'sight-lost' }
  | { readonly type: 'hub-away' }
  | { readonly type: 'answered'; readonly question: Question; readonly standing: Standing };

export function newDossier(consent: Consent | null, now: number): Dossier {
  const blank = { seatCode: null, claim: null, method: null, face: null, help: null, standing: null };
  return { ...blank, consent, claimState: 'new', misses: 0, refused: false, challenges: 0, hubAway: false, since: now };
}

/** One with a seat code is asked for their face only if they agreed at reception. */
export function hasAgreed({ consent, standing, face }: Dossier): boolean {
  return consent ? consent.choice === 'agreed' : standing?.step === 'face' || face !== null;
}

export function isIdentified({ standing, claimState }: Dossier): boolean {
  return claimState === 'deferred' || (standing !== null && standing.step !== 'unidentified');
}

function finalFace({ face, challenges, method }: Dossier): FaceShown | null {
  return !method && (face?.liveness.outcome === 'passed' || challenges >= TRIES.challenge) ? face : null;
}

export function stepOf(dossier: Dossier): Step {
  const step = dossier.standing?.step;
  if (step === 'over' || step === 'seat-code') return step;
  if (step === 'admitted') return 'checking';
  if (step === 'invigilator' || dossier.help) return 'invigilator';
  if (!isIdentified(dossier)) return dossier.consent ? 'card' : 'code';
  if (hasAgreed(dossier) && !finalFace(dossier)) return dossier.method ? 'challenge' : 'face';
  return dossier.hubAway ? 'invigilator' : 'checking';
}

/** What the hub has yet to be told. With nothing to tell, the seat asks how things stand. */
export function questionOf(dossier: Dossier): Question | null {
  const { consent, standing, seatCode, claim, claimState, help } = dossier;
  const face = finalFace(dossier);
  const step = standing?.step;
  if (!standing && consent) return { kind: 'begin-check-in', consent };
  if (seatCode) return { kind: 'redeem-code', code: seatCode };
  if (step === 'unidentified' && claim && claimState !== 'answered') return { kind: 'identify', claim };
  if (step === 'face' && face) return { kind: 'show-face', face };
  const isOpen = !step || step === 'unidentified' || step === 'face';
  if (isOpen && help) return { kind: 'call-invigilator', reason: help };
  // Until a seat code has been taken, the hub knows no such check-in.
  return consent || !isOpen || step === 'face' ? { kind: 'check-in-standing' } : null;
}

/** The dossier after an event at `now`, in seconds of a steady clock. An event out of its place changes nothing. */
export function amend(dossier: Dossier, event: DossierEvent, now: number): Dossier {
  const changes = changesFor(dossier, event, now);
  if (!changes) return dossier;
  let next = { ...dossier, ...changes };
  if (next.hubAway && next.claim?.kind === 'typed' && next.claimState === 'new')
    next = { ...next, claimState: 'deferred' };
  return stepOf(next) === stepOf(dossier) ? next : { ...next, since: now };
}

function changesFor(dossier: Dossier, event: DossierEvent, now: number): Partial<Dossier> | null {
  const step = stepOf(dossier);
  switch (event.type) {
    case 'enter':
      if (step === 'code') return dossier.seatCode ? null : { seatCode: event.text, refused: false };
      return step === 'card' ? { claim: { kind: 'typed', id: event.text }, claimState: 'new', refused: false } : null;
    case 'card-reading': {
      const { claim, claimState } = dossier;
      if (step !== 'card' || (claim?.kind === 'typed' && claimState === 'new')) return null;
      const readings = [...(claim?.kind === 'card' ? claim.readings : []), event.reading].slice(-readingsAtMost);
      return { claim: { kind: 'card', readings }, claimState: 'new' };
    }
    case 'challenge':
      return step === 'face' ? { method: event.method, challenges: dossier.challenges + 1 } : null;
    case 'challenged': {
      if (step !== 'challenge' || event.run !== dossier.challenges) return null;
      const { liveness, crops, card } = event;
      return { method: null, face: { liveness, crops, card } };
    }
    case 'sight-lost':
      // Breaking a challenge off must not earn another.
      if (step !== 'challenge') return null;
      return { method: null, help: dossier.challenges >= TRIES.challenge ? 'camera-fault' : null };
    case 'help':
      return ['code', 'card', 'face', 'challenge'].includes(step) ? { help: 'asked', method: null } : null;
    case 'tick':
      return timedOut(step, now - dossier.since, event.cameraWorks);
    case 'hub-away':
      return dossier.hubAway && !dossier.seatCode ? null : { hubAway: true, seatCode: null };
    case 'answered':
      return { hubAway: false, standing: event.standing, ...outcomeOf(dossier, event.question, event.standing) };
    default:
      return null;
  }
}

function timedOut(step: Step, seconds: number, cameraWorks: boolean): Partial<Dossier> | null {
  if (step === 'code' || step === 'seat-code')
    return seconds >= SHOWN_SECONDS[step] ? { standing: { step: 'over' } } : null;
  if ((step !== 'card' && step !== 'face') || seconds < PATIENCE_SECONDS[step]) return null;
  return { help: !cameraWorks ? 'camera-fault' : step === 'card' ? 'card-unread' : 'no-face' };
}

function outcomeOf(dossier: Dossier, question: Question, { step }: Standing): Partial<Dossier> {
  const missed = (reason: HelpReason): Partial<Dossier> => {
    const misses = dossier.misses + 1;
    return step === 'unidentified'
      ? { misses, refused: true, help: misses >= TRIES.typed ? reason : dossier.help }
      : {};
  };
  if (question.kind === 'redeem-code') return { seatCode: null, ...missed('code-refused') };
  if (question.kind !== 'identify') return {};
  // Newer readings may have come while this was asked. The claim that fitted is the one to keep.
  if (step !== 'unidentified') return { claim: question.claim, claimState: 'answered' };
  if (question.claim !== dossier.claim) return {};
  return { claimState: 'answered', ...(question.claim.kind === 'typed' && missed('card-unread')) };
}
