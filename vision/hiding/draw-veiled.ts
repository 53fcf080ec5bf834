import { createCanvas, ImageData } from '@napi-rs/canvas';
import type { HidingMode } from '../../protocol/rules.ts';
import type { RawFrame } from '../frame.ts';
import { DEGREES_PER_RADIAN, distance, type Point, type Region } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { type Brush, FULL_TURN } from './brush.ts';
import type { Sighting } from './doubt.ts';
import { drawGazeMarker, drawHand, drawObject } from './draw-props.ts';
import { drawWall } from './draw-scene.ts';
import { HIDDEN_HEIGHT, HIDDEN_WIDTH } from './hidden-frame.ts';
import { canvasOf, keepPerson, shrink } from './layers.ts';

/** The Gaussian's deviation at the face. It is wider than an eye is tall, so no feature survives. */
const BLUR_CM = 2;
/** Of the frame's longer side: the least blur, whatever size the face is thought to be. */
const LEAST_BLUR_SHARE = 0.02;
/** The picture is averaged down to cells before blurring, which leaves nothing for deconvolution to recover. */
const CELLS_PER_DEVIATION = 1.5;

/** From the middle of the skull: far enough for ears, hair and chin at any pose. */
const HEAD_REACH_CM = { across: 14, down: 15.5 } as const;
/** Where a seated body can be, from the middle of the skull. Anyone outside it is a bystander. */
const TORSO_CM = { top: 7, halfWidth: 30, shoulder: 16 } as const;

/** Mesh points: each eye's corners, then the middles of its lids. */
const EYES = [
  [33, 133, 159, 145],
  [362, 263, 386, 374],
] as const;
/** Half-sizes of the window around an eye: the margin beyond its corners and lids, and the most it may be. */
const WINDOW_CM = { margin: 0.35, across: 2.1, down: 1.1 } as const;
/** Turned further than this, the far eye is behind the nose and its window would show the nose instead. */
const FAR_EYE_HIDDEN_DEGREES = 35;

/**
 * Paper 1's mask or blur, built up from an empty picture instead of painted over the camera's. The only camera
 * pixels copied unblurred are two eye-sized windows, so a wrong or missed detection cannot expose a face.
 */
export function drawVeiled(
  brush: Brush,
  mode: Exclude<HidingMode, 'avatar'>,
  frame: RawFrame,
  sighting: Sighting,
  gaze: Point | null,
): void {
  const { face, mask } = sighting;
  const zoom = Math.min(HIDDEN_WIDTH / frame.width, HIDDEN_HEIGHT / frame.height);
  const corner = { x: (HIDDEN_WIDTH - frame.width * zoom) / 2, y: (HIDDEN_HEIGHT - frame.height * zoom) / 2 };
  const shown = ({ x, y }: Point): Point => ({ x: corner.x + x * zoom, y: corner.y + y * zoom });

  brush.save();
  brush.setTransform(zoom, 0, 0, zoom, corner.x, corner.y);
  brush.save();
  brush.beginPath();
  brush.rect(0, 0, frame.width, frame.height);
  brush.clip();
  traceHead(brush, face);
  traceTorso(brush, face, frame.height);
  brush.clip();
  brush.drawImage(canvasOf(keepPerson(new ImageData(mask.width, mask.height), mask)), 0, 0, frame.width, frame.height);
  brush.globalCompositeOperation = 'source-in';
  drawBlurred(brush, frame, sighting);
  if (mode === 'mask') {
    brush.globalCompositeOperation = 'source-atop';
    brush.fillStyle = 'white';
    traceHead(brush, face);
    brush.fill();
  }
  brush.restore();
  for (const window of eyeWindows(face)) drawWindow(brush, frame, window, zoom);
  brush.restore();

  for (const hand of sighting.hands) drawHand(brush, shown(hand), hand.angle * DEGREES_PER_RADIAN);
  for (const object of sighting.objects) drawObject(brush, shown(object), object.label);
  if (gaze) drawGazeMarker(brush, gaze);
  brush.globalCompositeOperation = 'destination-over';
  drawWall(brush);
}

function traceHead(brush: Brush, { centre, scale, head }: Face): void {
  const { across, down } = HEAD_REACH_CM;
  brush.beginPath();
  brush.ellipse(centre.x, centre.y, across * scale, down * scale, head.roll / DEGREES_PER_RADIAN, 0, FULL_TURN);
  brush.closePath();
}

function traceTorso(brush: Brush, { centre, scale }: Face, frameHeight: number): void {
  const [top, halfWidth, shoulder] = [TORSO_CM.top * scale, TORSO_CM.halfWidth * scale, TORSO_CM.shoulder * scale];
  brush.roundRect(centre.x - halfWidth, centre.y + top, 2 * halfWidth, frameHeight, [shoulder, shoulder, 0, 0]);
}

/** The room is cut away before blurring, so none of its colour bleeds into the person. */
function drawBlurred(brush: Brush, frame: RawFrame, { face, mask }: Sighting): void {
  const { width, height } = frame;
  const cell = Math.max(BLUR_CM * face.scale, LEAST_BLUR_SHARE * Math.max(width, height)) / CELLS_PER_DEVIATION;
  const [columns, rows] = [Math.ceil(width / cell), Math.ceil(height / cell)];
  const cells = keepPerson(shrink(frame, { x: width / 2, y: height / 2, width, height }, columns, rows), mask);
  const blurred = createCanvas(columns, rows);
  const small = blurred.getContext('2d');
  small.filter = `blur(${CELLS_PER_DEVIATION}px)`;
  small.drawImage(canvasOf(cells), 0, 0);
  brush.drawImage(blurred, 0, 0, width, height);
}

function eyeWindows({ landmarks, scale, head }: Face): Region[] {
  const point = (index: number): Point => ({ x: landmarks[index * 3], y: landmarks[index * 3 + 1] });
  const halfSize = (a: Point, b: Point, mostCm: number): number =>
    Math.min(distance(a, b) / 2 + WINDOW_CM.margin * scale, mostCm * scale);
  // A head turned toward the image's left hides the eye on that side.
  const farEye = Math.abs(head.yaw) > FAR_EYE_HIDDEN_DEGREES ? EYES[head.yaw > 0 ? 0 : 1] : null;
  return EYES.filter((eye) => eye !== farEye).map((eye) => {
    const [left, right, upper, lower] = eye.map(point);
    return {
      x: (left.x + right.x) / 2,
      y: (upper.y + lower.y) / 2,
      width: 2 * halfSize(left, right, WINDOW_CM.across),
      height: 2 * halfSize(upper, lower, WINDOW_CM.down),
      angle: Math.atan2(right.y - left.y, right.x - left.x),
    };
  });
}

function drawWindow(brush: Brush, frame: RawFrame, { x, y, width, height, angle }: Region, zoom: number): void {
  const pixels = Math.ceil(Math.max(width, height) * zoom) + 2;
  const side = pixels / zoom;
  brush.save();
  brush.beginPath();
  brush.ellipse(x, y, width / 2, height / 2, angle, 0, FULL_TURN);
  brush.clip();
  const patch = canvasOf(shrink(frame, { x, y, width: side, height: side }, pixels, pixels));
  brush.drawImage(patch, x - side / 2, y - side / 2, side, side);
  brush.restore();
}
