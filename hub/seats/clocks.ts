import type { Database } from '../../protocol/database.ts';
import type { ClockReading } from '../../protocol/seat-messages.ts';

/** Delay only ever adds to a measured offset, so the least of the last half minute's is the truest. */
const samplesKept = 6;
/** An offset within this is left alone: it may be only delay, and it misleads nobody. */
const toleranceSeconds = 2;
/** A change smaller than this is not worth a write. */
const stepSeconds = 0.25;

export interface Shift {
  /** Add them to a time on the seat's clock to get the hub's. */
  seconds: number;
  /** The seat's agent started and stopped without ever reaching the hub, so its clock was never measured. */
  estimated: boolean;
}

/** How far each run of each seat's clock is from the hub's. It is stored, for flags that come after a restart. */
export class SeatClocks {
  readonly #database: Database;
  readonly #current = new Map<string, { run: number; samples: number[] }>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** A seat that has been asleep comes back with its clock behind, so old samples must not count. */
  forgetSamples(seat: string): void {
    this.#current.delete(seat);
  }

  measure(seat: string, { run, at }: ClockReading): void {
    const known = this.#current.get(seat);
    const samples = [Date.now() / 1000 - at, ...(known?.run === run ? known.samples : [])].slice(0, samplesKept);
    this.#current.set(seat, { run, samples });
    const least = Math.min(...samples);
    const seconds = Math.abs(least) < toleranceSeconds ? 0 : least;
    const stored = this.#stored(seat, run);
    if (!stored || Math.abs(stored.seconds - seconds) > stepSeconds)
      this.#store(seat, run, { seconds, estimated: false });
  }

  /** In seconds, for the run that the seat is on now. */
  presentShift(seat: string): number {
    const current = this.#current.get(seat);
    return (current && this.#stored(seat, current.run)?.seconds) ?? 0;
  }

  /** A time that a seat gave on its present clock. It is never in the future. */
  hubMsOf(seat: string, at: number): number {
    return Math.round(Math.min(Date.now(), 1000 * (at + this.presentShift(seat))));
  }

  /**
   * A run that was never measured is taken to be as far off as the present one. If that would put the reading
   * outside the attempt, as after a flat clock battery, it is put at the attempt's start. Either way the estimate is
   * kept, so that the run's flags and clips stay in order and in step.
   */
  shiftOf(seat: string, { run, at }: ClockReading, attemptStartedMs: number): Shift {
    const stored = this.#stored(seat, run);
    if (stored) return stored;
    const present = this.presentShift(seat);
    const [earliest, latest] = [attemptStartedMs / 1000, Date.now() / 1000 + toleranceSeconds];
    const isPlausible = at + present >= earliest - toleranceSeconds && at + present <= latest;
    const shift = { seconds: isPlausible ? present : earliest - at, estimated: true };
    this.#store(seat, run, shift);
    return shift;
  }

  #stored(seat: string, run: number): Shift | undefined {
    const row = this.#database
      .prepare<[string, number], Shift>('SELECT offset_s AS seconds, estimated FROM clocks WHERE seat = ? AND run = ?')
      .get(seat, run);
    return row && { seconds: row.seconds, estimated: Boolean(row.estimated) };
  }

  #store(seat: string, run: number, { seconds, estimated }: Shift): void {
    this.#database.prepare('REPLACE INTO clocks VALUES (?, ?, ?, ?)').run(seat, run, seconds, Number(estimated));
  }
}
