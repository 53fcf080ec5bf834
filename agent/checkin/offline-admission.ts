import { type CodeVerifier, inPersonRules, noticeVersion } from '../../protocol/checkin.ts';
import { writeBody } from '../../protocol/checkin-bodies.ts';
import { fitsVerifier } from '../../protocol/codes.ts';
import type { EntryState } from '../../protocol/kiosk.ts';
import { liveClock } from '../capture/live.ts';
import { standingOf } from '../exam/standing.ts';
import type { HubLink } from '../link/hub-link.ts';
import type { OpenSeat } from '../link/orders.ts';
import type { CheckIn } from './check-in.ts';
import { hasAgreed } from './dossier.ts';

/** After this many wrong codes in a row, each further one locks the form for twice as long as the last. */
const FREE_TRIES = 4;
const LOCK_SECONDS = { first: 30, longest: 15 * 60 };

/** Checks the invigilator's code. Its count outlasts check-ins, so starting over earns no more tries. */
export class CodeLock {
  #wrong = 0;
  #opensAt = 0;
  #asking = false;

  get wrongCodes(): number {
    return this.#wrong;
  }

  stateAt(now: number): EntryState | 'locked' {
    return this.#asking ? 'asking' : now < this.#opensAt ? 'locked' : this.#wrong > 0 ? 'refused' : 'open';
  }

  async opens(code: string, verifier: CodeVerifier, now: number): Promise<boolean> {
    if (this.#asking || now < this.#opensAt) return false;
    this.#asking = true;
    const fits = await fitsVerifier(code, verifier);
    this.#asking = false;
    if (!fits && ++this.#wrong > FREE_TRIES) {
      this.#opensAt = now + Math.min(LOCK_SECONDS.longest, LOCK_SECONDS.first * 2 ** (this.#wrong - FREE_TRIES - 1));
    }
    return fits;
  }
}

/** Starts the attempt on the seat's own word, and leaves the proof in the outbox for the hub to check. */
export function admitOffline(
  link: Pick<HubLink, 'amendAssignment' | 'hubTime'>,
  { sitting, title, plan, rules, clipKey }: OpenSeat,
  { id, dossier }: Pick<CheckIn, 'id' | 'dossier'>,
  { code, studentId, wrongCodes }: { code: string; studentId?: string; wrongCodes: number },
): Promise<void> {
  const agreed = hasAgreed(dossier);
  const consent = dossier.consent ?? { choice: agreed ? 'agreed' : 'declined', noticeVersion };
  const {
    crops = [],
    card = null,
    liveness = { method: 'turn-and-look', outcome: 'not-tried' } as const,
  } = dossier.face ?? {};
  const claim =
    studentId === undefined && dossier.claim ? dossier.claim : ({ kind: 'typed', id: studentId ?? '' } as const);
  const identity = !agreed ? 'in-person' : crops.length > 0 ? 'rechecked' : 'unchecked';
  const exam = standingOf(title, plan, link.hubTime);
  return link.amendAssignment(
    { attempt: id, rules: agreed ? rules : inPersonRules(rules), clipKey, identity, exam },
    'admit-offline',
    { checkIn: id, sitting, at: liveClock(), consent, liveness, wrongCodes },
    writeBody('admit-offline', { code, claim, crops, card }),
  );
}
