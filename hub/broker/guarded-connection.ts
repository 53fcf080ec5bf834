import { Duplex } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { PacketMeter } from './packet-meter.ts';

export interface ConnectionLimits {
  maxPacketBytes: number;
  /** A peer with more than this waiting for it is disconnected. */
  maxBacklogBytes: number;
}

/**
 * Stands between a socket and aedes, which has no limit on a packet's size and stops serving everyone while one
 * subscriber is slow. Writes never push back here: a peer that falls too far behind is cut off instead.
 */
export class GuardedConnection extends Duplex {
  readonly socket: TLSSocket;
  readonly #maxBacklogBytes: number;

  constructor(socket: TLSSocket, { maxPacketBytes, maxBacklogBytes }: ConnectionLimits) {
    super({ writableHighWaterMark: maxBacklogBytes });
    this.socket = socket;
    this.#maxBacklogBytes = maxBacklogBytes;
    const meter = new PacketMeter(maxPacketBytes);
    socket.on('data', (chunk: Buffer) => {
      if (!meter.admits(chunk)) this.destroy();
      else if (!this.push(chunk)) socket.pause();
    });
    socket.on('error', () => this.destroy());
    socket.on('close', () => this.push(null));
  }

  override _read(): void {
    this.socket.resume();
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    if (this.socket.writableLength > this.#maxBacklogBytes) this.destroy();
    else this.socket.write(Buffer.concat(writes.map(({ chunk }) => chunk)));
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.socket.destroy();
    done(error);
  }
}
