import { type RoomView, roles, seatingSchema, sittingSchema, staffRequests } from '../../protocol/staff.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import type { Hub } from '../api.ts';
import { route, type StaffRoute } from './route.ts';

const organisers = ['officer', 'admin'] as const;

function roomView(hub: Hub): RoomView {
  const { sittings, candidates, boxes, invitations, checkIns } = hub.records;
  const seats = hub.attempts().map((occupant) => ({
    ...occupant,
    person: candidates.get(occupant.candidate),
    identity: checkIns.get(occupant.id)?.watch ?? 'unchecked',
  }));
  const occupied = new Set(seats.map(({ seat }) => seat));
  return {
    sittings: sittings.all(),
    seats,
    freeSeats: boxes.all().flatMap(({ seat, revoked }) => (revoked || occupied.has(seat) ? [] : seat)),
    invitations: invitations.current(),
    hidingWarnings: { avatar: hidingWarning('avatar'), mask: hidingWarning('mask'), blur: hidingWarning('blur') },
  };
}

export const roomRoutes: StaffRoute[] = [
  route('GET', '/room', roles, ({ hub }) => roomView(hub)),
  route('POST', '/sittings', organisers, async ({ hub, actor, body }) =>
    hub.createSitting(await body(sittingSchema), actor),
  ),
  route('POST', '/invitations', organisers, async ({ hub, actor, body }) => {
    const { sittings, ...options } = await body(staffRequests.invite);
    return hub.inviteProctor(sittings, options, actor);
  }),
  route('DELETE', '/invitations/:id', organisers, ({ hub, actor, param }) => hub.revokeInvitation(param('id'), actor)),
  route('POST', '/seats', roles, async ({ hub, actor, body }) =>
    hub.seatCandidate(await body(seatingSchema.required({ candidate: true })), actor),
  ),
  route('DELETE', '/seats/:seat', roles, ({ hub, actor, param }) => hub.finishAttempt(param('seat'), actor)),
  route('POST', '/seats/:seat/flag', ['invigilator', 'officer'], async ({ hub, actor, param, body }) => ({
    id: hub.flagByHand(param('seat'), actor, (await body(staffRequests.flagByHand)).note),
  })),
];
