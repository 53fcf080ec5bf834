import type { IdentityWatch, Liveness, RecheckResult } from '../../protocol/checkin.ts';
import type { Hold } from '../../protocol/staff-checkin.ts';
import { type Comparison, suspectsProxy } from '../identity/decisions.ts';
import type { CheckIn } from './check-in-store.ts';

/** A stand-in must not be able to start again until one picture happens to match. */
const setbacksAllowed = 1;

export interface FaceFindings {
  hasFace: boolean;
  /** Null with nothing trustworthy to compare with. */
  comparison: Comparison | null;
  sameFaceAt: string | null;
}

/** Null admits. Nothing else that software finds does more than call an invigilator. */
export function holdFor(
  { hasFace, comparison, sameFaceAt }: FaceFindings,
  liveness: Liveness,
  setbacks: number,
): Hold | null {
  if (!hasFace) return 'no-face';
  if (comparison?.decision === 'mismatch') return 'face-mismatch';
  if (sameFaceAt) return 'same-face';
  if (!comparison) return 'no-photo';
  if (comparison.decision === 'review') return 'face-review';
  if (liveness.outcome !== 'passed') return 'liveness';
  return setbacks > setbacksAllowed ? 'too-many-tries' : null;
}

export function watchFor(consent: CheckIn['consent']): IdentityWatch {
  if (!consent) return 'unchecked';
  return consent.choice === 'agreed' && !consent.withdrawnMs ? 'rechecked' : 'in-person';
}

/** Only with that separate consent, and where no step, at reception either, needed an invigilator. */
export function mayKeepCapture({ consent, hold, comparison, identifiedBy, captureDue }: CheckIn): boolean {
  const isSound = hold === null && comparison?.decision === 'match' && (identifiedBy !== 'seat-code' || captureDue);
  return isSound && consent?.keepCapture === true;
}

export interface Recheck {
  result: RecheckResult;
  /** Of its crops. */
  digests: readonly string[];
}

/** From an attempt's re-checks, oldest first. Mismatches that share a frame are one sighting, and count once. */
export function showsProxy(rechecks: readonly Recheck[]): boolean {
  const counted = new Set<string>();
  const sightings = rechecks.flatMap(({ result, digests }) => {
    if (result === 'not-possible' || digests.some((digest) => result === 'mismatch' && counted.has(digest))) return [];
    if (result === 'mismatch') for (const digest of digests) counted.add(digest);
    return result;
  });
  return rechecks.at(-1)?.result === 'mismatch' && suspectsProxy(sightings);
}
