import { type Canvas, createCanvas } from '@napi-rs/canvas';
import type { HidingMode } from '../../protocol/rules.ts';
import { EYES, middleOf } from '../face/landmarks.ts';
import type { RawFrame } from '../frame.ts';
import { DEGREES_PER_RADIAN, distance, type Point, type Region } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { wholePicture } from '../tensor.ts';
import { type Brush, FULL_TURN, PALETTE } from './brush.ts';
import type { Sighting } from './doubt.ts';
import { drawGazeMarker, drawHand, drawObject } from './draw-props.ts';
import { drawWall } from './draw-scene.ts';
import { HIDDEN_HEIGHT, HIDDEN_WIDTH } from './hidden-frame.ts';
import { canvasOf, keepPerson, shrink } from './layers.ts';

type VeilMode = Exclude<HidingMode, 'avatar'>;

/** The Gaussian's deviation at the face. It is wider than an eye is tall, so no feature survives. */
const BLUR_CM = 2;
/** Of the frame's longer side: the least blur, whatever size the face is thought to be. */
const LEAST_BLUR_SHARE = 0.02;
/** The picture is averaged down to cells before blurring, which leaves nothing for deconvolution to recover. */
const CELLS_PER_DEVIATION = 1.5;

/** An average skull with its ears, about a point this far above the middle of the face. */
const SKULL_CM = { radius: 9, raised: 2.5 } as const;
/** Beyond the outermost landmark: more than the mesh misses a far cheek or a chin by. */
const HEAD_MARGIN_CM = 1.5;
/** The head's oval grows by this for `blur`, which keeps the hair. */
const WITH_HAIR = 1.15;
/** Where a seated body can be, from the middle of the skull. Anyone outside it is a bystander. */
const TORSO_CM = { top: 7, halfWidth: 30, shoulder: 16 } as const;

/** Half-sizes of the window around an eye: the margin beyond its corners and lids, and the most it may be. */
const WINDOW_CM = { margin: 0.5, across: 2.1, down: 1.2 } as const;
/** Turned further than this, the far eye is behind the nose and its window would show the nose instead. */
const FAR_EYE_HIDDEN_DEGREES = 35;

/**
 * Paper 1's mask or blur, built up from an empty picture instead of painted over the camera's. The only camera
 * pixels copied unblurred are two eye-sized windows, so a wrong or missed detection cannot expose a face.
 */
export function drawVeiled(
  brush: Brush,
  mode: VeilMode,
  frame: RawFrame,
  sighting: Sighting,
  gaze: Point | null,
): void {
  const { face } = sighting;
  const head = headOval(face);
  const zoom = Math.min(HIDDEN_WIDTH / frame.width, HIDDEN_HEIGHT / frame.height);
  const corner = { x: (HIDDEN_WIDTH - frame.width * zoom) / 2, y: (HIDDEN_HEIGHT - frame.height * zoom) / 2 };
  const shown = ({ x, y }: Point): Point => ({ x: corner.x + x * zoom, y: corner.y + y * zoom });

  drawWall(brush, PALETTE.backdrop);
  brush.save();
  brush.setTransform(zoom, 0, 0, zoom, corner.x, corner.y);
  brush.drawImage(blurredPerson(mode, frame, sighting, head), 0, 0, frame.width, frame.height);
  if (mode === 'mask') {
    brush.beginPath();
    traceOval(brush, head);
    brush.fillStyle = 'white';
    brush.fill();
  }
  for (const window of eyeWindows(face)) drawWindow(brush, frame, window, zoom);
  brush.restore();

  for (const hand of sighting.hands) drawHand(brush, shown(hand), hand.angle * DEGREES_PER_RADIAN);
  for (const object of sighting.objects) drawObject(brush, shown(object), object.label);
  if (gaze) drawGazeMarker(brush, gaze);
}

function traceOval(brush: Brush, { x, y, width, height, angle }: Region, growth = 1): void {
  brush.ellipse(x, y, (growth * width) / 2, (growth * height) / 2, angle, 0, FULL_TURN);
  brush.closePath();
}

