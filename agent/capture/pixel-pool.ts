import type { Picture } from '../../vision/frame.ts';

/** One being filled, one waiting and one being looked at. */
const SPARES_AT_MOST = 3;

export interface Lent {
  /** Lets a later frame be written over these pixels. A reader that keeps them just never calls it. */
  readonly giveBack?: () => void;
}

/** Left to the garbage collector, spent frames pile up by the tens of megabytes and then cost a full collection. */
export class PixelPool {
  readonly #spares: Buffer[] = [];

  /** The pixels are not cleared. */
  lend(width: number, height: number): Picture & Required<Lent> & { readonly rgb: Buffer } {
    const [spare, bytes] = [this.#spares.pop(), 3 * width * height];
    const rgb = spare?.length === bytes ? spare : Buffer.allocUnsafeSlow(bytes);
    let isLent = true;
    const giveBack = (): void => {
      if (isLent && this.#spares.length < SPARES_AT_MOST) this.#spares.push(rgb);
      isLent = false;
    };
    return { width, height, rgb, giveBack };
  }
}
