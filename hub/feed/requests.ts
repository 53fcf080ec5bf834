import {
  maxRequestBytes,
  type Reply,
  type RequestBody,
  type RequestRefusal,
  requestBodySchema,
  requestHeadSchema,
} from '../../protocol/feed-messages.ts';
import { Allowance } from '../broker/allowance.ts';
import type { ClaimBoard } from './claims.ts';
import type { Ledger } from './ledger.ts';
import type { CentrePort, Proctor } from './port.ts';

/** For each invitation, and once more for all strangers together. Several times what a quick proctor asks. */
const requestsPerSecond = 10;
const requestBurst = 40;
/** Each has a seat seal and send half a minute of video. */
const handFlagsPerSecond = 0.2;
const handFlagBurst = 10;
/** Each interrupts someone who is minding a room. */
const messagesPerSecond = 1 / 20;
const messageBurst = 5;

export interface RequestsOptions {
  port: CentrePort;
  ledger: Ledger;
  claims: ClaimBoard;
  sendClip(sitting: string, flag: string): void;
}

function jsonOf(payload: Buffer): unknown {
  try {
    return payload.length <= maxRequestBytes ? JSON.parse(String(payload)) : null;
  } catch {
    return null;
  }
}

/** Answers what proctors ask, alike through the hub's broker and through a relay. It trusts neither to vouch for them. */
export class Requests {
  readonly #options: RequestsOptions;
  readonly #allowances = new Map<string, Allowance>();

  constructor(options: RequestsOptions) {
    this.#options = options;
  }

  /** Null when it is unreadable or past the rate, and so goes unanswered. Any write has committed on return. */
  answer(sitting: string, payload: Buffer, nowMs: number): Reply | null {
    const { port } = this.#options;
    const json = jsonOf(payload);
    const { data: head } = requestHeadSchema.safeParse(json);
    if (!head) return null;
    const { id, invitation, password } = head;
    const isInvited = port.checkPassword(invitation, password) && port.sittingsOf(invitation).includes(sitting);
    if (!this.#allowance(isInvited ? invitation : '', requestsPerSecond, requestBurst).admits(nowMs)) return null;
    if (!isInvited) return { id, refused: 'not-invited' };
    const { data: body } = requestBodySchema.safeParse(json);
    if (!body) return { id, refused: 'malformed' };
    const handFlags = this.#allowance(`${invitation}/flag`, handFlagsPerSecond, handFlagBurst);
    if (body.action === 'flag' && !handFlags.admits(nowMs)) return null;
    return { id, refused: this.#act({ invitation, sitting }, id, body, nowMs) };
  }

  #allowance(key: string, perSecond: number, burst: number): Allowance {
    const allowance = this.#allowances.get(key) ?? new Allowance(perSecond, burst);
    this.#allowances.set(key, allowance);
    return allowance;
  }

  #act(proctor: Proctor, id: string, body: RequestBody, nowMs: number): RequestRefusal | null {
    const { port, ledger, claims, sendClip } = this.#options;
    const { sitting } = proctor;
    const desk = { ...proctor, desk: body.desk };
    switch (body.action) {
      case 'check':
        return null;
      case 'clip':
        if (!port.flag(sitting, body.flag)?.clip) return 'no-clip';
        sendClip(sitting, body.flag);
        return null;
      case 'claim': {
        const flag = port.flag(sitting, body.flag);
        if (!flag) return 'unknown-flag';
        return claims.claim(desk, flag.group, body.takeOver, nowMs) ? null : 'claimed';
      }
      case 'release':
        claims.release(desk);
        return null;
      case 'flag':
        return ledger.once(proctor, id, () => (port.flagByHand(proctor, body.pseudonym) ? null : 'not-seated'));
      case 'message':
        // Counted inside, so that the repeat of a stored message is never refused.
        return ledger.once(proctor, id, () => {
          const messages = this.#allowance(`${proctor.invitation}/message`, messagesPerSecond, messageBurst);
          if (!messages.admits(nowMs)) return 'too-often';
          port.tellInvigilator(proctor, body.pseudonym, body.text);
          return null;
        });
      case 'verdict':
        return ledger.once(proctor, id, () => {
          const { verdict, flags } = body;
          const groups = flags.flatMap((flag) => port.flag(sitting, flag.id)?.group ?? []);
          if (groups.length < flags.length) return 'unknown-flag';
          if (groups.some((group) => claims.isHeldByAnother(desk, group))) return 'claimed';
          return port.giveVerdict(proctor, { verdict, flags });
        });
    }
  }
}
