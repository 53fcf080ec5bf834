/** MQTT gives a packet's length in at most four bytes of seven bits. */
const maxLengthBytes = 4;

/** `first` holds the packet's type and flags, and lies at `offset` in the chunk. */
export type OnPacket = (first: number, offset: number) => void;

export const isPuback = (first: number): boolean => first === 0x40;
export const awaitsPuback = (first: number): boolean => (first & 0xf6) === 0x32;

/** Follows the packet boundaries in an MQTT stream, to refuse an oversized packet on its header alone. */
export class PacketMeter {
  readonly #maxBytes: number;
  #bodyLeft = 0;
  /** How many bytes of the current header have passed: its type, then its length. */
  #headerRead = 0;
  #length = 0;
  readonly #onPacket: OnPacket;

  constructor(maxBytes: number, onPacket: OnPacket = () => {}) {
    this.#maxBytes = maxBytes;
    this.#onPacket = onPacket;
  }

  /** False as soon as a packet announces more than the limit. */
  admits(chunk: Uint8Array): boolean {
    let at = this.#bodyLeft;
    while (at < chunk.length) {
      const byte = chunk[at++];
      const lengthByte = this.#headerRead++ - 1;
      if (lengthByte < 0) {
        this.#onPacket(byte, at - 1);
        continue;
      }
      this.#length += (byte & 0x7f) * 128 ** lengthByte;
      if (this.#length > this.#maxBytes || lengthByte >= maxLengthBytes) return false;
      if (byte & 0x80) continue;
      at += this.#length;
      this.#headerRead = 0;
      this.#length = 0;
    }
    this.#bodyLeft = at - chunk.length;
    return true;
  }
}
