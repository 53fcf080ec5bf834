import { type Decision, type Referral, type Retention, reopenDays, type Standing } from '../../protocol/cases.ts';
import type { Verdict } from '../../protocol/feed-messages.ts';

export const dayMs = 86_400_000;
/** A re-check is a few crops and their embedding. A proctor should not wait longer for one that has stalled. */
const recheckLimitMs = 3000;
/** After one mismatch the seat looks again within seconds. A stand-in's flag must not reach the feed meanwhile. */
const doubtLimitMs = 30_000;
/** A flag with no verdict goes to staff after this, while the candidate is probably still in the room. */
export const reviewLimitMs = 30 * 60_000;

/** `doubted` is one mismatch, which a second would make `proxy`. */
export type RecheckResult = 'same-person' | 'doubted' | 'proxy' | 'not-possible' | 'timed-out';

export type CaseEvent =
  | { type: 'rechecked'; result: RecheckResult }
  | { type: 'verdict'; verdict: Verdict | 'undone' }
  | { type: 'unreviewed' }
  /** An officer does not wait for a proctor. */
  | { type: 'referred' }
  /** An officer opens the plain clip, alone or in a pack. */
  | { type: 'opened'; inPack: boolean }
  | { type: 'decided'; decision: Decision }
  | { type: 'reopened' }
  | { type: 'held'; held: boolean }
  | { type: 'expired' };

export type CaseRefusal = 'wrong-state' | 'technical-fault' | 'too-late';

export function openCase(technical: boolean, nowMs: number): Standing {
  const untouched = { onFeed: false, verdict: null, referral: null, takenUp: false, decision: null, held: false };
  return { state: 'rechecking', sinceMs: nowMs, technical, ...untouched };
}

/** The whole workflow: flag, identity re-check, then proxy or proctor's review, then an officer's decision. */
export function advance(now: Standing, event: CaseEvent, nowMs: number): Standing | CaseRefusal {
  const { state } = now;
  const to = (changes: Partial<Standing>): Standing => ({ ...now, sinceMs: nowMs, ...changes });
  const refer = (referral: Referral, changes: Partial<Standing> = {}): Standing =>
    to({ state: 'referred', referral, decision: null, ...changes });
  const isClosed = state === 'dismissed' || state === 'decided';
  if (state === 'expired') return 'too-late';

  switch (event.type) {
    case 'rechecked':
      if (event.result === 'doubted')
        return state === 'rechecking' && !now.doubted ? { ...now, doubted: true } : 'wrong-state';
      // A proxy found after the re-check timed out still goes to staff, and leaves the feed.
      if (event.result === 'proxy' && state !== 'decided' && now.referral !== 'proxy')
        return refer('proxy', { onFeed: false, technical: false });
      if (state !== 'rechecking') return 'wrong-state';
      return now.byStaff ? refer('by-staff', { onFeed: true }) : to({ state: 'review', onFeed: true });
    case 'verdict': {
      const { verdict } = event;
      if (!now.onFeed || now.takenUp) return 'wrong-state';
      if (verdict === 'confirmed' && now.technical) return 'technical-fault';
      // What staff have referred stays with them, and a verdict is only advice.
      if (now.referral === 'by-staff' || now.referral === 'by-officer')
        return to({ verdict: verdict === 'undone' ? null : verdict });
      if (verdict === 'undone')
        return now.verdict ? to({ state: 'review', verdict: null, referral: null }) : 'wrong-state';
      return verdict === 'dismissed'
        ? to({ state: 'dismissed', verdict, referral: null })
        : refer(verdict, { verdict });
    }
    case 'unreviewed':
      return state === 'review' ? refer('unreviewed') : 'wrong-state';
    case 'referred':
      return state === 'review' ? refer('by-officer') : 'wrong-state';
    case 'opened':
      return state === 'referred' || state === 'decided' ? { ...now, takenUp: true } : 'wrong-state';
    case 'decided':
      if (state !== 'referred') return 'wrong-state';
      if (event.decision === 'upheld' && now.technical) return 'technical-fault';
      return to({ state: 'decided', decision: event.decision, takenUp: true });
    case 'reopened':
      if (!isClosed) return 'wrong-state';
      if (now.decision !== 'upheld' && !now.held && nowMs >= now.sinceMs + reopenDays * dayMs) return 'too-late';
      return refer('reopened', { takenUp: true });
    case 'held':
      return { ...now, held: event.held };
    case 'expired':
      return isClosed && !now.held ? to({ state: 'expired', onFeed: false }) : 'wrong-state';
  }
}

/** What the passing of time does to a case, and when. Null while only a person can move it. */
export function nextDue(now: Standing, retention: Retention): { atMs: number; event: CaseEvent } | null {
  const after = (ms: number, event: CaseEvent): { atMs: number; event: CaseEvent } => ({
    atMs: now.sinceMs + ms,
    event,
  });
  if (now.state === 'rechecking')
    return after(now.doubted ? doubtLimitMs : recheckLimitMs, { type: 'rechecked', result: 'timed-out' });
  if (now.state === 'review') return after(reviewLimitMs, { type: 'unreviewed' });
  if (now.held || now.state === 'referred' || now.state === 'expired') return null;
  return after((now.decision === 'upheld' ? retention.upheldDays : reopenDays) * dayMs, { type: 'expired' });
}
