import type { Occupant } from '../../protocol/staff.ts';
import { theSeat } from '../audit/events.ts';
import { type SittingLog, subjectOf } from '../day/log-store.ts';

const TEXT = "The seat's GPU failed. Monitoring goes on with its processor, and may be slower. Tell IT staff.";

const keyOf = ({ seat, id }: Occupant): string => `gpu-${seat}-${id}`;

/** Puts each GPU's failure in the room's log, once for an attempt at a seat. */
export class GpuFailures {
  readonly #room: { occupants(): Occupant[] };
  readonly #log: SittingLog;
  readonly #noted = new Set<string>();

  constructor(room: { occupants(): Occupant[] }, log: SittingLog) {
    this.#room = room;
    this.#log = log;
  }

  /** Of the seats that are taken now. */
  get count(): number {
    return this.#room.occupants().filter((occupant) => this.#noted.has(keyOf(occupant))).length;
  }

  /** Call it every few seconds. */
  note(): void {
    for (const occupant of this.#room.occupants()) {
      if (!occupant.status?.gpuFailed || this.#noted.has(keyOf(occupant))) continue;
      this.#log.add(theSeat(occupant.seat), 'incident', subjectOf(occupant), { id: keyOf(occupant), text: TEXT });
      this.#noted.add(keyOf(occupant));
    }
  }
}
