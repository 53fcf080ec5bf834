import type { Presence } from '../protocol/feed-messages.ts';
import type { Rules } from '../protocol/rules.ts';
import type { SeatCredentials, SeatStatus } from '../protocol/seat-messages.ts';

export interface HubOptions {
  /** Holds the centre's CA and database. A hub started on the same folder carries on where the last one stopped. */
  directory: string;
  /** The address to listen on. The proctor page is plain HTTP on a loopback address, and HTTPS on any other. */
  host: string;
  /** The name in links and in the hub's certificate, where it is not `host`. Required with `0.0.0.0`. */
  publicName?: string;
  /** 0 picks a free port. */
  ports: { seats: number; feed: number; proctors: number };
  /** The built pages. The default is the package's own. */
  pagesDirectory?: string;
  /** Takes one line per fault that the hub survived. The default is standard error. */
  log?: (line: string) => void;
}

export interface SittingOptions extends Partial<Pick<Rules, 'hiding' | 'paperAllowed'>> {
  /** Proctors see it. */
  title: string;
}

export interface Sitting extends Required<SittingOptions> {
  id: string;
}

export interface SeatingOptions extends Partial<Pick<Rules, 'detectorsOff'>> {
  /** The sitting's id. */
  sitting: string;
  seat: string;
}

/** One candidate at one seat in one sitting. Proctors know it by its pseudonym alone. */
export interface Attempt {
  id: string;
  sitting: string;
  seat: string;
  pseudonym: string;
  rules: Rules;
}

export interface ProctorInvitation {
  /** Signs a browser in. The secret is in the fragment, which browsers never send in a request line. */
  link: string;
  /** For any MQTT client. `topic` is the filter that covers the whole sitting. */
  mqtt: { url: string; host: string; port: number; username: string; password: string; topic: string; caFile: string };
  expires: Date;
}

export interface Hub {
  readonly urls: { seats: string; feed: string; proctors: string };
  readonly ports: HubOptions['ports'];
  /** The centre CA's certificate, as a PEM file. */
  readonly caFile: string;
  /** Issues a seat's key and certificate. The hub keeps neither. */
  enrolSeat(seat: string): Promise<SeatCredentials>;
  createSitting(options: SittingOptions): Sitting;
  /** Starts an attempt at an empty seat, and sends the seat its rules. */
  seatCandidate(options: SeatingOptions): Attempt;
  /** Empties a seat. Its flags stay open to review. */
  finishAttempt(seat: string): void;
  /** The attempts under way, for staff: this joins seats to pseudonyms. */
  attempts(): (Attempt & { presence: Presence; status: SeatStatus | null })[];
  /** The secrets are returned this once, and stored only as hashes. They last 12 hours unless told otherwise. */
  inviteProctor(sitting: string, options?: { hours?: number }): ProctorInvitation;
  close(): Promise<void>;
}
