import type { Occupant } from '../../protocol/staff.ts';
import { theSeat } from '../audit/events.ts';
import { type SittingLog, subjectOf } from '../day/log-store.ts';
import type { SeatSide } from '../seats/seat-side.ts';

const TEXT = "The seat's GPU failed. Monitoring goes on with its processor, and may be slower. Tell IT staff.";

const keyOf = ({ seat, id }: Occupant): string => `gpu-${seat}-${id}`;

/** Puts each GPU's failure in the room's log, once for an attempt at a seat. */
export class GpuFailures {
  readonly #room: { occupants(): Occupant[] };
  readonly #exchange: SeatSide['exchange'];
  readonly #log: SittingLog;
  readonly #noted = new Set<string>();

  constructor(room: { occupants(): Occupant[] }, exchange: SeatSide['exchange'], log: SittingLog) {
    this.#room = room;
    this.#exchange = exchange;
    this.#log = log;
  }

  /** Of the seats that are taken now. */
  get count(): number {
    return this.#room.occupants().filter((occupant) => this.#noted.has(keyOf(occupant))).length;
  }

  /** Call it every few seconds. */
  async ask(): Promise<void> {
    const due = this.#room.occupants().filter((occupant) => occupant.status && !this.#noted.has(keyOf(occupant)));
    await Promise.all(
      due.map(async (occupant) => {
        if (!(await this.#exchange.ask(occupant.seat, 'check-provider', {}))?.hasFailed) return;
        this.#log.add(theSeat(occupant.seat), 'incident', subjectOf(occupant), { id: keyOf(occupant), text: TEXT });
        this.#noted.add(keyOf(occupant));
      }),
    );
  }
}
