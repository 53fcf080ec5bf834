import { Duplex } from 'node:stream';
import { FloodGate } from './flood-gate.ts';

export interface ConnectionLimits {
  maxPacketBytes: number;
  /** A peer with more than this waiting for it is disconnected. */
  maxBacklogBytes: number;
}

/** A peer that takes nothing of what waits for it for this long is disconnected. Twice a large sitting's replay. */
export const maxStallMs = 10_000;

/**
 * Stands between a socket and aedes, which has no limit on a packet's size or rate and stops serving everyone while
 * one subscriber is slow. Writes never push back here: a peer that falls too far behind is cut off instead.
 * Emits `flood` before it hangs up on a flooding peer.
 */
export class GuardedConnection extends Duplex {
  readonly socket: Duplex;
  readonly address: string;
  readonly #maxBacklogBytes: number;
  #hold: NodeJS.Timeout | undefined;
  #stall: NodeJS.Timeout | undefined;

  constructor(socket: Duplex, address: string, { maxPacketBytes, maxBacklogBytes }: ConnectionLimits) {
    super({ writableHighWaterMark: maxBacklogBytes });
    this.socket = socket;
    this.address = address;
    this.#maxBacklogBytes = maxBacklogBytes;
    const gate = new FloodGate(maxPacketBytes);
    socket.on('data', (chunk: Buffer) => {
      const ruling = gate.rule(chunk, performance.now());
      if (ruling === 'flooding') this.emit('flood');
      if (typeof ruling === 'string') this.destroy();
      else this.#take(chunk, ruling);
    });
    socket.on('error', () => this.destroy());
    // A WebSocket's stream ends without closing.
    socket.on('end', () => socket.destroy());
    socket.on('close', () => this.push(null));
  }

  #take(chunk: Buffer, holdMs: number): void {
    if (holdMs > 0) {
      this.#hold = setTimeout(() => {
        this.#hold = undefined;
        this.socket.resume();
      }, holdMs);
    }
    if (!this.push(chunk) || this.#hold) this.socket.pause();
  }

  override _read(): void {
    if (!this.#hold) this.socket.resume();
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    if (this.socket.writableLength > this.#maxBacklogBytes) this.destroy();
    else {
      this.#stall ??= setTimeout(() => this.#checkStall(), maxStallMs);
      this.socket.write(Buffer.concat(writes.map(({ chunk }) => chunk)), () => this.#stall?.refresh());
    }
    done();
  }

  #checkStall(): void {
    this.#stall = undefined;
    if (this.socket.writableLength > 0) this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.#hold);
    clearTimeout(this.#stall);
    this.#stall = undefined;
    this.socket.destroy();
    done(error);
  }
}
