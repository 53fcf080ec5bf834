import { eyesAreShut } from '../gaze/sample.ts';
import { type Box, DEGREES_PER_RADIAN, type Point } from '../geometry.ts';
import type { CameraFault, Eyes, Face, HeadPose, NeutralPose, Observation, SeenObject } from '../observation.ts';
import { ANGLES, type Angle, COARSE, FINE, type Grain, PLACES, snap } from './grain.ts';

/** A point in centimetres from where the candidate's head rests; x to the image's right, y down. */
export type Place = Point;

export interface Figure {
  readonly place: Place;
  /** Leaning in is positive: the natural logarithm of the head's size over its size at rest. */
  readonly lean: number;
  /** Degrees from the candidate's own rest. Null when a body is there but its face cannot be seen. */
  readonly head: HeadPose | null;
  readonly eyes: { readonly yaw: number; readonly pitch: number; readonly shut: boolean };
}

/** All that the avatar can show: a few coarse numbers, none of them a shape, colour or size of a person. */
export interface Scene {
  readonly fault: CameraFault | null;
  /** Null for an empty seat. */
  readonly figure: Figure | null;
  /** In screen units. */
  readonly gaze: Point | null;
  readonly others: readonly (Place & { readonly near: boolean })[];
  /** `angle` is in degrees, clockwise from fingers up. */
  readonly hands: readonly (Place & { readonly angle: number })[];
  readonly objects: readonly (Place & Pick<SeenObject, 'label'>)[];
}

export interface HidingContext {
  /** The candidate's own. Null draws against a generic pose, with wide dead zones. */
  readonly neutral: NeutralPose | null;
  /** In screen units, x growing to the candidate's right. */
  readonly gaze: Point | null;
  /** The frame stands alone: nothing is carried over from the one before. */
  readonly stills: boolean;
}

export const EMPTY_SCENE: Scene = { fault: null, figure: null, gaze: null, others: [], hands: [], objects: [] };

const STRAIGHT: HeadPose = { yaw: 0, pitch: 0, roll: 0 };
const RESTING_EYES: Figure['eyes'] = { yaw: 0, pitch: 0, shut: false };
const SCREEN_CENTRE: Point = { x: 0.5, y: 0.5 };

/** Without a resting gap: narrower than anyone's open eyes, smiling included. */
const SHUT_OPENNESS = 0.1;
/** What a webcam sees across at a seated candidate's distance; used until a face gives the scale. */
const TYPICAL_VIEW_CM = 70;
/** A face of average width (15 cm) looks this wide when it is under twice as far away as the candidate's. */
const NEAR_FACE_CM = 8;
/** Centimetres from the middle of the skull. Some people's necks pass for a palm, which would mark them out. */
const THROAT_CM = { across: 4, from: 11, to: 22 } as const;
/** Of each kind. More would only bury the picture. */
const MOST_SHOWN = 4;

type Origin = Pick<NeutralPose, 'centre' | 'scale'>;

/** Reduces an observation to its scene. `previous` steadies values that hover between two steps. */
export function sceneOf(observation: Observation, context: HidingContext, previous: Scene = EMPTY_SCENE): Scene {
  const { face, fault, width, height } = observation;
  if (fault) return { ...EMPTY_SCENE, fault };

  const before = context.stills ? EMPTY_SCENE : previous;
  const grain = context.neutral && !context.stills ? FINE : COARSE;
  // With no rest of its own a head is its own origin, so its place and size in the frame never show.
  const origin = context.neutral ?? face ?? { centre: { x: width / 2, y: height / 2 }, scale: width / TYPICAL_VIEW_CM };
  const figure = face
    ? figureOf(face, context.neutral, grain, before.figure)
    : facelessFigure(observation.body, origin, before.figure);

  const placed = <Thing extends Box>(things: readonly Thing[], earlier: readonly Place[]): [Thing, Place][] =>
    things
      .slice(0, MOST_SHOWN)
      .sort((a, b) => a.x - b.x)
      .map((thing, index) => [thing, placeOf(thing, origin, earlier[index])]);

  return {
    fault: null,
    figure,
    gaze: face && figure && context.gaze ? gazeOf(context.gaze, figure, grain, before.gaze) : null,
    others: placed(observation.others, before.others).map(([other, place]) => ({
      ...place,
      near: other.width / origin.scale > NEAR_FACE_CM,
    })),
    hands: placed(
      observation.hands.filter((hand) => !isOnThroat(hand, face)),
      before.hands,
    ).map(([hand, place], index) => ({
      ...place,
      angle: snap(signedDegrees(hand.angle), PLACES.handAngle, before.hands[index]?.angle),
    })),
    objects: placed(observation.objects, before.objects).map(([{ label }, place]) => ({ ...place, label })),
  };
}

