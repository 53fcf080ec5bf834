import { resolve } from 'node:path';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import type { SeatSettings } from './seat-process.ts';

/** Smoother than a real seat's default, which has a centre's uplink to share. */
const LIVE_FPS = 5;

export interface DemoSeat {
  readonly name: string;
  readonly description: string;
  readonly settings: SeatSettings;
  /** What a visitor can do at this seat's kiosk, where it is worth opening. */
  readonly kioskUse?: string;
}

export interface RealInputs {
  readonly video?: readonly string[];
  readonly camera?: string | true;
  readonly kioskPort: number;
}

/** A drawn or filmed candidate is not at this machine's screen, so its size must not be used for them. */
function playing(input: SeatSettings['input']): SeatSettings {
  return { input, liveFps: LIVE_FPS, screen: DEFAULT_SCREEN };
}

export function demoSeats({ video = [], camera, kioskPort }: RealInputs): DemoSeat[] {
  const seats: DemoSeat[] = [
    {
      name: 'honest',
      description: 'drawn; works honestly',
      settings: playing({ kind: 'rehearsal', part: 'honest', look: 1 }),
      kioskUse: 'watch a drawn candidate calibrate',
    },
    {
      name: 'second-screen',
      description: 'drawn; reads from a second screen',
      settings: playing({ kind: 'rehearsal', part: 'second-screen', look: 0 }),
    },
    {
      name: 'leaves',
      description: 'drawn; turns away, then leaves',
      settings: playing({ kind: 'rehearsal', part: 'leaves', look: 3 }),
    },
    ...video.map((path, index) => ({
      name: `video-${index + 1}`,
      description: `plays ${JSON.stringify(path)}`,
      settings: playing({ kind: 'video', path: resolve(path) }),
    })),
  ];
  if (camera === undefined) return seats;
  const device = camera === true ? '0' : camera;
  const settings: SeatSettings = { input: { kind: 'camera', device }, liveFps: LIVE_FPS, kioskPort };
  return [...seats, { name: 'camera', description: 'your camera', settings, kioskUse: 'sit down and calibrate' }];
}
