import type { Picture } from '../frame.ts';
import { type Box, distance } from '../geometry.ts';

/** Faces under this share of the frame's long side are over two metres from a webcam: not at this seat. */
const MIN_SEATED_SHARE = 0.06;
/** Leaning right back halves a face's size, but leaves it in line with the seat. */
const MIN_SIZE_IN_PLACE = 0.45;
/** Anywhere else, a face that much smaller than the candidate's is a neighbour's or an invigilator's. */
const MIN_SIZE_ELSEWHERE = 0.75;

export function faceSize(box: Box): number {
  return Math.max(box.width, box.height);
}

export function isSameFace(a: Box, b: Box): boolean {
  return distance(a, b) < 0.55 * Math.max(faceSize(a), faceSize(b));
}

/** Higher for larger and more central faces. */
export function claimToSeat(box: Box, picture: Picture): number {
  return faceSize(box) * (1 - Math.abs(box.x / picture.width - 0.5));
}

/** The faces that may be the candidate's, likeliest first. `usual` is where the candidate's face has been. */
export function seatedFaces<Found extends Box>(faces: readonly Found[], picture: Picture, usual?: Box): Found[] {
  const mayBeSeated = (box: Box): boolean => {
    if (!usual) return faceSize(box) >= MIN_SEATED_SHARE * Math.max(picture.width, picture.height);
    const inPlace = Math.abs(box.x - usual.x) < 0.75 * faceSize(usual);
    return faceSize(box) >= faceSize(usual) * (inPlace ? MIN_SIZE_IN_PLACE : MIN_SIZE_ELSEWHERE);
  };
  return faces.filter(mayBeSeated).sort((a, b) => claimToSeat(b, picture) - claimToSeat(a, picture));
}