function figureOf(face: Face, neutral: NeutralPose | null, grain: Grain, before: Figure | null): Figure {
  const rest = neutral ?? { ...face, head: STRAIGHT, eyes: RESTING_EYES };
  const shut = neutral ? eyesAreShut(face, neutral) : face.eyes.openness < SHUT_OPENNESS;
  // Shut lids hide the irises, so what is measured of them is noise.
  const [now, usual] = [anglesOf(face.head, shut ? rest.eyes : face.eyes), anglesOf(rest.head, rest.eyes)];
  const turned = (angle: Angle): number => now[angle] - usual[angle];
  const anchors = [anglesOf(STRAIGHT, RESTING_EYES)];
  if (grain === FINE && before?.head) anchors.push(anglesOf(before.head, before.eyes));
  const held = anchors.find((anchor) =>
    ANGLES.every((angle) => Math.abs(turned(angle) - anchor[angle]) < grain[angle].deadZone),
  );
  const drawn = (angle: Angle): number => held?.[angle] ?? snap(turned(angle), { ...grain[angle], deadZone: 0 });
  return {
    place: {
      x: snap((face.centre.x - rest.centre.x) / face.scale, grain.shift, before?.place.x),
      y: snap((face.centre.y - rest.centre.y) / face.scale, grain.shift, before?.place.y),
    },
    lean: snap(Math.log(face.scale / rest.scale), grain.lean, before?.lean),
    head: { yaw: drawn('headYaw'), pitch: drawn('headPitch'), roll: drawn('headRoll') },
    eyes: { yaw: drawn('eyeYaw'), pitch: drawn('eyePitch'), shut },
  };
}

export function anglesOf(head: HeadPose, eyes: Pick<Eyes, 'yaw' | 'pitch'>): Record<Angle, number> {
  return { headYaw: head.yaw, headPitch: head.pitch, headRoll: head.roll, eyeYaw: eyes.yaw, eyePitch: eyes.pitch };
}

function facelessFigure(body: Point | null, origin: Origin, before: Figure | null): Figure | null {
  if (!body) return null;
  // How high the middle of a body lies depends on its build, so only the sideways place is kept.
  const x = snap((body.x - origin.centre.x) / origin.scale, PLACES.body, before?.place.x);
  return { place: { x, y: 0 }, lean: 0, head: null, eyes: RESTING_EYES };
}

function gazeOf(gaze: Point, figure: Figure, grain: Grain, before: Point | null): Point {
  const axis = (name: 'x' | 'y', turned: number | undefined): number => {
    // An uncalibrated gaze carries the bias that the dead zones have just removed from the head and eyes.
    if (grain === COARSE && !turned) return SCREEN_CENTRE[name];
    const earlier = before ? before[name] - SCREEN_CENTRE[name] : undefined;
    return SCREEN_CENTRE[name] + snap(gaze[name] - SCREEN_CENTRE[name], grain.gaze, earlier);
  };
  return { x: axis('x', figure.head?.yaw || figure.eyes.yaw), y: axis('y', figure.head?.pitch || figure.eyes.pitch) };
}

function isOnThroat({ x, y }: Point, face: Face | null): boolean {
  if (!face) return false;
  const [across, below] = [(x - face.centre.x) / face.scale, (y - face.centre.y) / face.scale];
  return Math.abs(across) < THROAT_CM.across && below > THROAT_CM.from && below < THROAT_CM.to;
}

function placeOf(point: Point, { centre, scale }: Origin, before: Place | undefined): Place {
  return {
    x: snap((point.x - centre.x) / scale, PLACES.thing, before?.x),
    y: snap((point.y - centre.y) / scale, PLACES.thing, before?.y),
  };
}

function signedDegrees(radians: number): number {
  return Math.atan2(Math.sin(radians), Math.cos(radians)) * DEGREES_PER_RADIAN;
}
