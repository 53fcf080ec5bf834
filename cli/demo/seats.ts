import { resolve } from 'node:path';
import type { CandidateDetails } from '../../protocol/staff.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import type { SeatSettings } from './seat-process.ts';

/** Smoother than a real seat's default, which has a centre's uplink to share. */
const LIVE_FPS = 5;
const SPECIMEN = { studentId: '20270142', name: 'Specimen Candidate' };
const LATECOMER = { studentId: '20270388', name: 'Noor Placeholder' };
const VISITOR = { studentId: '1234', name: 'Demo Visitor' };
/** Of the drawn looks, face matching tells these two apart best. They change places while the seat is empty. */
const SWAP = { look: 2, standIn: { look: 3, afterSeconds: 18 } };

export interface DemoSeat {
  /** Its place in the room. */
  readonly seat: string;
  /** What the terminal calls it. */
  readonly name: string;
  readonly description: string;
  readonly settings: SeatSettings;
  readonly person: CandidateDetails;
  /** Seated by staff, checking in unattended with a photo of this look on file, or left for the visitor to check in. */
  readonly arrival: 'seated' | { readonly look: number } | 'awaited';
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

const drawnSeats: readonly DemoSeat[] = [
  {
    seat: 'A1',
    name: 'honest',
    description: 'drawn; works honestly',
    settings: playing({ kind: 'rehearsal', part: 'honest', look: 1 }),
    person: { studentId: '20270017', name: 'Amara Sample' },
    arrival: 'seated',
    kioskUse: 'calibrate a drawn candidate and sit the exam for them',
  },
  {
    seat: 'A2',
    name: 'second-screen',
    description: 'drawn; reads from a second screen',
    settings: playing({ kind: 'rehearsal', part: 'second-screen', look: 0 }),
    person: { studentId: '20270563', name: 'Bruno Example' },
    arrival: 'seated',
  },
  {
    seat: 'A3',
    name: 'leaves',
    description: 'drawn; turns away, then leaves',
    settings: playing({ kind: 'rehearsal', part: 'leaves', look: 3 }),
    person: { studentId: '20270829', name: 'Noé Exemplaire' },
    arrival: 'seated',
  },
  {
    seat: 'A4',
    name: 'swapped',
    description: 'drawn; checks in, steps out, and a stand-in comes back',
    settings: playing({ kind: 'rehearsal', part: 'steps-out', card: SPECIMEN, ...SWAP }),
    person: SPECIMEN,
    arrival: { look: SWAP.look },
  },
  {
    seat: 'A5',
    name: 'spare',
    description: 'open, for a seat move or a drawn latecomer',
    settings: playing({ kind: 'rehearsal', part: 'honest', look: 1, card: LATECOMER }),
    person: LATECOMER,
    arrival: 'awaited',
    kioskUse: 'check a drawn latecomer in, or to follow someone whom you move there',
  },
];

export function demoSeats({ video = [], camera, kioskPort }: RealInputs): DemoSeat[] {
  const filmed = video.map(
    (path, index): DemoSeat => ({
      seat: `B${index + 1}`,
      name: `video-${index + 1}`,
      description: `plays ${JSON.stringify(path)}`,
      settings: playing({ kind: 'video', path: resolve(path) }),
      person: { studentId: `${20_280_001 + index}`, name: `Filmed Candidate ${index + 1}` },
      arrival: 'seated',
    }),
  );
  if (camera === undefined) return [...drawnSeats, ...filmed];
  const visitors: DemoSeat = {
    seat: 'A6',
    name: 'camera',
    description: 'your camera',
    settings: { input: { kind: 'camera', device: camera === true ? '0' : camera }, liveFps: LIVE_FPS, kioskPort },
    person: VISITOR,
    arrival: 'awaited',
    kioskUse: `sit the exam yourself. Type the student number ${VISITOR.studentId} and do the face check. The centre has no photo of you, so admit yourself under Calls in the staff console`,
  };
  return [...drawnSeats, visitors, ...filmed];
}
