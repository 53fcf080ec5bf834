import type { Attempt } from '../../protocol/staff.ts';
import type { Desk } from '../api.ts';
import type { CheckInDesk } from '../checkin/api.ts';
import type { Records } from '../records.ts';
import type { SeatSide } from '../seats/seat-side.ts';
import type { Room } from '../sittings/room.ts';

/** The rest of the hub, as the exam day needs it. */
export interface DayParts {
  records: Records;
  room: Room;
  seats: SeatSide;
  desk: Pick<Desk, 'finishAttempt'> & Pick<CheckInDesk, 'closeCheckIn' | 'invigilation'>;
}

/** Tells the room and the seat how an attempt now stands. Call it after the commit. */
export function announce({ room, seats }: Pick<DayParts, 'room' | 'seats'>, attempt: Attempt): void {
  room.admit(attempt);
  seats.sendAssignment(attempt.seat);
}

export function underWayIn({ sittings }: Records, sitting: string): Attempt[] {
  return sittings.attemptsUnderWay().filter((attempt) => attempt.sitting === sitting);
}

export function openIn({ openBoxes }: Records, sitting: string): string[] {
  return openBoxes.all().flatMap((box) => (box.sitting === sitting ? box.seat : []));
}
