import type { Presence } from '../../protocol/feed-messages.ts';
import { theHub } from '../audit/events.ts';
import type { Records } from '../records.ts';
import type { Room } from '../sittings/room.ts';
import { subjectOf } from './log-store.ts';

/** Longer than a seat takes to start its camera, or to reconnect after a restart of the hub. */
export const outageAfterMs = 15_000;
const heartbeatMs = 5000;

const causes: Record<NonNullable<Presence['cause']>, string> = {
  'no-signal': 'No signal from the seat',
  'no-picture': 'No picture from the seat',
  'camera-fault': 'Camera fault',
  starting: 'The seat did not finish starting',
};

/** Writes in the sittings' logs when a seat went unmonitored, and when the hub itself was down. */
export class OutageWatch {
  readonly #records: Records;
  readonly #room: Room;
  /** Since when each attempt has gone unmonitored. */
  #troubled = new Map<string, number>();
  #beatMs = 0;

  constructor(records: Records, room: Room) {
    this.#records = records;
    this.#room = room;
    const { settings, sittings, log } = records;
    const atMs = settings.get('last-supervising-ms');
    if (atMs === undefined || Date.now() - atMs < outageAfterMs) return;
    const interrupted = sittings.attemptsUnderWay().filter(({ startedMs }) => startedMs <= atMs);
    for (const sitting of new Set(interrupted.map((attempt) => attempt.sitting)))
      log.add(theHub, 'outage', { sitting }, { atMs, untilMs: Date.now(), text: 'The hub was down' });
  }

  /** Call it every second. */
  tick(): void {
    const { atomically, settings, log } = this.#records;
    const [nowMs, occupants] = [Date.now(), this.#room.occupants()];
    const open = new Map(log.open('outage').map((entry) => [entry.attempt, entry]));
    const before = this.#troubled;
    this.#troubled = new Map();
    const writes: (() => unknown)[] = [];
    for (const occupant of occupants) {
      const { id, presence } = occupant;
      const [entry, { cause }] = [open.get(id), presence];
      if (!cause) {
        if (entry) writes.push(() => log.close([entry]));
        continue;
      }
      const atMs = before.get(id) ?? nowMs;
      this.#troubled.set(id, atMs);
      if (!entry && nowMs - atMs >= outageAfterMs)
        writes.push(() => log.add(theHub, 'outage', subjectOf(occupant), { atMs, text: causes[cause] }));
    }
    if (occupants.length > 0 && Math.abs(nowMs - this.#beatMs) >= heartbeatMs) {
      this.#beatMs = nowMs;
      writes.push(() => settings.set('last-supervising-ms', nowMs));
    }
    if (writes.length > 0) atomically(() => writes.map((write) => write()));
  }
}
