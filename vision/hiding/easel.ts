import { createCanvas, ImageData } from '@napi-rs/canvas';
import type { Brush } from './brush.ts';
import { HIDDEN_HEIGHT, HIDDEN_WIDTH, type HiddenFrame } from './hidden-frame.ts';

export type Drawing = Pick<HiddenFrame, 'rgba' | 'jpeg'>;

/** Flat colours stay clean at this quality, at about 5 kB a frame. */
export const JPEG_QUALITY = 75;
/** A marker, and a length that counts itself. */
const SEGMENT_HEADER_BYTES = 4;

/** A canvas of a hidden frame's size. Compressing costs more than drawing, so it waits until `jpeg` is first read. */
export class Easel {
  readonly #canvas = createCanvas(HIDDEN_WIDTH, HIDDEN_HEIGHT);
  #onCanvas: Uint8Array | undefined;

  paint(draw: (brush: Brush) => void): Drawing {
    draw(this.#wipe());
    const rgba = this.#canvas.data();
    this.#onCanvas = rgba;
    const compress = (): Buffer => this.#compress(rgba);
    let jpeg: Buffer | undefined;
    return {
      rgba,
      get jpeg(): Buffer {
        jpeg ??= compress();
        return jpeg;
      },
    };
  }

  #wipe(): Brush {
    this.#onCanvas = undefined;
    const brush = this.#canvas.getContext('2d');
    brush.reset();
    return brush;
  }

  #compress(rgba: Uint8Array): Buffer {
    if (rgba !== this.#onCanvas) {
      this.#wipe().putImageData(new ImageData(new Uint8ClampedArray(rgba), HIDDEN_WIDTH, HIDDEN_HEIGHT), 0, 0);
    }
    return withoutProfile(this.#canvas.encodeSync('jpeg', JPEG_QUALITY));
  }
}

/** The canvas spends a tenth of a frame's bytes on saying sRGB, which every viewer assumes. */
function withoutProfile(jpeg: Buffer): Buffer {
  const at = jpeg.indexOf('ICC_PROFILE') - SEGMENT_HEADER_BYTES;
  return at < 0 ? jpeg : Buffer.concat([jpeg.subarray(0, at), jpeg.subarray(at + 2 + jpeg.readUInt16BE(at + 2))]);
}
