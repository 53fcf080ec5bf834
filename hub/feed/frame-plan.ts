/** A seat's frame is due after this, which leaves a margin below the 3 s that proctors are promised. */
export const dueAfterMs = 2300;
/** How much more often a flagged seat is shown than one that only moves. */
const flaggedWeight = 4;
/**
 * Seats are asked for small frames when the due frames alone would take the first share of the budget, and for full
 * ones below the second. The gap keeps a room from flickering between the two.
 */
const crowdedShare = { above: 0.5, below: 0.4 };

/** A seat with a frame in hand that has not been sent. */
export interface Contender {
  sentAtMs: number;
  /** The picture differs from the last one sent. */
  moved: boolean;
  flagged: boolean;
}

/**
 * `due` must go, the longest waiting first. `spare` share what is left of the budget, in this order. A seat that has
 * not moved is never among them, so quiet seats are the first to slow down.
 */
export function planFrames<Seat extends Contender>(seats: Seat[], nowMs: number): { due: Seat[]; spare: Seat[] } {
  const isDue = ({ sentAtMs }: Seat): boolean => nowMs - sentAtMs >= dueAfterMs;
  const need = ({ sentAtMs, flagged }: Seat): number => (nowMs - sentAtMs) * (flagged ? flaggedWeight : 1);
  return {
    due: seats.filter(isDue).sort((a, b) => a.sentAtMs - b.sentAtMs || 0),
    spare: seats.filter((seat) => seat.moved && !isDue(seat)).sort((a, b) => need(b) - need(a)),
  };
}

/** `roundBytes` is one full-size frame from every seat. */
export function isCrowded(roundBytes: number, bytesPerSecond: number, wasCrowded: boolean): boolean {
  const share = roundBytes / (dueAfterMs / 1000) / bytesPerSecond;
  return share > (wasCrowded ? crowdedShare.below : crowdedShare.above);
}