/** A plain oval round the skull and every landmark. The person's own outline would show their profile. */
function headOval({ landmarks, box, centre, scale, head }: Face): Region {
  const [skullY, radius] = [centre.y - SKULL_CM.raised * scale, SKULL_CM.radius * scale];
  const [left, right] = [
    Math.min(centre.x - radius, box.x - box.width / 2),
    Math.max(centre.x + radius, box.x + box.width / 2),
  ];
  const [top, bottom] = [
    Math.min(skullY - radius, box.y - box.height / 2),
    Math.max(skullY + radius, box.y + box.height / 2),
  ];
  const [x, y, width, height] = [(left + right) / 2, (top + bottom) / 2, right - left, bottom - top];
  const angle = head.roll / DEGREES_PER_RADIAN;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  let growth = 1;
  for (let at = 0; at < landmarks.length; at += 3) {
    const [dx, dy] = [landmarks[at] - x, landmarks[at + 1] - y];
    growth = Math.max(growth, 2 * Math.hypot((dx * cos + dy * sin) / width, (dy * cos - dx * sin) / height));
  }
  const margin = 2 * HEAD_MARGIN_CM * scale;
  return { x, y, width: width * growth + margin, height: height * growth + margin, angle };
}

/** The room, and under a mask the head too, is cut away before blurring, so none of its colour bleeds through. */
function blurredPerson(mode: VeilMode, frame: RawFrame, { face, mask }: Sighting, head: Region): Canvas {
  const { width, height } = frame;
  const { centre, scale } = face;
  const cell = Math.max(BLUR_CM * scale, LEAST_BLUR_SHARE * Math.max(width, height)) / CELLS_PER_DEVIATION;
  const [columns, rows] = [Math.ceil(width / cell), Math.ceil(height / cell)];
  const person = canvasOf(keepPerson(shrink(frame, wholePicture(frame), columns, rows), mask));

  const cutter = person.getContext('2d');
  cutter.scale(columns / width, rows / height);
  const [top, halfWidth, shoulder] = [TORSO_CM.top * scale, TORSO_CM.halfWidth * scale, TORSO_CM.shoulder * scale];
  if (mode === 'blur') traceOval(cutter, head, WITH_HAIR);
  cutter.roundRect(centre.x - halfWidth, centre.y + top, 2 * halfWidth, 2 * height, [shoulder, shoulder, 0, 0]);
  cutter.globalCompositeOperation = 'destination-in';
  cutter.fill();
  if (mode === 'mask') {
    cutter.beginPath();
    traceOval(cutter, head);
    cutter.globalCompositeOperation = 'destination-out';
    cutter.fill();
  }

  const blurred = createCanvas(columns, rows);
  const brush = blurred.getContext('2d');
  brush.filter = `blur(${CELLS_PER_DEVIATION}px)`;
  brush.drawImage(person, 0, 0);
  return blurred;
}

function eyeWindows({ landmarks, scale, head }: Face): Region[] {
  const halfSize = (a: Point, b: Point, mostCm: number): number =>
    Math.min(distance(a, b) / 2 + WINDOW_CM.margin * scale, mostCm * scale);
  // A head turned toward the image's left hides the eye on that side.
  const farEye = Math.abs(head.yaw) > FAR_EYE_HIDDEN_DEGREES ? EYES[head.yaw > 0 ? 0 : 1] : null;
  return EYES.filter((eye) => eye !== farEye).map((eye) => {
    const [left, right] = eye.corners.map((corner) => middleOf(landmarks, [corner]));
    const [upper, lower] = [middleOf(landmarks, eye.upperLid), middleOf(landmarks, eye.lowerLid)];
    return {
      x: (left.x + right.x) / 2,
      y: (upper.y + lower.y) / 2,
      width: 2 * halfSize(left, right, WINDOW_CM.across),
      height: 2 * halfSize(upper, lower, WINDOW_CM.down),
      angle: Math.atan2(right.y - left.y, right.x - left.x),
    };
  });
}

function drawWindow(brush: Brush, frame: RawFrame, window: Region, zoom: number): void {
  const { x, y, width, height } = window;
  const pixels = Math.ceil(Math.max(width, height) * zoom) + 2;
  const side = pixels / zoom;
  brush.save();
  brush.beginPath();
  traceOval(brush, window);
  brush.clip();
  const patch = canvasOf(shrink(frame, { x, y, width: side, height: side }, pixels, pixels));
  brush.drawImage(patch, x - side / 2, y - side / 2, side, side);
  brush.restore();
}
