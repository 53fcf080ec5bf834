import { DEGREES_PER_RADIAN, distance, type Point } from '../geometry.ts';
import type { HeadPose } from '../observation.ts';
import { type Brush, disc, FULL_TURN, ORIGIN, PALETTE, stroke, write } from './brush.ts';
import type { Figure } from './scene.ts';

/** Pixels from the middle of the skull: x to the image's right, y down, z toward the camera. */
type Vector = readonly [x: number, y: number, z: number];
type Projected = Point & { readonly z: number };
type Turn = (vector: Vector) => Projected;

// The head is three balls: a skull, a jaw below and before it, and a cap of hair above and behind it.
const SKULL_RADIUS = 44;
const JAW = { centre: [0, 20, 7], radius: 35 } as const;
const HAIR = { centre: [0, -5, -3], radius: 47.5 } as const;

const EYE = { longitude: 25, latitude: -10, halfWidth: 11.5, halfHeight: 8, irisRadius: 5.8 } as const;
/** Larger than life, so that a glance can be read on a wall of small tiles. */
const IRIS_PIXELS_PER_DEGREE = { across: 0.22, down: 0.16 } as const;

/** Longitude and latitude on the cap of hair: from the temple round one ear to the nape. */
// biome-ignore format: a curve reads better as a row of points
const SIDE = [[59, 6], [65, -4], [70, -13], [75, -18], [80, -16], [88, -12], [98, -16], [104, -28], [112, -40], [126, -48], [150, -53], [180, -55]];
// biome-ignore format: as above
const FRINGE = [[-52, 10], [-42, 12], [-30, 15], [-18, 19], [-6, 23.5], [6, 29], [17, 35], [26, 42], [31, 34], [38, 26], [45, 19], [52, 13]];
const HAIRLINE = [...FRINGE, ...SIDE, ...SIDE.map(([longitude, latitude]) => [-longitude, latitude]).reverse()].map(
  ([longitude, latitude]) => direction(longitude, latitude),
);

/** Draws the generic head about the origin. */
export function drawHead(brush: Brush, head: HeadPose, eyes: Figure['eyes']): void {
  const turn = turner(head);
  const ears = [-1, 1].map((side) => ({ side, z: turn([side, 0, 0]).z }));
  brush.rotate(head.roll / DEGREES_PER_RADIAN);

  disc(brush, turn(HAIR.centre), HAIR.radius - 0.5, PALETTE.hair);
  for (const { side, z } of ears) if (z < 0.2) drawEar(brush, turn, side);
  const light = brush.createRadialGradient(0, -2, 14, 0, 4, 62);
  light.addColorStop(0, PALETTE.skinLight);
  light.addColorStop(1, PALETTE.skin);
  brush.fillStyle = light;
  traceBalls(brush, ORIGIN, SKULL_RADIUS, turn(JAW.centre), JAW.radius);
  brush.fill();

  brush.save();
  brush.clip();
  for (const side of [-1, 1]) drawEye(brush, turn, side, eyes);
  drawMouth(brush, turn);
  brush.restore();

  drawHair(brush, turn);
  for (const { side, z } of ears) if (z >= 0.2) drawEar(brush, turn, side);
  drawNose(brush, turn);
}

/** A blank head, for a body whose face cannot be seen. */
export function drawFacelessHead(brush: Brush): void {
  brush.beginPath();
  brush.ellipse(0, 1, SKULL_RADIUS + 1, JAW.centre[1] + JAW.radius - 2, 0, 0, FULL_TURN);
  brush.fillStyle = PALETTE.deskEdge;
  brush.fill();
  stroke(brush, 3, PALETTE.notice);
  write(brush, '?', { x: 0, y: 2 }, 48, PALETTE.notice);
}

function direction(longitude: number, latitude: number, length = 1): Vector {
  const [around, up] = [longitude / DEGREES_PER_RADIAN, latitude / DEGREES_PER_RADIAN];
  return [length * Math.sin(around) * Math.cos(up), -length * Math.sin(up), length * Math.cos(around) * Math.cos(up)];
}

/** Nods, then turns, as a neck does. Roll is left to the brush. */
function turner({ yaw, pitch }: HeadPose): Turn {
  const [sinYaw, cosYaw] = [Math.sin(yaw / DEGREES_PER_RADIAN), Math.cos(yaw / DEGREES_PER_RADIAN)];
  const [sinPitch, cosPitch] = [Math.sin(pitch / DEGREES_PER_RADIAN), Math.cos(pitch / DEGREES_PER_RADIAN)];
  return ([x, y, z]) => {
    const forward = z * cosPitch + y * sinPitch;
    return { x: x * cosYaw - forward * sinYaw, y: y * cosPitch - z * sinPitch, z: x * sinYaw + forward * cosYaw };
  };
}

