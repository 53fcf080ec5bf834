import { clamp, DEGREES_PER_RADIAN, type Point } from '../geometry.ts';
import type { SeenObject } from '../observation.ts';
import { type Brush, disc, drawAt, line, ORIGIN, PALETTE, slab, stroke, widthOf, write } from './brush.ts';
import { HIDDEN_HEIGHT, HIDDEN_WIDTH } from './hidden-frame.ts';

const OBJECT_NAMES: Record<SeenObject['label'], string> = { phone: 'Phone', book: 'Book' };

/** From knuckle to tip. Both thumbs point at the middle of the picture, since which hand it is is not known. */
const FINGERS = [
  [-10, -6, -14, -25],
  [-3.5, -8, -5, -31],
  [3.5, -8, 4.5, -32],
  [10, -6, 13, -27],
  [11, 9, 24, -4],
] as const;

const SCREEN = { x: 277, y: 32, width: 42, height: 26 } as const;
/** In screens. The marker changes colour only when it is further out than gaze is usually wrong by. */
const CLEARLY_OFF_SCREEN = 0.2;

/** The nearest point that leaves `margin` pixels to every edge, so that nothing seen is drawn out of sight. */
export function inView({ x, y }: Point, margin: number): Point {
  return { x: clamp(x, margin, HIDDEN_WIDTH - margin), y: clamp(y, margin, HIDDEN_HEIGHT - margin) };
}

export function drawLabel(brush: Brush, words: string, at: Point, size = 12): void {
  const width = widthOf(brush, words, size) + size * 1.3;
  const centre = { x: inView(at, width / 2 + 3).x, y: inView(at, size + 2).y };
  slab(brush, centre, width, size * 1.7, size, PALETTE.notice);
  write(brush, words, centre, size, PALETTE.desk);
}

export function drawHand(brush: Brush, at: Point, degrees: number): void {
  drawAt(brush, inView(at, 20), () => {
    brush.rotate(degrees / DEGREES_PER_RADIAN);
    if (at.x > HIDDEN_WIDTH / 2) brush.scale(-1, 1);
    slab(brush, { x: 0, y: 25 }, 27, 20, 5, PALETTE.shirtShade);
    // The darker pass is an outline, which keeps a hand apart from the face behind it.
    for (const [rim, colour] of [
      [3, PALETTE.brow],
      [0, PALETTE.skin],
    ] as const) {
      brush.beginPath();
      for (const [fromX, fromY, toX, toY] of FINGERS) {
        brush.moveTo(fromX, fromY);
        brush.lineTo(toX, toY);
      }
      stroke(brush, 7 + rim, colour);
      slab(brush, { x: 0, y: 4 }, 28 + rim, 30 + rim, 11, colour);
    }
  });
}

export function drawObject(brush: Brush, at: Point, label: SeenObject['label']): void {
  const centre = inView(at, 34);
  drawAt(brush, centre, () => {
    if (label === 'phone') {
      slab(brush, ORIGIN, 32, 56, 7, PALETTE.notice);
      slab(brush, ORIGIN, 26, 50, 4.5, PALETTE.desk);
      slab(brush, { x: 0, y: -20 }, 9, 3, 1.5, PALETTE.notice);
      slab(brush, { x: 0, y: 20 }, 12, 2, 1, PALETTE.muted);
      return;
    }
    slab(brush, ORIGIN, 68, 48, 5, PALETTE.notice);
    for (const x of [-15.5, 15.5]) {
      slab(brush, { x, y: 0 }, 29, 41, 3, PALETTE.ink);
      for (const y of [-10, 0, 10]) slab(brush, { x, y }, 18, 2, 1, PALETTE.muted);
    }
  });
  drawLabel(brush, OBJECT_NAMES[label], { x: centre.x, y: centre.y + (centre.y < 56 ? 40 : -40) });
}

/** A small screen with the point looked at. It is seen from the camera's side, so the dot moves as the eyes do. */
export function drawGazeMarker(brush: Brush, gaze: Point): void {
  const [across, down] = [0.5 - gaze.x, gaze.y - 0.5];
  const off = Math.max(Math.abs(across), Math.abs(down)) > 0.5 + CLEARLY_OFF_SCREEN;
  const dot = { x: across * SCREEN.width * 0.85, y: down * SCREEN.height * 0.9 };
  drawAt(brush, SCREEN, () => {
    slab(brush, { x: 0, y: SCREEN.height / 2 + 5 }, 16, 2, 1, PALETTE.muted);
    slab(brush, ORIGIN, SCREEN.width + 3, SCREEN.height + 3, 5, off ? PALETTE.notice : PALETTE.muted);
    slab(brush, ORIGIN, SCREEN.width, SCREEN.height, 3.5, PALETTE.desk);
    if (off) line(brush, [ORIGIN, dot], 2, PALETTE.notice);
    disc(brush, dot, off ? 5.5 : 4, off ? PALETTE.notice : PALETTE.calm);
  });
}
