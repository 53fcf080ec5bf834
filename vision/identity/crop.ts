import sharp, { type Sharp } from 'sharp';
import { faceSize } from '../face/seat.ts';
import type { Picture } from '../frame.ts';
import { type Box, clamp } from '../geometry.ts';
import type { Face } from '../observation.ts';

/** A JPEG of a head, of about 15 kB. It holds camera pixels, so it goes to the hub alone and is stored only encrypted. */
export type FaceCrop = Uint8Array;

/** Room for the hair, and for the face to be found again, in sizes of the face. */
const CROP_PER_FACE = 1.9;
/** Leaves the face a little larger than any of the models takes it. */
const CROP_PIXELS = 320;
const JPEG_QUALITY = 90;

/** A copy of the pixels around a face, with the face's landmarks in its own terms. */
export interface Cutting {
  readonly picture: Picture;
  readonly landmarks: Float32Array;
}

function around({ width, height }: Picture, box: Box): { left: number; top: number; width: number; height: number } {
  const reach = (CROP_PER_FACE * faceSize(box)) / 2;
  const left = Math.round(clamp(box.x - reach, 0, width - 2));
  const top = Math.round(clamp(box.y - reach, 0, height - 2));
  return {
    left,
    top,
    width: Math.round(clamp(box.x + reach, left + 2, width)) - left,
    height: Math.round(clamp(box.y + reach, top + 2, height)) - top,
  };
}

export function cutOut(picture: Picture, { box, landmarks }: Pick<Face, 'box' | 'landmarks'>): Cutting {
  const { left, top, width, height } = around(picture, box);
  const rgb = new Uint8Array(3 * width * height);
  for (let row = 0; row < height; row++) {
    const start = 3 * ((top + row) * picture.width + left);
    rgb.set(picture.rgb.subarray(start, start + 3 * width), 3 * row * width);
  }
  const origin = [left, top, 0];
  return { picture: { width, height, rgb }, landmarks: landmarks.map((value, at) => value - origin[at % 3]) };
}

function fitted({ width, height, rgb }: Picture, side = CROP_PIXELS): Sharp {
  const image = sharp(rgb, { raw: { width, height, channels: 3 } });
  return image.resize(side, side, { fit: 'inside', withoutEnlargement: true });
}

export async function toPicture(image: Sharp): Promise<Picture> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}

/** Sampling a large face straight into a model's small input would alias. */
export async function shrink(cutting: Cutting, side = CROP_PIXELS): Promise<Cutting> {
  if (Math.max(cutting.picture.width, cutting.picture.height) <= side) return cutting;
  const picture = await toPicture(fitted(cutting.picture, side));
  const across = picture.width / cutting.picture.width;
  const factors = [across, picture.height / cutting.picture.height, across];
  return { picture, landmarks: cutting.landmarks.map((value, at) => value * factors[at % 3]) };
}

export function encodeCrop({ picture }: Cutting): Promise<FaceCrop> {
  return fitted(picture).jpeg({ quality: JPEG_QUALITY }).toBuffer();
}
