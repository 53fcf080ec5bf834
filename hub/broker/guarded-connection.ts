import { Duplex } from 'node:stream';
import { FloodGate } from './flood-gate.ts';
import { awaitsPuback, isPuback, PacketMeter } from './packet-meter.ts';

export interface ConnectionLimits {
  maxPacketBytes: number;
  /** A peer with more than this waiting for it is disconnected. */
  maxBacklogBytes: number;
}

/** A peer that takes nothing, or acknowledges nothing, for this long is disconnected. */
export const maxStallMs = 10_000;
/** Reading stops while this many pieces wait for aedes. More than a flood gets in before it is seen for one. */
const maxWaitingPieces = 500;

/** Calls `onStall` when something has been outstanding for `maxStallMs` with no progress. */
class StallWatch {
  readonly #onStall: () => void;
  #outstanding = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(onStall: () => void) {
    this.#onStall = onStall;
  }

  begin(): void {
    if (this.#outstanding++ === 0) this.#timer = setTimeout(this.#onStall, maxStallMs).unref();
  }

  finish(): void {
    this.#outstanding = Math.max(0, this.#outstanding - 1);
    if (this.#outstanding === 0) clearTimeout(this.#timer);
    else this.#timer?.refresh();
  }
}

/**
 * Stands between a socket and aedes, which has no limit on a packet's size or rate and stops serving everyone while
 * one subscriber is slow. Writes never push back here: a peer that falls too far behind is cut off instead.
 * Emits `flood` before it hangs up on a flooding peer.
 */
export class GuardedConnection extends Duplex {
  readonly socket: Duplex;
  readonly address: string;
  readonly #maxBacklogBytes: number;
  readonly #gate: FloodGate;
  readonly #writes = new StallWatch(() => this.destroy());
  /** The system's buffers can hide a stalled peer for minutes; its missing acknowledgements cannot. */
  readonly #acknowledgements = new StallWatch(() => this.destroy());
  readonly #outgoing = new PacketMeter(Infinity, (first) => awaitsPuback(first) && this.#acknowledgements.begin());
  /** Where packets begin in the chunk being ruled on. */
  #starts: number[] = [];
  /** What has arrived and aedes has not seen. Null is the end. */
  readonly #waiting: (Buffer | 'next-turn' | null)[] = [];
  #isWanted = true;
  #turn: NodeJS.Immediate | undefined;
  #hold: NodeJS.Timeout | undefined;

  constructor(socket: Duplex, address: string, { maxPacketBytes, maxBacklogBytes }: ConnectionLimits) {
    super({ writableHighWaterMark: maxBacklogBytes });
    this.socket = socket;
    this.address = address;
    this.#maxBacklogBytes = maxBacklogBytes;
    this.#gate = new FloodGate(maxPacketBytes, (first, offset) => {
      if (isPuback(first)) this.#acknowledgements.finish();
      else this.#starts.push(offset);
    });
    socket.on('data', (chunk: Buffer) => this.#take(chunk));
    socket.on('error', () => this.destroy());
    // A WebSocket's stream ends without closing.
    socket.on('end', () => socket.destroy());
    socket.on('close', () => {
      this.#waiting.push(null);
      this.#passOn();
    });
  }

  #take(chunk: Buffer): void {
    this.#starts = [];
    const ruling = this.#gate.rule(chunk, performance.now());
    if (typeof ruling === 'string') {
      if (ruling === 'flooding') this.emit('flood');
      this.destroy();
      return;
    }
    // A packet may cost a commit. With one to a turn of the event loop, a peer's burst holds up nobody else.
    let from = 0;
    for (const start of this.#starts) {
      if (start > from) this.#waiting.push(chunk.subarray(from, start));
      this.#waiting.push('next-turn');
      from = start;
    }
    this.#waiting.push(chunk.subarray(from));
    if (ruling > 0) {
      this.#hold = setTimeout(() => {
        this.#hold = undefined;
        this.#passOn();
      }, ruling);
    }
    this.#passOn();
  }

  #passOn(): void {
    while (this.#isWanted && !this.#turn && !this.destroyed) {
      const piece = this.#waiting.shift();
      if (piece === undefined) break;
      if (piece === 'next-turn') {
        this.#turn = setImmediate(() => {
          this.#turn = undefined;
          this.#passOn();
        });
      } else this.#isWanted = this.push(piece);
    }
    if (this.#hold || this.#waiting.length > maxWaitingPieces) this.socket.pause();
    else this.socket.resume();
  }

  override _read(): void {
    this.#isWanted = true;
    this.#passOn();
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    if (this.socket.writableLength > this.#maxBacklogBytes) this.destroy();
    else {
      const bytes = Buffer.concat(writes.map(({ chunk }) => chunk));
      this.#outgoing.admits(bytes);
      this.#writes.begin();
      this.socket.write(bytes, () => this.#writes.finish());
    }
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.#hold);
    this.socket.destroy();
    done(error);
  }
}
