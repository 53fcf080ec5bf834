import { type Claims, claimLifeMs } from '../../protocol/feed-messages.ts';
import type { Proctor } from './port.ts';

export interface Desk extends Proctor {
  desk: string;
}

interface Claim extends Desk {
  group: string;
  untilMs: number;
}

const isAt = (claim: Desk, { invitation, sitting, desk }: Desk): boolean =>
  claim.invitation === invitation && claim.sitting === sitting && claim.desk === desk;

/** Who is reviewing what. A group of flags has one desk at most, and a desk one group. */
export class ClaimBoard {
  #claims: Claim[] = [];
  readonly #onChange: (sitting: string) => void;

  constructor(onChange: (sitting: string) => void) {
    this.#onChange = onChange;
  }

  inSitting(sitting: string): Claims {
    return this.#claims.filter((claim) => claim.sitting === sitting).map(({ group, desk }) => ({ group, desk }));
  }

  isHeldByAnother(desk: Desk, group: string): boolean {
    return this.#claims.some((claim) => claim.group === group && !isAt(claim, desk));
  }

  /** Makes or renews a claim. False when another desk has the group, unless this one takes it over. */
  claim(desk: Desk, group: string, takeOver: boolean, nowMs: number): boolean {
    if (!takeOver && this.isHeldByAnother(desk, group)) {
      this.release(desk);
      return false;
    }
    const isRenewal = this.#claims.some((claim) => claim.group === group && isAt(claim, desk));
    this.#claims = this.#claims.filter((claim) => claim.group !== group && !isAt(claim, desk));
    this.#claims.push({ ...desk, group, untilMs: nowMs + claimLifeMs });
    if (!isRenewal) this.#onChange(desk.sitting);
    return true;
  }

  release(desk: Desk): void {
    this.#drop((claim) => isAt(claim, desk));
  }

  expire(nowMs: number): void {
    this.#drop(({ untilMs }) => untilMs <= nowMs);
  }

  #drop(isOver: (claim: Claim) => boolean): void {
    const sittings = new Set(this.#claims.filter(isOver).map(({ sitting }) => sitting));
    this.#claims = this.#claims.filter((claim) => !isOver(claim));
    for (const sitting of sittings) this.#onChange(sitting);
  }
}
