import { resolve } from 'node:path';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import type { SeatSettings } from './seat-process.ts';

/** Smoother than a real seat's default, which has a centre's uplink to share. */
const LIVE_FPS = 5;
const SPECIMEN = { studentId: '20270142', name: 'Specimen Candidate' };
/** Of the drawn looks, face matching tells these two apart best. They change places while the seat is empty. */
const SWAP = { look: 2, standIn: { look: 3, afterSeconds: 18 } };

export interface DemoSeat {
  readonly name: string;
  readonly description: string;
  readonly settings: SeatSettings;
  /** What a visitor can do at this seat's kiosk, where it is worth opening. */
  readonly kioskUse?: string;
  /** Who is on the roster to check in here. A drawn one has a photo of this `look`, and checks in unattended. */
  readonly checksIn?: { readonly studentId: string; readonly name: string; readonly look?: number };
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
    {
      name: 'swapped',
      description: 'drawn; checks in, steps out, and a stand-in comes back',
      settings: playing({ kind: 'rehearsal', part: 'steps-out', card: SPECIMEN, ...SWAP }),
      kioskUse: 'watch a drawn candidate check in, in the first half minute',
      checksIn: { ...SPECIMEN, look: SWAP.look },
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
  const checksIn = { studentId: '1234', name: 'Demo Visitor' };
  const kioskUse = `check in as student ${checksIn.studentId}, then admit yourself in the staff console`;
  return [...seats, { name: 'camera', description: 'your camera', settings, kioskUse, checksIn }];
}
