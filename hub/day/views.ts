import type { Sitting } from '../../protocol/staff.ts';
import type {
  LogEntry,
  MapSeat,
  PlanView,
  RoomView,
  SeatReadiness,
  SittingList,
  SittingSummary,
} from '../../protocol/staff-day.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import { unfinishedSteps } from '../checkin/check-in-store.ts';
import type { Records } from '../records.ts';
import { type DayParts, openIn, underWayIn } from './parts.ts';
import { endOf, minutesOf } from './timing.ts';

/** Of entries that are over. The incident report has them all. */
const latestEntries = 200;
const hidingWarnings = { avatar: hidingWarning('avatar'), mask: hidingWarning('mask'), blur: hidingWarning('blur') };

export function enrolledSeats({ boxes }: Records): string[] {
  return boxes.all().flatMap(({ seat, revoked }) => (revoked ? [] : seat));
}

function closedSeats(records: Records): string[] {
  const open = new Set(records.openBoxes.all().map(({ seat }) => seat));
  return enrolledSeats(records).filter((seat) => !open.has(seat));
}

function unclaimedSeats(records: Records, sitting: string): string[] {
  const inUse = [...records.openBoxes.all(), ...records.sittings.attemptsUnderWay()];
  const others = new Set(inUse.flatMap((use) => (use.sitting === sitting ? [] : use.seat)));
  return enrolledSeats(records).filter((seat) => !others.has(seat));
}

/** A sitting's room: its assigned, open and taken seats. Until any is assigned or open, every box that is free. */
export function seatsOf(records: Records, sitting: string): string[] {
  const planned = [...records.rosters.seated(sitting).map(({ seat }) => seat ?? ''), ...openIn(records, sitting)];
  const taken = underWayIn(records, sitting).map(({ seat }) => seat);
  return [...new Set([...(planned.length > 0 ? planned : unclaimedSeats(records, sitting)), ...taken])];
}

/** The entries that concern the whole room or that candidate. */
export function concerning(entries: readonly LogEntry[], candidate: string): LogEntry[] {
  return entries.filter(({ person, seat }) => (person ? person.id === candidate : !seat));
}

export function summaryOf(records: Records, sitting: Sitting): SittingSummary {
  const [{ sittings, log }, { id }] = [records, sitting];
  const { sat, ...tally } = sittings.tally(id);
  const counts = {
    ...tally,
    openBoxes: openIn(records, id).length,
    finished: Math.max(0, sat - tally.seated),
    noShows: log.open('no-show', { sitting: id }).length,
  };
  const idle = sat > 0 ? 'after' : 'before';
  return {
    ...sitting,
    phase: counts.seated + counts.openBoxes > 0 ? 'during' : idle,
    pausedSinceMs: log.open('pause', { sitting: id })[0]?.atMs ?? null,
    roomEndsAt: endOf(sitting, log.bearingOn(id)),
    counts,
  };
}

/** The newest, and however long ago they were planned, all that are under way or still to come. */
export function sittingList(records: Records, limit: number): SittingList {
  const [all, unfinished] = [records.sittings.all(), new Set(records.sittings.unfinished())];
  const shown = all.filter(({ id }, at) => at < limit || unfinished.has(id));
  return { sittings: shown.map((each) => summaryOf(records, each)), more: all.length > shown.length, hidingWarnings };
}

export function planView(records: Records, id: string, board: readonly SeatReadiness[]): PlanView {
  const readiness = { offline: 0, 'no-answer': 0, fault: 0, warning: 0, checking: 0, unchecked: 0, ready: 0 };
  for (const { state } of board) readiness[state]++;
  return {
    sitting: summaryOf(records, records.sittings.get(id)),
    invitations: records.invitations.current().filter(({ sitting }) => sitting === id),
    openSeats: openIn(records, id),
    closedSeats: closedSeats(records),
    assignedSeats: records.rosters.seated(id).map(({ seat }) => seat ?? ''),
    readiness,
    hidingWarnings,
  };
}

export function roomView({ records, room, seats, desk }: DayParts, id: string): RoomView {
  const { sittings, candidates, rosters, checkIns, openBoxes, log } = records;
  const sitting = sittings.get(id);
  const entries = log.inSitting(id);
  const bySeat = <Item extends { seat: string | null; sitting?: string }>(items: Item[]): Map<unknown, Item> =>
    new Map(items.filter(({ sitting = id }) => sitting === id).map((item) => [item.seat, item]));
  const absent = log.open('no-show', { sitting: id }).map(({ person }) => person?.id);
  const settled = new Set([...sittings.attemptsIn(id).map(({ candidate }) => candidate), ...absent]);
  const expected = bySeat(rosters.seated(id).filter((entry) => !settled.has(entry.id)));
  const [occupants, open] = [bySeat(room.occupants()), bySeat(openBoxes.all())];
  const [begun, held] = [bySeat(checkIns.inSteps(unfinishedSteps)), bySeat(desk.invigilation.waiting())];
  const undecided = new Set(records.flags.undecidedProxies().map(({ attempt }) => attempt));
  const doubted = new Set(desk.invigilation.standIns().map((standIn) => standIn.id));

  function occupantAt(seat: string): MapSeat['occupant'] {
    const occupant = occupants.get(seat);
    if (!occupant) return null;
    const theirs = concerning(entries, occupant.candidate);
    const planned = rosters.entries(id, occupant.candidate)[0]?.extraMinutes ?? 0;
    return {
      ...occupant,
      person: candidates.get(occupant.candidate),
      identity: undecided.has(occupant.id) ? 'in-doubt' : (checkIns.get(occupant.id)?.watch ?? 'unchecked'),
      endsAt: endOf(sitting, theirs, planned),
      extraMinutes: planned + minutesOf(theirs, 'extra-time'),
    };
  }

  const shown = entries.filter(({ kind }) => kind !== 'no-show' && kind !== 'exam-begun').reverse();
  return {
    sitting: summaryOf(records, sitting),
    nowMs: Date.now(),
    seats: seatsOf(records, id).map((seat) => ({
      seat,
      connected: seats.isConnected(seat),
      desk: open.get(seat)?.desk ?? null,
      checkingIn: begun.has(seat),
      call: doubted.has(occupants.get(seat)?.id ?? '') ? 'stand-in' : held.has(seat) ? 'check-in' : null,
      expected: expected.get(seat) ?? null,
      occupant: occupantAt(seat),
    })),
    freeSeats: freeSeats(records, id).filter(seats.isConnected),
    log: shown.filter(({ untilMs }, at) => untilMs === null || at < latestEntries),
  };
}

/** Where one of the sitting's candidates could be put now. */
export function freeSeats(records: Records, sitting: string): string[] {
  const desks = records.openBoxes.all().filter(({ desk }) => desk === 'reception');
  const taken = new Set([...underWayIn(records, sitting), ...desks].map(({ seat }) => seat));
  return unclaimedSeats(records, sitting).filter((seat) => !taken.has(seat));
}
