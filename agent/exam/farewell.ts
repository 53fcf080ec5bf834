import type { Parting } from '../../protocol/exam.ts';
import type { KioskView } from '../../protocol/kiosk.ts';
import { liveClock } from '../capture/live.ts';
import type { HubLink } from '../link/hub-link.ts';

/** Long enough to read, and short enough that the next candidate does not find it. Unexpected news takes longer. */
const SHOWN_SECONDS = { own: 20, byStaff: 60 };

/** What the kiosk tells someone whose attempt has left the seat. It names nobody. */
export class Farewell {
  /** Undefined while the hub is being asked. */
  #parting: Parting | undefined;
  #until: number;

  private constructor(parting: Parting | undefined, seconds: number) {
    this.#parting = parting;
    this.#until = liveClock() + seconds;
  }

  static finished(): Farewell {
    return new Farewell({ why: 'finished' }, SHOWN_SECONDS.own);
  }

  /** For an attempt that the hub has taken away. */
  static explained(link: Pick<HubLink, 'ask'>, attempt: string, onAnswer: () => void): Farewell {
    const farewell = new Farewell(undefined, SHOWN_SECONDS.byStaff);
    void link.ask('explain-parting', { attempt }).then((answer) => {
      if (answer?.parting === null) farewell.#until = 0;
      else farewell.#parting = answer?.parting ?? { why: 'unknown' };
      onAnswer();
    });
    return farewell;
  }

  get isOver(): boolean {
    return liveClock() >= this.#until;
  }

  get view(): KioskView {
    return this.#parting ? { step: 'farewell', ...this.#parting } : { step: 'leaving' };
  }
}
