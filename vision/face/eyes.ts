import type { Picture } from '../frame.ts';
import { clamp, DEGREES_PER_RADIAN, type Point } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { EyePatch, PATCH_RAISE_CM } from './eye-patch.ts';
import type { HeadFit } from './head-pose.ts';
import { EYES, middleOf } from './landmarks.ts';

const EYE_WIDTH_CM = 2.6;

/**
 * The sine of the line of sight's angle, per centimetre that each mark moves from the eye's corners and per unit
 * of the sine of the head's angle. Across, this is an eyeball of 1 cm radius behind the corners. Upward the marks
 * move less than the eye does, as the lids hide the iris and drag the corners along, so the weights are larger.
 */
const ACROSS = { iris: 0.65, dark: 0.35, head: 0.5 } as const;
const UPWARD = { iris: 0.85, dark: 0.55, lid: 0.3, head: 0.25, lookingAtCamera: 0.44 } as const;

function angleOf(sine: number): number {
  return Math.asin(clamp(sine, -1, 1)) * DEGREES_PER_RADIAN;
}

/** How the eyes are turned within the head, and how they look. */
export function measureEyes(
  picture: Picture,
  landmarks: Float32Array,
  { head, scale }: HeadFit,
): Pick<Face, 'eyes' | 'eyePatches'> {
  const [yaw, pitch, roll] = [head.yaw, head.pitch, head.roll].map((angle) => angle / DEGREES_PER_RADIAN);
  const [cos, sin] = [Math.cos(roll), Math.sin(roll)];
  let [left, up, gap] = [0, 0, 0];
  const eyePatches = EYES.map((eye) => {
    const corners = middleOf(landmarks, eye.corners);
    const fromCorners = (points: readonly number[]): Point => {
      const { x, y } = middleOf(landmarks, points);
      const [across, down] = [(x - corners.x) / scale, (y - corners.y) / scale];
      return { x: across * cos + down * sin, y: down * cos - across * sin };
    };
    const raise = PATCH_RAISE_CM * scale;
    const patch = new EyePatch(picture, { x: corners.x + raise * sin, y: corners.y - raise * cos }, scale, roll);
    const iris = fromCorners([eye.iris]);
    const dark = patch.darkestNear({ x: iris.x, y: iris.y + PATCH_RAISE_CM });
    const lid = fromCorners(eye.upperLid);
    left -= (ACROSS.iris * iris.x + ACROSS.dark * dark.x) / 2;
    up -= (UPWARD.iris * iris.y + UPWARD.dark * (dark.y - PATCH_RAISE_CM) + UPWARD.lid * lid.y) / 2;
    gap += (fromCorners(eye.lowerLid).y - lid.y) / 2;
    return patch.appearance();
  });
  // The marks lie in the head's tilted frame, and the angles in the picture's.
  up -= UPWARD.lookingAtCamera;
  const eyes = {
    yaw: angleOf(left * cos - up * sin + ACROSS.head * Math.sin(yaw)) - head.yaw,
    pitch: angleOf(up * cos + left * sin + UPWARD.head * Math.sin(pitch)) - head.pitch,
    openness: Math.max(0, gap / EYE_WIDTH_CM),
  };
  return { eyes, eyePatches };
}
