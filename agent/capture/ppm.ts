import type { Picture } from '../../vision/frame.ts';
import { type Lent, PixelPool } from './pixel-pool.ts';

const HEADER = /^P6\n(\d+) (\d+)\n255\n/;
const HEADER_BYTES_AT_MOST = 24;

/**
 * Splits ffmpeg's stream of PPM images. Unlike raw video each says its own size, so nothing here has to predict how
 * ffmpeg turned and scaled it. A picture that is cut short is left out.
 */
export async function* splitPpm(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Picture & Lent> {
  const pool = new PixelPool();
  let header = '';
  let picture: Picture | null = null;
  let filled = 0;
  for await (const chunk of chunks) {
    let at = 0;
    while (at < chunk.length) {
      if (!picture) {
        header += String.fromCharCode(chunk[at++]);
        if (header.length > HEADER_BYTES_AT_MOST) throw new Error('ffmpeg wrote something other than PPM images');
        const match = HEADER.exec(header);
        if (!match) continue;
        picture = pool.lend(Number(match[1]), Number(match[2]));
        header = '';
        filled = 0;
      }
      const copied = chunk.copy(picture.rgb, filled, at);
      at += copied;
      filled += copied;
      if (filled < picture.rgb.length) continue;
      yield picture;
      picture = null;
    }
  }
}
