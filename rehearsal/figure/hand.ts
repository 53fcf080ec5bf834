import { mix } from '../curves.ts';
import type { Colour, Look } from '../looks.ts';
import { BLACK, type Brush, blend, tint, WHITE } from '../render/paint.ts';

/** From the forefinger: x and y of the knuckle, x and y of the tip, and the width, from the middle of the palm. */
const FINGERS = [
  [-2.9, 3.8, -4.6, 11.2, 1.9],
  [-0.9, 4.3, -1.1, 12.6, 1.9],
  [1.1, 4, 2.2, 11.6, 1.8],
  [2.9, 3.1, 5.2, 8.9, 1.6],
];

/** A rounded limb: dark at its edges and lighter along its middle. */
export function paintLimb(brush: Brush, points: readonly number[], width: number, colour: Colour): void {
  const layers = 6;
  for (let layer = 0; layer < layers; layer++) {
    const inward = layer / (layers - 1);
    brush.line(
      points,
      width * mix(1, 0.25, inward ** 1.5),
      blend(tint(colour, 0.68, 0.6, 0.58), colour, inward ** 0.7),
    );
  }
}

/** Everyone's palms are lighter than their face. */
export function palmOf({ skin }: Look): Colour {
  return blend(skin, [232, 178, 156], 0.5);
}

/** A palm toward the camera, on its forearm, with the thumb's root on the left. */
export function paintPalm(brush: Brush, look: Look): void {
  const palm = palmOf(look);
  const crease = tint(palm, 0.55, 0.42, 0.4);
  paintLimb(brush, [0.2, -5, 0.6, -12, 1.6, -26], 6, blend(look.skin, palm, 0.5));
  brush.shape([-3.4, -11, -3.4, -11, 4.6, -10.6, 4.6, -10.6, 7, -30, 7, -30, -3.4, -30, -3.4, -30], look.shirt);
  brush.within(() => brush.smudge([4.8, -12, 6.6, -30], 5, BLACK, 0.3));
  brush.shape(
    [-4, 4.6, -0.6, 5.4, 3.9, 4, 4.4, -0.5, 3.4, -5.4, -2.4, -6, -5, -2.4, -3.9, 1],
    tint(palm, 0.93, 0.9, 0.9),
  );
  brush.within(() => {
    brush.glow(0, 0.2, 2.4, 2.8, crease, 0.3);
    brush.glow(-2.5, -2.6, 2, 2.8, blend(palm, WHITE, 0.15), 0.8);
    brush.glow(2.6, -2, 1.4, 3, blend(palm, WHITE, 0.1), 0.7);
    brush.smudge([-3.8, 1.4, -0.6, 0, -0.2, -4.8], 0.35, crease, 0.7);
    brush.smudge([-3.8, 1.7, -0.4, 1.2, 2.8, -0.8], 0.3, crease, 0.6);
    brush.smudge([-1.8, 3.4, 0.6, 2, 4, 1.6], 0.3, crease, 0.7);
    brush.smudge([-2.2, -5.7, 0.2, -6, 2.6, -5.5], 0.3, crease, 0.5);
  });
}

export function paintOpenHand(brush: Brush, look: Look): void {
  const palm = palmOf(look);
  const crease = tint(palm, 0.55, 0.42, 0.4);
  paintLimb(brush, [-2.8, -3, -5.8, -0.8, -7.8, 2.6], 2.3, palm);
  for (const [x, y, tipX, tipY, width] of FINGERS) {
    paintLimb(brush, [x, y, tipX, tipY], width, palm);
    for (const joint of [0.45, 0.74]) {
      const [jointX, jointY] = [mix(x, tipX, joint), mix(y, tipY, joint)];
      brush.smudge([jointX - 0.6, jointY, jointX + 0.6, jointY], 0.25, crease, 0.6);
    }
  }
  paintPalm(brush, look);
}
