import { materials } from '../../protocol/exam.ts';
import { type Wall, type WallCandidate, wallIntervalMs } from '../../protocol/feed-messages.ts';
import { Allowance } from '../broker/allowance.ts';
import type { LiveFrame } from './clean-jpeg.ts';
import { type Contender, isCrowded, planFrames } from './frame-plan.ts';
import type { Manner, Outlet } from './outlet.ts';
import type { FeedSitting } from './port.ts';

/** The rest of the budget absorbs bursts, and the flags and replies that never wait for it. */
const plannedShare = 0.94;
const burstSeconds = 0.3;
/** Each message's MQTT, WebSocket and TLS framing, and the headers of its last, part-filled packet. */
const framingBytes = 120;
/** Ethernet, IPv6 and TCP headers on each full packet. */
const packetOverhead = 1514 / 1428;
/** A frame that has waited this long is no longer live. */
const maxFrameAgeMs = 1500;
/** The line is slower than the budget if a wall's receipt takes this long. Frames would only queue on it. */
const congestedAfterMs = 1000;
/** A seat counts as flagged for this long after its flag was raised or changed. */
const flaggedForMs = 30_000;
/** A room that keeps changing may spend this much of the budget on walls. */
const wallShare = 0.05;
/** A clip's part goes after this long even if due frames alone fill the budget. */
const maxTurnWaitMs = 1000;
/** For a seat that has sent only small frames. */
const fullPerSmallBytes = 3;

interface Seat extends Contender {
  pseudonym: string;
  /** A view of `store`. Keeping each frame as it came would leave some 50 MB for the slow collector in a full centre. */
  jpeg: Buffer;
  store: Buffer;
  /** Null once it has been sent. */
  heldAtMs: number | null;
  /** Of its last full-size frame. */
  fullBytes: number;
}

/**
 * One sitting's messages, kept within its budget. Flags and replies go at once. Then come the frames that are due,
 * then clips, and what is left buys more frames. A seat has at most one frame in hand: its latest.
 */
export class SittingStream {
  readonly #root: string;
  readonly #outlet: Outlet;
  readonly #bytesPerSecond: number;
  readonly #allowance: Allowance;
  readonly #seats = new Map<string, Seat>();
  readonly #flaggedAtMs = new Map<string, number>();
  readonly #turns: { sinceMs: number; go(): void }[] = [];
  #showsFrames = false;
  /** Whoever is at the desk during a pause is not sitting an exam, and is not shown. */
  #paused = new Set<string>();
  #crowded = false;
  #wall: Omit<Wall, 'at'> | null = null;
  #nextWallMs = 0;
  /** When the wall that awaits its receipt was sent. */
  #wallSentMs: number | null = null;

  constructor(root: string, outlet: Outlet, budgetKbitPerSecond: number) {
    this.#root = root;
    this.#outlet = outlet;
    this.#bytesPerSecond = (plannedShare * budgetKbitPerSecond * 1000) / 8;
    this.#allowance = new Allowance(this.#bytesPerSecond, this.#bytesPerSecond * burstSeconds);
  }

  /** At once, whatever is left of the budget. */
  send(path: string, payload: Buffer, manner: Manner): Promise<void> {
    const topic = `${this.#root}/${path}`;
    this.#spend(topic.length + payload.length + framingBytes);
    return this.#outlet.publish(topic, payload, manner);
  }

