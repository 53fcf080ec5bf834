import { cameraStartSeconds } from '../../../protocol/exam.ts';
import type { LogEntry, MapSeat, RoomView } from '../../../protocol/staff-day.ts';
import type { IconName } from '../../components/icons.ts';
import { causes, type Label } from '../../proctor/words.ts';
import { dotted } from '../parts.ts';

export interface SeatState extends Label {
  icon: IconName | null;
  /** Someone should go there. */
  urgent?: boolean;
}

/** The most pressing first. A seat shows the first that is true of it. */
export const seatStates = {
  standIn: { text: 'Possible stand-in', tone: 'danger', icon: 'face', urgent: true },
  unmonitored: { text: 'Not monitored', tone: 'technical', icon: 'cameraOff', urgent: true },
  hand: { text: 'Hand raised', tone: 'warning', icon: 'hand', urgent: true },
  held: { text: 'Needs an invigilator', tone: 'warning', icon: 'bell', urgent: true },
  message: { text: 'From a proctor', tone: 'warning', icon: 'message', urgent: true },
  offline: { text: 'Box offline', tone: 'technical', icon: 'alert', urgent: true },
  break: { text: 'On a break', tone: 'accent', icon: 'door' },
  paused: { text: 'Paused', tone: 'accent', icon: 'pause' },
  timeUp: { text: 'Time is up', tone: 'warning', icon: 'clock' },
  starting: { text: 'Getting ready', tone: 'accent', icon: 'person' },
  sitting: { text: 'Sitting', tone: 'good', icon: 'check' },
  reception: { text: 'Reception', tone: 'neutral', icon: 'screen' },
  free: { text: 'Free', tone: 'neutral', icon: null },
  closed: { text: 'Closed', tone: 'neutral', icon: 'lock' },
} satisfies Record<string, SeatState>;
export type StateName = keyof typeof seatStates;
export const stateNames = Object.keys(seatStates) as StateName[];

export interface ShownSeat extends MapSeat {
  name: StateName;
  state: SeatState;
  /** The open entries about whoever sits there. */
  open: LogEntry[];
  /** Says more of the state. */
  words: string;
  sinceMs: number | null;
}

export function showSeat(seat: MapSeat, { log, nowMs, sitting }: RoomView): ShownSeat {
  const { occupant, call, desk, connected, checkingIn } = seat;
  const theirs = occupant ? log.filter(({ attempt }) => attempt === occupant.id) : [];
  const open = theirs.filter(({ untilMs }) => untilMs === null);
  const entry = (wanted: LogEntry['kind']): LogEntry | undefined => open.findLast(({ kind }) => kind === wanted);
  const cause = occupant?.presence.cause;
  const satDownMs = theirs.find(({ kind }) => kind === 'move')?.atMs ?? occupant?.startedMs ?? 0;
  const isStarting = connected && cause !== 'camera-fault' && nowMs - satDownMs < 1000 * cameraStartSeconds;
  const truths: Record<StateName, unknown> = {
    standIn: call === 'stand-in',
    unmonitored: cause && !isStarting,
    hand: entry('hand'),
    held: call === 'check-in',
    message: entry('proctor-message'),
    offline: !occupant && desk && !connected,
    break: entry('break'),
    paused: occupant && sitting.pausedSinceMs,
    timeUp: occupant?.endsAt && occupant.endsAt * 1000 < nowMs,
    starting: checkingIn || cause || occupant?.presence.state === 'calibrating',
    sitting: occupant,
    reception: desk === 'reception',
    free: desk,
    closed: true,
  };
  const name = stateNames.find((each) => truths[each]) ?? 'closed';
  const kinds: Partial<Record<StateName, LogEntry['kind']>> = {
    unmonitored: 'outage',
    hand: 'hand',
    message: 'proctor-message',
    break: 'break',
  };
  const behind = kinds[name] && entry(kinds[name]);
  const explanations: Partial<Record<StateName, string>> = {
    unmonitored: dotted(cause && causes[cause], entry('hand') && 'Hand raised'),
    offline: 'Switch it on, and check its cable',
    starting: occupant ? 'Behaviour is not flagged yet' : 'Checking in',
  };
  const words = explanations[name] ?? behind?.text ?? '';
  return { ...seat, name, state: seatStates[name], open, words, sinceMs: behind?.atMs ?? null };
}

/** Those who need someone, and then those on a break: the most pressing first, and among equals the longest waiting. */
export function needingAttention(seats: readonly ShownSeat[]): ShownSeat[] {
  const order = (seat: ShownSeat): number => stateNames.indexOf(seat.name);
  return seats
    .filter(({ state, name }) => state.urgent || name === 'break')
    .sort((a, b) => order(a) - order(b) || (a.sinceMs ?? 0) - (b.sinceMs ?? 0));
}
