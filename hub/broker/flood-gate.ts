import { Allowance } from './allowance.ts';
import { isPuback, type OnPacket, PacketMeter } from './packet-meter.ts';

/** Eight times what a seat sends. The burst is 15 s of a seat's packets, arriving at once after a stall. */
export const packetsPerSecond = 50;
export const packetBurst = 100;
/** An outbox that drains fast is only slowed, as it waits for each receipt. A flood keeps this far ahead. */
const maxPacketsAhead = 50;
/** A peer that has had to be held back for this long, with no lull, is flooding. */
const maxHeldMs = 3000;
/** A proctor acknowledges each of a sitting's flags on connecting, which costs the broker next to nothing. */
const pubackCost = 0.01;

/** How long to stop reading from the peer, or why to hang up. */
export type Ruling = number | 'oversized' | 'flooding';

/** Rules on one peer's incoming bytes before anything parses them. */
export class FloodGate {
  readonly #meter: PacketMeter;
  readonly #packets = new Allowance(packetsPerSecond, packetBurst);
  /** One largest packet a second. Past that a peer is slowed and not dropped, since clips come in runs. */
  readonly #bytes: Allowance;
  #unpaid = 0;
  #heldMs = 0;

  constructor(maxPacketBytes: number, onPacket?: OnPacket) {
    this.#meter = new PacketMeter(maxPacketBytes, (first, offset) => {
      this.#unpaid += isPuback(first) ? pubackCost : 1;
      onPacket?.(first, offset);
    });
    this.#bytes = new Allowance(maxPacketBytes, 2 * maxPacketBytes);
  }

  rule(chunk: Uint8Array, nowMs: number): Ruling {
    if (!this.#meter.admits(chunk)) return 'oversized';
    if (this.#packets.balance(nowMs) > packetBurst / 2) this.#heldMs = 0;
    this.#packets.spend(this.#unpaid, nowMs);
    this.#unpaid = 0;
    this.#bytes.spend(chunk.length, nowMs);
    const holdMs = this.#packets.msUntilOutOfDebt(nowMs);
    this.#heldMs += holdMs;
    if (this.#packets.balance(nowMs) < -maxPacketsAhead || this.#heldMs > maxHeldMs) return 'flooding';
    return Math.max(holdMs, this.#bytes.msUntilOutOfDebt(nowMs));
  }
}
