import type { SeatingAdvice } from '../../protocol/kiosk.ts';
import type { Face, Observation } from '../../vision/observation.ts';

/** Mean grey level of the face, 0 to 255. Set low, so that dark skin in fair light is not told to find a lamp. */
const DIM_FACE_LEVEL = 30;
/** Mean grey level of a picture in which darkness is the likeliest reason for finding no face. */
const DIM_ROOM_LEVEL = 40;
/** The face's height as a share of the picture's. Under it an iris is too few pixels wide to follow. */
const SMALLEST_FACE = 0.2;
/** Over it, a small lean takes the face out of the picture. */
const LARGEST_FACE = 0.68;
/** How far the face may be from the picture's middle, as shares of its width and height. */
const OFF_CENTRE = { x: 0.17, y: 0.22 };

export interface Scene extends Pick<Observation, 'width' | 'height' | 'others' | 'fault'> {
  readonly face: Pick<Face, 'box'> | null;
  /** Mean grey level of the face, or of the whole picture where there is none. */
  readonly brightness: number;
}

export function seatingAdvice({ width, height, face, others, fault, brightness }: Scene): SeatingAdvice {
  if (fault && fault !== 'dark') return 'no-camera';
  if (fault === 'dark' || brightness < (face ? DIM_FACE_LEVEL : DIM_ROOM_LEVEL)) return 'too-dark';
  if (!face) return 'no-face';
  const size = face.box.height / Math.min(width, height);
  if (size > LARGEST_FACE) return 'too-near';
  if (size < SMALLEST_FACE) return 'too-far';
  const across = face.box.x / width - 0.5;
  const down = face.box.y / height - 0.5;
  // The camera faces the candidate, so the picture's right is their left.
  if (Math.abs(across) > OFF_CENTRE.x) return across > 0 ? 'move-right' : 'move-left';
  if (Math.abs(down) > OFF_CENTRE.y) return down > 0 ? 'too-low' : 'too-high';
  return others.length > 0 ? 'someone-else' : 'well-seated';
}
