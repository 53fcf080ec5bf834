import type { RawFrame } from '../frame.ts';
import { averagePose } from '../gaze/baseline.ts';
import type { HiddenFrame } from '../hiding/hidden-frame.ts';
import { Hider } from '../hiding/hider.ts';

/** The avatar is drawn relative to the neutral pose, so at rest it looks like this for everyone. */
export async function drawRestingAvatar(): Promise<HiddenFrame> {
  const size = { width: 640, height: 480 };
  const neutral = averagePose(size);
  const box = { ...neutral.centre, width: 0, height: 0 };
  const face = { ...neutral, box, landmarks: new Float32Array(), eyePatches: [], confidence: 1, tracked: true };
  const observation = { t: 0, ...size, face, others: [], mask: null, body: box, hands: [], objects: [], fault: null };
  const frame: RawFrame = { kind: 'raw', t: 0, ...size, rgb: new Uint8Array() };
  const context = { neutral, gaze: { x: 0.5, y: 0.5 }, stills: true };
  return (await new Hider('avatar').hide(frame, observation, context)).live;
}
