import type { RawFrame } from '../frame.ts';
import { distance } from '../geometry.ts';
import type { Face, Observation, PersonMask } from '../observation.ts';

/** An observation that `mask` and `blur` may be drawn from. */
export interface Sighting extends Observation {
  readonly face: Face;
  readonly mask: PersonMask;
}

interface Glimpse extends Pick<Face, 'head' | 'centre'> {
  readonly t: number;
}

/** What earlier frames say of this one. */
export interface Recent {
  /** The face on the previous frame. */
  readonly glimpse: Glimpse | null;
  /** When another face was last in view. */
  readonly othersAt: number;
}

export const NOTHING_RECENT: Recent = { glimpse: null, othersAt: Number.NEGATIVE_INFINITY };

export function remember(recent: Recent, { t, face, others }: Observation): Recent {
  return {
    glimpse: face && { t, head: face.head, centre: face.centre },
    othersAt: others.length > 0 ? t : recent.othersAt,
  };
}

/** The mesh scores a plainly visible face above this; lower means a hand or a steep angle has it guessing. */
const LEAST_CONFIDENCE = 0.9;
/** Tipped further up or down, the eyes are out of sight and the mesh confidently puts them on the cheeks. */
const STEEPEST_PITCH_DEGREES = 35;
/** Faster than this the picture smears and the landmarks trail it. Reading and typing stay far below both. */
const FASTEST_CM_PER_S = 40;
const FASTEST_DEGREES_PER_S = 120;
/** Speed is judged over at least this long, or landmark jitter at a high frame rate would pass for movement. */
const SHORTEST_INTERVAL_S = 0.1;
/** After a longer gap nothing is known of how the head moved. */
const LONGEST_INTERVAL_S = 1.5;
/** A face that was in view this recently is more likely missed than gone. */
const OTHERS_LINGER_S = 2;

/**
 * Whether real eyes may be shown. Each test is written to pass only on a good value, so NaN is a doubt too.
 * A still has nothing recent to be compared with.
 */
export function isBeyondDoubt(
  observation: Observation,
  frame: RawFrame,
  { glimpse, othersAt }: Recent,
  stills: boolean,
): observation is Sighting {
  const { face, mask } = observation;
  if (!face || !mask || observation.fault || observation.others.length > 0) return false;
  const sameFrame =
    observation.t === frame.t &&
    mask.t === frame.t &&
    observation.width === frame.width &&
    observation.height === frame.height &&
    frame.rgb.length === frame.width * frame.height * 3;
  return (
    sameFrame &&
    face.confidence >= LEAST_CONFIDENCE &&
    Math.abs(face.head.pitch) <= STEEPEST_PITCH_DEGREES &&
    face.scale > 0 &&
    face.landmarks.every(Number.isFinite) &&
    maskAgrees(mask, face, frame) &&
    (stills ||
      (face.tracked && frame.t - othersAt > OTHERS_LINGER_S && glimpse !== null && isSteady(glimpse, face, frame.t)))
  );
}

/** Two models that disagree on where the person is cannot both be right. */
function maskAgrees(mask: PersonMask, { box }: Face, frame: RawFrame): boolean {
  const column = Math.floor((box.x / frame.width) * mask.width);
  const row = Math.floor((box.y / frame.height) * mask.height);
  return column >= 0 && column < mask.width && mask.values[row * mask.width + column] > 0.5;
}

function isSteady(before: Glimpse, { head, centre, scale }: Face, t: number): boolean {
  const elapsed = t - before.t;
  const interval = Math.max(elapsed, SHORTEST_INTERVAL_S);
  const turned = Math.hypot(head.yaw - before.head.yaw, head.pitch - before.head.pitch, head.roll - before.head.roll);
  return (
    elapsed > 0 &&
    elapsed <= LONGEST_INTERVAL_S &&
    distance(centre, before.centre) / scale <= FASTEST_CM_PER_S * interval &&
    turned <= FASTEST_DEGREES_PER_S * interval
  );
}