  /** Resolves when the budget has room for something that can wait. */
  turn(): Promise<void> {
    return new Promise((go) => this.#turns.push({ sinceMs: performance.now(), go }));
  }

  takeWall(sitting: FeedSitting, present: WallCandidate[]): void {
    const { title, hiding, paperAllowed, clipsOnly } = sitting;
    const permitted = materials.filter((material) => sitting.materials.includes(material));
    const candidates = present
      .map(({ pseudonym, state, cause, calibration }) => ({ pseudonym, state, cause, calibration }))
      .sort((a, b) => (a.pseudonym < b.pseudonym ? -1 : 1));
    this.#wall = { title, hiding, paperAllowed, materials: permitted, clipsOnly, candidates };
    this.#paused = new Set(candidates.filter(({ state }) => state === 'paused').map(({ pseudonym }) => pseudonym));
    this.#showsFrames = !clipsOnly;
    for (const { pseudonym, state } of candidates) {
      if (clipsOnly || (state !== 'monitoring' && state !== 'calibrating')) this.#seats.delete(pseudonym);
    }
  }

  /** Returns whether the seat's frames should be small. */
  takeFrame(pseudonym: string, { jpeg, small }: LiveFrame): boolean {
    if (!this.#showsFrames || this.#paused.has(pseudonym)) return small;
    const seat = this.#seats.get(pseudonym) ?? this.#addSeat(pseudonym, jpeg);
    seat.moved ||= !seat.jpeg.equals(jpeg);
    if (seat.store.length < jpeg.length) seat.store = Buffer.alloc(jpeg.length);
    seat.jpeg = seat.store.subarray(0, jpeg.copy(seat.store));
    if (!small) seat.fullBytes = jpeg.length;
    seat.heldAtMs = performance.now();
    return this.#crowded;
  }

  noteFlag(pseudonym: string): void {
    this.#flaggedAtMs.set(pseudonym, performance.now());
  }

  tick(): void {
    const nowMs = performance.now();
    const balance = (): number => this.#allowance.balance(performance.now());
    this.#sendWall(nowMs);
    const { due, spare } = planFrames(this.#contenders(nowMs), nowMs);
    for (const seat of due) if (balance() > 0) this.#sendFrame(seat, nowMs);
    if (this.#turns.length > 0 && (balance() > 0 || nowMs - this.#turns[0].sinceMs > maxTurnWaitMs)) {
      this.#turns.shift()?.go();
    }
    // Half the burst is kept for the frames that fall due next.
    const keptBytes = (this.#bytesPerSecond * burstSeconds) / 2;
    for (const seat of spare) if (balance() > keptBytes) this.#sendFrame(seat, nowMs);
  }

  /** Lets go of whatever waits for a turn. */
  end(): void {
    for (const { go } of this.#turns.splice(0)) go();
  }

  #spend(bytes: number): void {
    this.#allowance.spend(bytes * packetOverhead, performance.now());
  }

  #contenders(nowMs: number): Seat[] {
    if (!this.#outlet.connected || nowMs - (this.#wallSentMs ?? nowMs) > congestedAfterMs) return [];
    const seats = [...this.#seats.values()];
    const roundBytes = seats.reduce((sum, { fullBytes }) => sum + fullBytes, 0);
    this.#crowded = isCrowded(roundBytes, this.#bytesPerSecond, this.#crowded);
    for (const seat of seats)
      seat.flagged = nowMs - (this.#flaggedAtMs.get(seat.pseudonym) ?? -Infinity) < flaggedForMs;
    return seats.filter(({ heldAtMs }) => heldAtMs !== null && nowMs - heldAtMs < maxFrameAgeMs);
  }

  #sendWall(nowMs: number): void {
    if (!this.#wall || nowMs < this.#nextWallMs || this.#wallSentMs !== null) return;
    const payload = Buffer.from(JSON.stringify({ ...this.#wall, at: Date.now() / 1000 } satisfies Wall));
    this.#wall = null;
    this.#wallSentMs = nowMs;
    this.#nextWallMs = nowMs + Math.min(wallIntervalMs, (1000 * payload.length) / (wallShare * this.#bytesPerSecond));
    const settle = (): null => (this.#wallSentMs = null);
    this.send('wall', payload, 'retained').then(settle, settle);
  }

  #addSeat(pseudonym: string, jpeg: Buffer): Seat {
    const unsent = { heldAtMs: null, sentAtMs: -Infinity, moved: true, flagged: false };
    const seat = { pseudonym, jpeg, store: Buffer.alloc(0), fullBytes: fullPerSmallBytes * jpeg.length, ...unsent };
    this.#seats.set(pseudonym, seat);
    return seat;
  }

  #sendFrame(seat: Seat, nowMs: number): void {
    Object.assign(seat, { sentAtMs: nowMs, heldAtMs: null, moved: false });
    // A frame that finds the line down is only dropped.
    this.send(`frames/${seat.pseudonym}`, Buffer.from(seat.jpeg), 'live').catch(() => {});
  }
}
