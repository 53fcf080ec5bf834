import { readFile } from 'node:fs/promises';
import { UserError } from '../../protocol/user-error.ts';
import type { Picture } from '../../vision/frame.ts';
import { decode } from './decode.ts';
import { fileProblem, quoted } from './file-problem.ts';
import { LONG_SIDE_PIXELS } from './frames.ts';
import { fileInput } from './video.ts';

/** HEIC is listed so that a phone's photos are named as unreadable, not passed over in silence. */
const SHARP_FORMATS = /\.(jpe?g|jpe|jfif|png|webp|tiff?|gif|avif|hei[cf])$/i;
const FFMPEG_FORMATS = /\.(bmp|p[bgpn]m)$/i;

export function isImageName(name: string): boolean {
  return SHARP_FORMATS.test(name) || FFMPEG_FORMATS.test(name);
}

/** One image file as a frame's picture: upright, RGB and no larger than a frame. */
export async function readImage(path: string): Promise<Picture> {
  // sharp gets bytes because it would read brackets in a name as options.
  const bytes = await readFile(path).catch(fileProblem(path));
  const picture = await (FFMPEG_FORMATS.test(path) ? withFfmpeg(path) : withSharp(bytes));
  if (picture) return picture;
  throw new UserError(`${quoted(path)} is damaged or not a readable image. Save it as JPEG or PNG, or remove it.`);
}

async function withSharp(bytes: Buffer): Promise<Picture | null> {
  // Loaded late, so that a seat with a camera never pays its memory.
  const { default: sharp } = await import('sharp');
  try {
    const { data, info } = await sharp(bytes, { autoOrient: true, failOn: 'error' })
      .resize(LONG_SIDE_PIXELS, LONG_SIDE_PIXELS, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .toColourspace('srgb')
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, rgb: data };
  } catch {
    return null;
  }
}

async function withFfmpeg(path: string): Promise<Picture | null> {
  const input = ['-f', 'image2', '-pattern_type', 'none', ...fileInput(path)];
  for await (const { width, height, rgb } of decode({ input, fps: 25, checkEnd() {} })) return { width, height, rgb };
  return null;
}
