import { clamp } from '../../vision/geometry.ts';
import { mix, smoothstep } from '../curves.ts';
import type { Colour, Look } from '../looks.ts';
import type { Pose } from '../pose.ts';
import { blend, opaque, type Texture, tint } from '../render/paint.ts';
import { minus, rotation, turn, unit, type Vector } from '../render/space.ts';
import { EYEBALL } from './skull.ts';

// Centimetres, for an average adult.
const EYEBALL_RADIUS = 1.2;
const IRIS_RADIUS = 0.59;
const PUPIL_RADIUS = 0.2;
/** The corners of the lids, outward from the eyeball's centre. */
const INNER_CORNER = -1.35;
const OUTER_CORNER = 1.35;
/** The corners lie a little below the pupil. */
const CORNERS = -0.16;
/** The lids' edges above the eyeball's centre, looking straight ahead: the upper one just covers the iris's top. */
const UPPER_LID = 0.37;
const LOWER_LID = -0.5;
/** The share of the iris's rise or fall that each lid follows. */
const UPPER_LID_FOLLOWS = 0.85;
const LOWER_LID_FOLLOWS = 0.4;
/** Edges fade over about a texel. */
const SOFTNESS = 0.045;

/** A texel of the head that the eye or its lids may cover. */
export interface EyeTexel {
  readonly index: number;
  readonly point: Vector;
  readonly skin: Colour;
}

export function isNearEye([x, y, z]: Vector): boolean {
  const outward = (Math.abs(x) - EYEBALL[0]) / (OUTER_CORNER + 0.25);
  return z > 0 && outward ** 2 + ((y - EYEBALL[1]) / 1.1) ** 2 < 1;
}

export type EyePose = Pick<Pose, 'eyeYaw' | 'eyePitch' | 'blink'>;

/** Repaints the eyes on a head's texture, as a camera at `camera` in the head's space sees them between the lids. */
export function paintEyes(
  texture: Texture,
  texels: readonly EyeTexel[],
  look: Look,
  pose: EyePose,
  camera: Vector,
): void {
  const [gazeX, gazeY, gazeZ] = turn(rotation({ yaw: pose.eyeYaw, pitch: pose.eyePitch }), [0, 0, 1]);
  const [viewX, viewY, viewZ] = unit(minus(camera, [0, EYEBALL[1], EYEBALL[2]]));
  const rise = gazeY * EYEBALL_RADIUS;
  const lower = LOWER_LID + LOWER_LID_FOLLOWS * rise;
  const open = UPPER_LID + UPPER_LID_FOLLOWS * rise;
  const upper = mix(open, lower, pose.blink);
  // Lids that have met leave no glimmer between their soft edges.
  const unshut = smoothstep(1, 0.85, pose.blink);
  const white = blend([232, 226, 220], look.skin, 0.18);
  const lash = tint(look.hair, 0.35);
  // The iris is a disc across the eyeball, this far in front of its centre.
  const irisDepth = Math.sqrt(EYEBALL_RADIUS ** 2 - IRIS_RADIUS ** 2);
  const facing = Math.max(0.05, gazeX * viewX + gazeY * viewY + gazeZ * viewZ);

  for (const { index, point, skin } of texels) {
    const side = Math.sign(point[0]);
    const x = point[0] - side * EYEBALL[0];
    const y = point[1] - EYEBALL[1];
    const along = (2 * (x * side - INNER_CORNER)) / (OUTER_CORNER - INNER_CORNER) - 1;
    const arch = 1 - along * along;
    const corners = 0.06 * along + CORNERS;
    const belowUpper = corners + (upper - CORNERS) * arch * (1 + 0.3 * along * along - 0.12 * along) - y;
    const aboveLower = y - corners - (lower - CORNERS) * arch * (1 + 0.2 * along * along + 0.15 * along);
    const inSpan = smoothstep(-0.25, 0.1, arch);
    const crease = smoothstep(0.13, 0, Math.abs(corners + 0.2 + (0.55 + 0.35 * open) * arch - y));
    const lowerRim = smoothstep(-0.14, 0, aboveLower) * smoothstep(0.1, 0, aboveLower);
    const shade = 1 - inSpan * (0.3 * crease + 0.3 * lowerRim);
    let red = skin[0] * shade;
    let green = skin[1] * shade;
    let blue = skin[2] * shade;

    const bare = arch > 0 ? smoothstep(-SOFTNESS, SOFTNESS, Math.min(belowUpper, aboveLower)) * unshut : 0;
    if (bare > 0) {
      const z = point[2] - EYEBALL[2];
      const toDisc = (irisDepth - (x * gazeX + y * gazeY + z * gazeZ)) / facing;
      const offX = x + toDisc * viewX - irisDepth * gazeX;
      const offY = y + toDisc * viewY - irisDepth * gazeY;
      const offZ = z + toDisc * viewZ - irisDepth * gazeZ;
      const radius = Math.sqrt(offX * offX + offY * offY + offZ * offZ);
      const iris = smoothstep(IRIS_RADIUS + SOFTNESS, IRIS_RADIUS - SOFTNESS, radius);
      const pigment =
        mix(0.15, 1.1, smoothstep(PUPIL_RADIUS - SOFTNESS, PUPIL_RADIUS + SOFTNESS, radius)) *
        mix(1, 0.55, smoothstep(0.7 * IRIS_RADIUS, IRIS_RADIUS, radius));
      const glint =
        150 * smoothstep(0.1, 0.03, Math.sqrt((offX + 0.12) * (offX + 0.12) + (offY - 0.12) * (offY - 0.12)));
      const lit = mix(0.6, 1, clamp(belowUpper / 0.35, 0, 1)) * mix(0.72, 1, arch);
      const pink = mix(1, 0.7, smoothstep(-0.65, -0.9, along));
      red = mix(red, lit * mix(white[0], look.iris[0] * pigment + glint, iris), bare);
      green = mix(green, lit * mix(white[1] * pink, look.iris[1] * pigment + glint, iris), bare);
      blue = mix(blue, lit * mix(white[2] * pink, look.iris[2] * pigment + glint, iris), bare);
    }
    const lashes = inSpan * (0.8 + 0.15 * along) * smoothstep(0.15, 0.04, Math.abs(belowUpper + 0.06));
    texture.texels[index] = opaque(mix(red, lash[0], lashes), mix(green, lash[1], lashes), mix(blue, lash[2], lashes));
  }
}
