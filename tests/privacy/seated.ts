import type { HidingMode } from '../../protocol/rules.ts';
import type { RawFrame } from '../../vision/frame.ts';
import { Hider, type HidingContext } from '../../vision/hiding/hider.ts';
import type { Face, Observation } from '../../vision/observation.ts';

export const restingFace: Face = {
  landmarks: new Float32Array(478 * 3),
  box: { x: 320, y: 210, width: 150, height: 180 },
  confidence: 1,
  tracked: true,
  head: { yaw: 0, pitch: 0, roll: 0 },
  eyes: { yaw: 0, pitch: 0, openness: 0.3 },
  centre: { x: 320, y: 200 },
  scale: 10,
};

export const seated = (changes: Partial<Observation> = {}): Observation => ({
  t: 0,
  width: 640,
  height: 480,
  face: restingFace,
  others: [],
  mask: null,
  body: { x: 320, y: 350 },
  hands: [],
  objects: [],
  fault: null,
  ...changes,
});

export const posed = (head: Partial<Face['head']>, eyes: Partial<Face['eyes']> = {}) =>
  seated({ face: { ...restingFace, head: { ...restingFace.head, ...head }, eyes: { ...restingFace.eyes, ...eyes } } });

export const blankFrame: RawFrame = { kind: 'raw', t: 0, width: 640, height: 480, rgb: new Uint8Array(640 * 480 * 3) };

export const calibrated: HidingContext = { neutral: restingFace, gaze: { x: 0.5, y: 0.5 }, stills: false };

export async function hideOnce(
  observation: Observation,
  context = calibrated,
  mode: HidingMode = 'avatar',
  frame = blankFrame,
) {
  return (await new Hider(mode).hide(frame, observation, context)).recorded;
}
