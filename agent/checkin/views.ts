import type { CheckInView, EntryState } from '../../protocol/kiosk.ts';
import type { CheckInSight, CheckInTask } from '../worker/messages.ts';
import { type Dossier, hasAgreed, isIdentified, stepOf } from './dossier.ts';

/** What the camera gave last, unless that is stale. */
export type Latest = CheckInSight | { readonly type: 'camera-lost' } | undefined;

/** Null whenever the camera is to be off. */
export function taskOf(dossier: Dossier): CheckInTask | null {
  const step = stepOf(dossier);
  if (step === 'card') return { type: 'read-card' };
  if (step === 'face') return { type: 'find-face' };
  return step === 'challenge' && dossier.method
    ? { type: 'challenge', run: dossier.challenges, method: dossier.method }
    : null;
}

/** `admission` is null at a box that cannot admit anyone by itself. */
export function viewOf(dossier: Dossier, latest: Latest, admission: EntryState | 'locked' | null): CheckInView {
  const { hubAway, standing, consent, claim, claimState, seatCode, refused, method } = dossier;
  const blind = latest?.type === 'camera-lost' ? 'no-camera' : 'starting';
  const isAsking = seatCode !== null || (claim?.kind === 'typed' && claimState === 'new');
  const entry = isAsking ? 'asking' : refused ? 'refused' : 'open';
  const step = stepOf(dossier);
  if (step === 'code') return { step, entry, hubAway };
  if (step === 'card') {
    const sight = latest?.type === 'card-sight' ? latest : undefined;
    return { step, advice: sight?.advice ?? blind, entry, hubAway, plainPicture: pictureOf(sight) };
  }
  if (step === 'face') {
    const sight = latest?.type === 'face-sight' ? latest : undefined;
    const [canStart, again] = [sight?.faceFound ?? false, dossier.challenges > 0];
    return { step, advice: sight?.advice ?? blind, canStart, again, plainPicture: pictureOf(sight) };
  }
  if (step === 'challenge' && method) {
    const { cue, done, count } = latest?.type === 'cue' ? latest : { cue: 'rest' as const, done: 0, count: 0 };
    return { step, method, cue, done, count };
  }
  if (step === 'invigilator') {
    const form = hubAway && admission ? { needsId: needsId(dossier), entry: admission } : null;
    return { step, inPerson: consent !== null && !hasAgreed(dossier), hubAway, admission: form };
  }
  return standing?.step === 'seat-code' ? standing : { step: 'checking' };
}

/** Whether an invigilator who admits them without the hub has to say who they are. */
export function needsId(dossier: Dossier): boolean {
  return !isIdentified(dossier) || !dossier.claim || dossier.help !== null;
}

function pictureOf(sight: { plainJpeg: Buffer } | undefined): string | null {
  return sight?.plainJpeg.toString('base64') ?? null;
}
