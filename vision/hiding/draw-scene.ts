import { clamp, type Point } from '../geometry.ts';
import type { CameraFault } from '../observation.ts';
import { type Brush, disc, drawAt, line, ORIGIN, PALETTE, slab, stroke, write } from './brush.ts';
import { drawFacelessHead, drawHead } from './draw-head.ts';
import { drawGazeMarker, drawHand, drawLabel, drawObject, inView } from './draw-props.ts';
import { HIDDEN_HEIGHT, HIDDEN_WIDTH } from './hidden-frame.ts';
import type { Figure, Place, Scene } from './scene.ts';

const RESTING_HEAD: Point = { x: HIDDEN_WIDTH / 2, y: 102 };
const PIXELS_PER_CM = 4.5;
const DESK_TOP = 226;
const CAPTION: Point = { x: HIDDEN_WIDTH / 2, y: 206 };
/** A seated body pivots at the hips, so the shoulders move less than the head. */
const SHOULDER_SHARE = 0.8;

const FAULT_NAMES: Record<CameraFault, string> = {
  covered: 'Camera covered',
  dark: 'Too dark to see',
  frozen: 'Camera frozen',
  unplugged: 'Camera unplugged',
};

/** Paints the whole picture from a scene, which is all that it can see. */
export function drawScene(brush: Brush, scene: Scene): void {
  drawWall(brush, PALETTE.wall);
  if (scene.fault) {
    drawFault(brush, scene.fault);
    return;
  }
  const others = scene.others.map((other) => ({ ...besideTheSeat(pixelOf(other)), near: other.near }));
  for (const other of others) drawOther(brush, other, other.near);
  drawChair(brush);
  if (scene.figure) drawFigure(brush, scene.figure);
  drawDesk(brush);
  for (const hand of scene.hands) drawHand(brush, pixelOf(hand), hand.angle);
  for (const { x, y, near } of others) drawLabel(brush, 'Other person', { x, y: y + (near ? 62 : 42) }, 11);
  for (const object of scene.objects) drawObject(brush, pixelOf(object), object.label);
  if (scene.gaze) drawGazeMarker(brush, scene.gaze);
  if (!scene.figure?.head) drawLabel(brush, scene.figure ? 'Face not visible' : 'Seat empty', CAPTION, 15);
}

export function drawWall(brush: Brush, colour: string): void {
  brush.fillStyle = colour;
  brush.fillRect(0, 0, HIDDEN_WIDTH, HIDDEN_HEIGHT);
}

function pixelOf({ x, y }: Place): Point {
  return { x: RESTING_HEAD.x + x * PIXELS_PER_CM, y: RESTING_HEAD.y + y * PIXELS_PER_CM };
}

/** The avatar's head is larger than life and would hide someone who stands right behind the candidate. */
function besideTheSeat(at: Point): Point {
  const side = at.x < RESTING_HEAD.x ? -1 : 1;
  const x = RESTING_HEAD.x + side * Math.max(84, Math.abs(at.x - RESTING_HEAD.x));
  return { x: inView({ x, y: 0 }, 38).x, y: clamp(at.y, 44, 150) };
}

/** The chair never moves, which is what makes a lean or a slouch visible. */
function drawChair(brush: Brush): void {
  const { x } = RESTING_HEAD;
  slab(brush, { x, y: 128 }, 20, 30, 0, PALETTE.chair);
  slab(brush, { x, y: 102 }, 76, 44, 18, PALETTE.chairSeam);
  slab(brush, { x, y: 200 }, 144, 136, 36, PALETTE.chairSeam);
  slab(brush, { x, y: 204 }, 116, 116, 24, PALETTE.chair);
}

function drawDesk(brush: Brush): void {
  brush.fillStyle = PALETTE.deskEdge;
  brush.fillRect(0, DESK_TOP - 2, HIDDEN_WIDTH, HIDDEN_HEIGHT);
}

function drawFigure(brush: Brush, { place, lean, head, eyes }: Figure): void {
  const size = Math.exp(lean);
  const skull = { x: pixelOf(place).x, y: clamp(pixelOf(place).y, 48, 176) };
  const collar = { x: pixelOf({ x: place.x * SHOULDER_SHARE, y: 0 }).x, y: skull.y + 62 * size };
  drawAt(brush, collar, () => {
    brush.scale(size, size);
    drawTorso(brush, PALETTE.shirt);
    brush.beginPath();
    brush.ellipse(0, 0, 26, 19, 0, 0, Math.PI);
    brush.fillStyle = PALETTE.shirtShade;
    brush.fill();
    for (const side of [-1, 1])
      line(
        brush,
        [
          { x: side * 56, y: 50 },
          { x: side * 58, y: 220 },
        ],
        3,
        PALETTE.shirtShade,
      );
    line(
      brush,
      [
        { x: 0, y: -5 },
        { x: (skull.x - collar.x) / size, y: -50 },
      ],
      36,
      PALETTE.skinShade,
    );
  });
  drawAt(brush, skull, () => {
    brush.scale(size, size);
    if (head) drawHead(brush, head, eyes);
    else drawFacelessHead(brush);
  });
}

function drawTorso(brush: Brush, colour: string): void {
  brush.beginPath();
  brush.moveTo(-92, 420);
  brush.lineTo(-86, 56);
  brush.bezierCurveTo(-84, 14, -58, 8, -22, -3);
  brush.lineTo(22, -3);
  brush.bezierCurveTo(58, 8, 84, 14, 86, 56);
  brush.lineTo(92, 420);
  brush.fillStyle = colour;
  brush.fill();
}

function drawOther(brush: Brush, at: Point, near: boolean): void {
  const size = near ? 0.62 : 0.4;
  drawAt(brush, at, () => {
    brush.scale(size, size);
    drawAt(brush, { x: 0, y: 60 }, () => drawTorso(brush, PALETTE.noticeShade));
    disc(brush, ORIGIN, 48, PALETTE.notice);
  });
}

function drawFault(brush: Brush, fault: CameraFault): void {
  drawAt(brush, { x: HIDDEN_WIDTH / 2, y: 88 }, () => {
    disc(brush, ORIGIN, 52, PALETTE.chair);
    slab(brush, { x: -8, y: 0 }, 46, 36, 8, PALETTE.muted);
    brush.beginPath();
    for (const [x, y] of [
      [20, -4],
      [31, -12],
      [31, 12],
      [20, 4],
    ] as const)
      brush.lineTo(x, y);
    brush.closePath();
    brush.fill();
    stroke(brush, 3, PALETTE.muted);
    const slash = [
      { x: -30, y: -28 },
      { x: 26, y: 28 },
    ];
    line(brush, slash, 13, PALETTE.chair);
    line(brush, slash, 5, PALETTE.ink);
  });
  write(brush, FAULT_NAMES[fault], { x: HIDDEN_WIDTH / 2, y: 168 }, 21, PALETTE.ink);
  write(brush, 'Not monitored', { x: HIDDEN_WIDTH / 2, y: 196 }, 15, PALETTE.muted);
}
