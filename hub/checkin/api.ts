import type { Accommodating, Admitting, Naming, OpeningOptions, WaitingCheckIn } from '../../protocol/staff-checkin.ts';
import type { CohortDesk } from './cohort-desk.ts';
import type { Invigilation } from './invigilation.ts';

export interface NewCandidate {
  studentId: string;
  name: string;
  group?: string;
  /** JPEG or PNG files' bytes. */
  photos?: readonly Uint8Array[];
}

/** What staff do about check-in. `actor` is for the audit log; the default is the hub itself. */
export interface CheckInDesk {
  /** Puts them on the sitting's roster, and their photos on file. Returns a line for each photo that was rejected. */
  addCandidates(sitting: string, candidates: readonly NewCandidate[], actor?: string): Promise<string[]>;
  /** Sets one candidate's seat, extra time and detectors, at once if they are seated. */
  accommodate(sitting: string, accommodating: Accommodating, actor?: string): void;
  /** The boxes stay open, for one candidate after another, until they are closed. */
  openCheckIn(options: OpeningOptions, actor?: string): Promise<void>;
  closeCheckIn(seats: readonly string[], actor?: string): void;
  /** What an invigilator types at a seat to admit someone while the hub is away. */
  offlineCode(sitting: string, actor?: string): Promise<string>;
  /** Those who need an invigilator, the longest waiting first. */
  waitingCheckIns(): WaitingCheckIn[];
  nameCheckIn(id: string, naming: Naming, actor?: string): void;
  admitCheckIn(id: string, admitting?: Admitting, actor?: string): void;
  clearCheckIn(id: string, actor?: string): void;
  /** Lets them sit, and opens a proxy case for an officer. */
  referCheckIn(id: string, reason: string, actor?: string): void;
  readonly invigilation: Pick<Invigilation, 'waiting' | 'standIns' | 'picture'>;
  readonly cohort: CohortDesk;
}
