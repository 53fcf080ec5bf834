import type { SeatCredentials } from '../protocol/seat-messages.ts';
import type { Attempt, Occupant, Overview, SeatingOptions, Sitting, SittingOptions } from '../protocol/staff.ts';
import type { Address } from './addresses.ts';
import type { CheckInDesk, NewCandidate } from './checkin/api.ts';
import type { DayDesk } from './day/api.ts';
import type { FeedSettings, ProctorAccess } from './feed/proctor-side.ts';
import type { MonitoringSettings } from './monitoring/settings.ts';
import type { Records, RecordsPlace } from './records.ts';
import type { SeatSide } from './seats/seat-side.ts';
import type { DiskLimits } from './settings.ts';

export type { Attempt, NewCandidate, SeatingOptions, Sitting, SittingOptions };

/** A hub started on the same `directory` carries on where the last one stopped. */
export interface HubOptions extends RecordsPlace, Address {
  /** Where proctors connect, if not at the address of seats and staff. It keeps the centre's own name from them. */
  proctorAddress?: Address;
  /** 0 picks a free port, as does leaving out `staff`. */
  ports: { seats: number; feed: number; proctors: number; staff?: number };
  feed?: FeedSettings;
  disk?: Partial<DiskLimits>;
  /** Without it, health and metrics are not served. */
  monitoring?: MonitoringSettings;
  /** The built pages. The default is the package's own. */
  pagesDirectory?: string;
  /** Takes one line per fault that the hub survived, and per warning. The default is JSON on standard error. */
  log?: (line: string) => void;
}

export interface ProctorInvitation extends ProctorAccess {
  id: string;
  /** One for each sitting, in the order given. `link` is the first. */
  links: string[];
  expires: Date;
}

/** What staff do to a running centre. `actor` is for the audit log; the default is the hub itself. */
export interface Desk {
  createSitting(options: SittingOptions, actor?: string): Sitting;
  /** Starts an attempt at an empty seat, and sends the seat its rules. */
  seatCandidate(options: SeatingOptions, actor?: string): Attempt;
  /** Empties a seat, or several in one commit. Their flags stay open to review. */
  finishAttempt(seats: string | readonly string[], actor?: string, atMs?: number): void;
  /** The attempts under way, for staff: this joins seats to pseudonyms. */
  attempts(): Occupant[];
  /** Opens a case and has the seat seal its last 30 s. Returns the case's id. */
  flagByHand(seat: string, actor?: string, note?: string): string;
  /** The secrets are returned this once, and stored only as hashes. They last 12 hours unless told otherwise. */
  inviteProctor(
    sittings: string | string[],
    options?: { hours?: number; proctor?: string },
    actor?: string,
  ): ProctorInvitation;
  revokeInvitation(id: string, actor?: string): void;
  /** Cuts the box's connection too. */
  revokeBox(seat: string, actor?: string): void;
  eraseCandidate(candidate: string, actor?: string): void;
}

export interface Hub extends Desk, CheckInDesk, DayDesk {
  readonly urls: { seats: string; feed: string; proctors: string; staff: string; monitoring?: string };
  readonly ports: Required<HubOptions['ports']>;
  /** The centre CA's certificate, as a PEM file. */
  readonly caFile: string;
  readonly records: Records;
  readonly seats: Pick<SeatSide, 'exchange' | 'clocks' | 'sealRecent' | 'isConnected'>;
  /** What `invigil enrol` takes. */
  boxToken(seat: string, actor?: string): string;
  /** Enrols a seat that runs on the hub's own machine, as in the demo. The hub does not keep its key. */
  enrolSeat(seat: string): Promise<SeatCredentials>;
  health(): Pick<Overview, 'disk' | 'feed'>;
  close(): Promise<void>;
}
