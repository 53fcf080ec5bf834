import { type Presence, wallIntervalMs } from '../../protocol/feed-messages.ts';
import type { SeatMessage } from '../../protocol/seat-messages.ts';
import type { Attempt, Occupant } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import { pauseOf } from '../day/timing.ts';
import type { FrameRuling, ProctorSide } from '../feed/proctor-side.ts';
import type { Records } from '../records.ts';
import { listeningClock, presenceOf, type Signs } from './presence.ts';

/** Twice the rate that seats should send at. Anything faster is dropped. */
const minFrameGapMs = 100;
const finished: Presence = { state: 'finished', cause: null, calibration: null };

type Feed = Pick<ProctorSide, 'wall' | 'frame'>;

interface Seated {
  attempt: Attempt;
  /** On a break, or in a pause of the room. */
  paused: boolean;
  signs?: Signs;
  /** As proctors were last told. */
  shown?: Presence;
}

/** Who is at which seat right now and whether they are monitored, kept up to date on the feed. */
export class Room {
  readonly #records: Records;
  readonly #feed: Feed;
  readonly #nowMs = listeningClock();
  readonly #occupants = new Map<string, Seated>();
  /** When each watched sitting's wall is next due. */
  readonly #wallDueMs = new Map<string, number>();

  constructor(records: Records, feed: Feed) {
    this.#records = records;
    this.#feed = feed;
    for (const attempt of records.sittings.attemptsUnderWay()) this.admit(attempt);
  }

  /** An attempt that has only changed stays monitored. */
  admit(attempt: Attempt): void {
    const seated = this.#occupants.get(attempt.seat);
    const paused = pauseOf(this.#records.log.bearingOn(attempt.sitting, attempt.candidate)) !== null;
    this.#occupants.set(attempt.seat, { ...(seated?.attempt.id === attempt.id && seated), attempt, paused });
  }

  release({ id, seat, sitting }: Attempt): void {
    this.#occupants.delete(seat);
    this.#records.cases.interrupt(id);
    this.hastenWall(sitting);
  }

  attemptAt(seat: string): Attempt | undefined {
    return this.#occupants.get(seat)?.attempt;
  }

  occupantOf(seat: string): Attempt {
    const attempt = this.attemptAt(seat);
    if (!attempt) throw new UserError(`Nobody is at seat ${JSON.stringify(seat)}. Check the seat.`);
    return attempt;
  }

  occupants(): Occupant[] {
    const nowMs = this.#nowMs();
    return [...this.#occupants.values()].map(({ attempt, signs, paused }) => ({
      ...attempt,
      presence: presenceOf(signs, nowMs, paused),
      status: signs?.status ?? null,
    }));
  }

  takeStatus(seat: string, { attempt, status }: SeatMessage<'status'>): void {
    const occupant = this.#occupants.get(seat);
    if (occupant?.attempt.id !== attempt) return;
    occupant.signs = { status, statusAtMs: this.#nowMs(), frameAtMs: occupant.signs?.frameAtMs ?? -Infinity };
  }

  takeOffline(seat: string): void {
    const occupant = this.#occupants.get(seat);
    if (occupant) occupant.signs = undefined;
  }

  /** Undefined for a frame that was not offered to the feed. */
  takeFrame(seat: string, { attempt, mode }: SeatMessage<'frame'>, jpeg: Buffer): FrameRuling | undefined {
    const occupant = this.#occupants.get(seat);
    if (occupant?.attempt.id !== attempt || !occupant.signs || mode !== 'avatar') return undefined;
    const { signs, paused } = occupant;
    const nowMs = this.#nowMs();
    if (nowMs - signs.frameAtMs < minFrameGapMs) return undefined;
    // No frame goes out from a seat that would count as not monitored even with it.
    if (presenceOf({ ...signs, frameAtMs: nowMs }, nowMs).state === 'not-monitored') return undefined;
    const ruling = paused ? undefined : this.#feed.frame(occupant.attempt.sitting, occupant.attempt.pseudonym, jpeg);
    if (ruling !== 'unfit') signs.frameAtMs = nowMs;
    return ruling;
  }

  /** Has the wall go out on the next tick. */
  hastenWall(sitting: string): void {
    this.#wallDueMs.delete(sitting);
  }

  /** Notices changes and silences, and sends the walls that are due. Call it a few times a second. */
  tick(): void {
    const nowMs = this.#nowMs();
    for (const occupant of this.#occupants.values())
      this.#review(occupant, presenceOf(occupant.signs, nowMs, occupant.paused));
    for (const sitting of this.#records.invitations.watchedSittings()) {
      if ((this.#wallDueMs.get(sitting) ?? 0) > nowMs) continue;
      this.#sendWall(sitting);
      this.#wallDueMs.set(sitting, nowMs + wallIntervalMs);
    }
  }

  #review(occupant: Seated, presence: Presence): void {
    const { shown, attempt } = occupant;
    if (
      shown?.state === presence.state &&
      shown.cause === presence.cause &&
      shown.calibration === presence.calibration
    ) {
      return;
    }
    occupant.shown = presence;
    this.hastenWall(attempt.sitting);
    if (presence.cause === 'no-signal') this.#records.cases.interrupt(attempt.id);
  }

  #sendWall(sitting: string): void {
    const { sittings } = this.#records;
    const candidates = sittings.attemptsIn(sitting).map(({ id, seat, pseudonym }) => {
      const occupant = this.#occupants.get(seat);
      return {
        pseudonym,
        ...(occupant?.attempt.id === id ? presenceOf(occupant.signs, this.#nowMs(), occupant.paused) : finished),
      };
    });
    this.#feed.wall(sittings.get(sitting), candidates);
  }
}
