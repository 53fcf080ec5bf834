import type { IdentityWatch } from '../../protocol/checkin.ts';
import type { BarView, KioskAction, KioskView, PageView } from '../../protocol/kiosk.ts';
import type { SeatStatus } from '../../protocol/seat-messages.ts';
import type { SeatingGuide, Task } from '../worker/messages.ts';
import { dotAt } from './dots.ts';
import { type Flow, isLastChance } from './flow.ts';

/** What the seat knows besides its flow. Pictures are left out once they are stale. */
export interface SeatFacts {
  readonly status: Pick<SeatStatus, 'state' | 'calibration'>;
  readonly clipsShowEyes: boolean;
  readonly identity: IdentityWatch;
  readonly guide?: SeatingGuide;
  readonly avatarJpeg?: Buffer;
}

export type Viewer = 'page' | 'extension';

/** The seat as its kiosk server sees it. */
export interface Kiosk {
  view(): PageView;
  bar(): BarView;
  /** False when the action is out of its place. */
  act(action: KioskAction): boolean;
  /** The viewer counts as open until the function that it returns is called. */
  subscribe(onChange: () => void, viewer: Viewer): () => void;
}

/** No plain picture is even made unless a page is open on the seating guide. */
export function taskOf(flow: Flow, pageOpen: boolean, paused = false): Task {
  if (flow.step === 'dots') return { type: 'sample', run: flow.tries, dot: flow.shown ? flow.dot : null };
  if (flow.step === 'scoring') return { type: 'score', keepPoor: isLastChance(flow) };
  if (paused) return { type: 'pause' };
  return { type: 'monitor', seatingGuide: pageOpen && flow.step === 'seating' };
}

export function viewOf(flow: Flow, { status, identity, clipsShowEyes, guide, avatarJpeg }: SeatFacts): KioskView {
  switch (flow.step) {
    case 'seating':
      return {
        step: 'seating',
        setback: flow.setback,
        identity,
        advice: guide?.advice ?? (status.state === 'camera-fault' ? 'no-camera' : 'starting'),
        canStart: guide?.faceFound ?? false,
        plainPicture: guide?.plainJpeg.toString('base64') ?? null,
      };
    case 'dots':
      return { step: 'dots', dot: dotAt(flow.dot) };
    case 'scoring':
      return { step: 'scoring' };
    case 'result':
      return { step: 'result', grade: status.calibration, errorCm: flow.errorCm };
    case 'ready':
      return {
        step: 'ready',
        grade: status.calibration,
        identity,
        clipsShowEyes,
        avatarPicture: avatarJpeg?.toString('base64') ?? null,
      };
  }
}
