import { UserError } from '../../protocol/user-error.ts';
import type { Desk } from '../api.ts';
import { theHub } from '../audit/events.ts';
import { announce } from '../day/parts.ts';
import type { ProctorSide } from '../feed/proctor-side.ts';
import type { Records } from '../records.ts';
import type { SeatSide } from '../seats/seat-side.ts';
import { eraseCandidate } from '../vault/erasure.ts';
import type { Room } from './room.ts';

const defaultInvitationHours = 12;

/** Each act commits together with its audit entry, and only then reaches the room, the seat or the feed. */
export function openDesk(records: Records, room: Room, seats: SeatSide, proctors: ProctorSide): Desk {
  const { atomically, log, audit, sittings, candidates, invitations, cases, boxes, rosters } = records;
  return {
    attempts: () => room.occupants(),
    createSitting: (options, actor = theHub) =>
      atomically(() => {
        const sitting = sittings.create(options);
        audit.record(actor, 'sitting-created', { subject: sitting.id, note: `${sitting.title} (${sitting.hiding})` });
        return sitting;
      }),
    seatCandidate({ sitting, seat, candidate: details, detectorsOff = [] }, actor = theHub) {
      const attempt = atomically(() => {
        const { id: candidate } = candidates.save(details);
        const granted = rosters.entries(sitting, candidate)[0]?.detectorsOff ?? [];
        const attempt = sittings.seat({ sitting, seat, candidate }, [...new Set([...granted, ...detectorsOff])]);
        audit.record(actor, 'candidate-seated', { subject: attempt.id, candidate, note: `Seat ${seat}` });
        return attempt;
      });
      announce({ room, seats }, attempt);
      return attempt;
    },
    finishAttempt(named, actor = theHub, atMs = Date.now()) {
      const attempts = [...new Set([named].flat())].flatMap((seat) => room.attemptAt(seat) ?? []);
      if (attempts.length === 0) return;
      atomically(() => {
        for (const { id, candidate } of attempts) {
          sittings.finish(id, atMs);
          log.closeAllOf(id, atMs);
          audit.record(actor, 'attempt-finished', { subject: id, candidate });
        }
      });
      for (const attempt of attempts) {
        room.release(attempt);
        seats.sendAssignment(attempt.seat);
      }
    },
    flagByHand(seat, actor = theHub, note) {
      const attempt = room.occupantOf(seat);
      const flag = cases.flagByHand(actor, attempt, note);
      seats.sealRecent(attempt, flag);
      return flag.id;
    },
    inviteProctor(invitedTo, { hours = defaultInvitationHours, proctor = 'Proctor' } = {}, actor = theHub) {
      const ids = [invitedTo].flat().map((sitting) => sittings.get(sitting).id);
      const { id, password, expiresMs } = atomically(() => {
        const invitation = invitations.invite(ids, proctor, hours);
        audit.record(actor, 'proctor-invited', { subject: invitation.id, note: proctor });
        return invitation;
      });
      const access = ids.map((sitting) => proctors.access({ invitation: id, password, sitting }));
      return { ...access[0], id, links: access.map(({ link }) => link), expires: new Date(expiresMs) };
    },
    revokeInvitation: (id, actor = theHub) =>
      atomically(() => {
        if (!invitations.revoke(id)) throw new UserError('There is no such invitation. Look at the list again.');
        audit.record(actor, 'invitation-revoked', { subject: id });
      }),
    revokeBox(seat, actor = theHub) {
      boxes.revoke(actor, seat);
      seats.review();
    },
    eraseCandidate(candidate, actor = theHub) {
      for (const sitting of eraseCandidate(records, actor, candidate)) {
        proctors.refresh(sitting);
        room.hastenWall(sitting);
      }
    },
  };
}
