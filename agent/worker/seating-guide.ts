import type { RawFrame } from '../../vision/frame.ts';
import { type Box, clamp } from '../../vision/geometry.ts';
import { type Scene, seatingAdvice } from '../kiosk/seating.ts';
import { plainJpegOf } from './camera-pixels.ts';
import type { SeatingGuide } from './messages.ts';

/** Points a side at which brightness is read. */
const PROBES = 12;

/** Mean grey level of the box, or without one of the whole picture. */
export function brightnessOf(
  { width, height, rgb }: RawFrame,
  box: Box = { x: width / 2, y: height / 2, width, height },
): number {
  let total = 0;
  for (let probe = 0; probe < PROBES ** 2; probe++) {
    const x = box.x + box.width * (((probe % PROBES) + 0.5) / PROBES - 0.5);
    const y = box.y + box.height * ((Math.floor(probe / PROBES) + 0.5) / PROBES - 0.5);
    const at = 3 * (clamp(Math.floor(y), 0, height - 1) * width + clamp(Math.floor(x), 0, width - 1));
    total += (rgb[at] + rgb[at + 1] + rgb[at + 2]) / 3;
  }
  return total / PROBES ** 2;
}

export async function seatingGuide(
  frame: RawFrame,
  observation: Pick<Scene, 'face' | 'others' | 'fault'>,
): Promise<SeatingGuide> {
  const { width, height } = frame;
  const brightness = brightnessOf(frame, observation.face?.box);
  return {
    advice: seatingAdvice({ ...observation, width, height, brightness }),
    faceFound: observation.face !== null && observation.fault === null,
    plainJpeg: await plainJpegOf(frame),
  };
}
