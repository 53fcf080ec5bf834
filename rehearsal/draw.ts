import type { Picture } from '../vision/frame.ts';
import type { Look } from './looks.ts';
import { type Pose, restingPose } from './pose.ts';
import { Studio } from './studio.ts';

export { type Look, looks } from './looks.ts';
export { lookingAt, type Pose } from './pose.ts';

/** Only a memo: a studio is slow to build, and what it has drawn before never shows in a picture. */
const studios = new WeakMap<Look, Studio>();

/** A 640×480 camera picture. The whole number `seed` picks the sensor's noise, so give each live frame its own. */
export function drawCandidate(look: Look, pose: Partial<Pose> = {}, seed = 0): Picture {
  const studio = studios.get(look) ?? new Studio(look);
  studios.set(look, studio);
  return studio.draw({ ...restingPose, ...pose }, seed);
}