/** The outline of two balls and the cone that joins them. */
function traceBalls(brush: Brush, large: Point, largeRadius: number, small: Point, smallRadius: number): void {
  const toward = Math.atan2(small.y - large.y, small.x - large.x);
  const spread = Math.acos(Math.min(1, (largeRadius - smallRadius) / distance(large, small)));
  brush.beginPath();
  brush.arc(large.x, large.y, largeRadius, toward + spread, toward - spread + FULL_TURN);
  if (spread > 0) brush.arc(small.x, small.y, smallRadius, toward - spread, toward + spread);
  brush.closePath();
}

/** Lays the brush flat on the head at `at`, so that what it draws is foreshortened. */
function layOn(brush: Brush, turn: Turn, at: Vector, longitude: number, latitude: number): void {
  const [centre, right, down] = [
    turn(at),
    turn(direction(longitude + 90, 0)),
    turn(direction(longitude, latitude - 90)),
  ];
  brush.transform(right.x, right.y, down.x, down.y, centre.x, centre.y);
}

function drawHair(brush: Brush, turn: Turn): void {
  const centre = turn(HAIR.centre);
  brush.save();
  brush.translate(centre.x, centre.y);
  brush.beginPath();
  brush.rect(-100, -100, 200, 200);
  for (const [index, vector] of HAIRLINE.entries()) {
    const { x, y, z } = turn(vector);
    // Where the hairline passes behind the head it is led round outside it, leaving the face's side open.
    const reach = z > 0 ? HAIR.radius : (HAIR.radius * (1.02 - z)) / Math.hypot(x, y);
    if (index === 0) brush.moveTo(x * reach, y * reach);
    else brush.lineTo(x * reach, y * reach);
  }
  brush.clip('evenodd');
  const sheen = brush.createLinearGradient(0, -HAIR.radius, 0, 0);
  sheen.addColorStop(0, PALETTE.hairLight);
  sheen.addColorStop(1, PALETTE.hair);
  disc(brush, ORIGIN, HAIR.radius, sheen);
  brush.restore();
}

function drawEar(brush: Brush, turn: Turn, side: number): void {
  const { x, y } = turn([side * (SKULL_RADIUS + 1), 10, -3]);
  const facing = Math.abs(turn([1, 0, 0]).z);
  for (const [size, colour] of [
    [1, PALETTE.skin],
    [0.5, PALETTE.skinShade],
  ] as const) {
    brush.fillStyle = colour;
    brush.beginPath();
    brush.ellipse(x, y, (6 + 2 * facing) * size, 10.5 * size, 0, 0, FULL_TURN);
    brush.fill();
  }
}

function drawEye(brush: Brush, turn: Turn, side: number, eyes: Figure['eyes']): void {
  const longitude = side * EYE.longitude;
  // Eyes lie flatter than the skull, as real ones do, which keeps the far one readable on a turned head.
  const slant = longitude * 0.7;
  if (turn(direction(slant, 0)).z < 0.15) return;
  brush.save();
  layOn(brush, turn, direction(longitude, EYE.latitude, SKULL_RADIUS - 1), slant, 0);
  brush.beginPath();
  brush.moveTo(-side * 7, -15);
  brush.quadraticCurveTo(side * 2, -18, side * 10, -14);
  stroke(brush, 3, PALETTE.brow);

  brush.beginPath();
  if (eyes.shut) {
    brush.moveTo(-EYE.halfWidth + 1, 1);
    brush.quadraticCurveTo(0, 10, EYE.halfWidth - 1, 1);
    stroke(brush, 2.8, PALETTE.brow);
  } else {
    brush.ellipse(0, -0.4, EYE.halfWidth, EYE.halfHeight, 0, Math.PI, FULL_TURN);
    stroke(brush, 3, PALETTE.brow);
    brush.beginPath();
    brush.ellipse(0, 0, EYE.halfWidth, EYE.halfHeight, 0, 0, FULL_TURN);
    brush.fillStyle = PALETTE.eyeWhite;
    brush.fill();
    brush.clip();
    const iris = { x: -eyes.yaw * IRIS_PIXELS_PER_DEGREE.across, y: -eyes.pitch * IRIS_PIXELS_PER_DEGREE.down };
    disc(brush, iris, EYE.irisRadius, PALETTE.iris);
    disc(brush, { x: iris.x + 1.8, y: iris.y - 2 }, 1.3, PALETTE.eyeWhite);
  }
  brush.restore();
}

function drawNose(brush: Brush, turn: Turn): void {
  brush.fillStyle = PALETTE.nose;
  for (const root of [
    [0, 13, 41],
    [-4, 24, 39.5],
    [4, 24, 39.5],
  ] as const) {
    traceBalls(brush, turn([0, 22, 45]), 4.4, turn(root), 2.4);
    brush.fill();
  }
}

function drawMouth(brush: Brush, turn: Turn): void {
  const [left, middle, right] = [turn([-9.5, 36, 35]), turn([0, 40.5, 37]), turn([9.5, 36, 35])];
  brush.beginPath();
  brush.moveTo(left.x, left.y);
  brush.quadraticCurveTo(middle.x, middle.y, right.x, right.y);
  stroke(brush, 2.6, PALETTE.mouth);
}
