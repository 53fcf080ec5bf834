import { createCanvas, loadImage } from '@napi-rs/canvas';
import { liveFrameSize } from '../../protocol/seat-messages.ts';
import { cleanJpeg } from './clean-jpeg.ts';

const size = { width: liveFrameSize.width / 2, height: liveFrameSize.height / 2 };
/** The avatar's eyes and the gaze dot are still clear at this. */
const quality = 60;

/** A live frame in a third of its bytes. On a picture this small, sharp takes several times the processor. */
export async function halveJpeg(jpeg: Buffer): Promise<Buffer> {
  const canvas = createCanvas(size.width, size.height);
  canvas.getContext('2d').drawImage(await loadImage(jpeg), 0, 0, size.width, size.height);
  const halved = canvas.encodeSync('jpeg', quality);
  // The encoder's colour profile would add a fifth.
  return cleanJpeg(halved, size) ?? halved;
}
