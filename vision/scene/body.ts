import type { Picture } from '../frame.ts';
import type { Box, Point } from '../geometry.ts';
import type { PersonMask } from '../observation.ts';

/** A seated body fills most of the column under its face; a neighbour or passer-by at its edge does not. */
const MIN_FILLED_SHARE = 0.3;
/** That column's width, in face widths: about the shoulders'. */
const COLUMN_FACES = 2.5;

/** The middle of the body at the seat, looked for around and below where the face is or usually is. */
export function findBody(mask: PersonMask, picture: Picture, face?: Box): Point | null {
  const cellWidth = picture.width / mask.width;
  const cellHeight = picture.height / mask.height;
  const middle = face?.x ?? picture.width / 2;
  const reach = face ? (COLUMN_FACES * face.width) / 2 : picture.width / 4;
  const firstRow = Math.max(0, Math.floor((face ? face.y - face.height / 2 : picture.height / 4) / cellHeight));
  const firstColumn = Math.max(0, Math.floor((middle - reach) / cellWidth));
  const endColumn = Math.min(mask.width, (middle + reach) / cellWidth);
  let [cells, filled, x, y] = [0, 0, 0, 0];
  for (let row = firstRow; row < mask.height; row += 2) {
    for (let column = firstColumn; column < endColumn; column += 2) {
      cells++;
      if (mask.values[row * mask.width + column] < 0.5) continue;
      filled++;
      x += column * cellWidth;
      y += row * cellHeight;
    }
  }
  return filled > MIN_FILLED_SHARE * cells ? { x: x / filled, y: y / filled } : null;
}
