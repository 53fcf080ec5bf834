import { roles, seatingSchema, staffRequests } from '../../protocol/staff.ts';
import { organisers, route, type StaffRoute, supervisors } from './route.ts';

export const roomRoutes: StaffRoute[] = [
  route('POST', '/invitations', organisers, async ({ hub, actor, body }) => {
    const { sittings, ...options } = await body(staffRequests.invite);
    return hub.inviteProctor(sittings, options, actor);
  }),
  route('DELETE', '/invitations/:id', organisers, ({ hub, actor, param }) => hub.revokeInvitation(param('id'), actor)),
  route('POST', '/seats', roles, async ({ hub, actor, body }) =>
    hub.seatCandidate(await body(seatingSchema.required({ candidate: true })), actor),
  ),
  route('DELETE', '/seats/:seat', roles, ({ hub, actor, param }) => hub.finishAttempt(param('seat'), actor)),
  route('POST', '/seats/:seat/flag', supervisors, async ({ hub, actor, param, body }) => ({
    id: hub.flagByHand(param('seat'), actor, (await body(staffRequests.flagByHand)).note),
  })),
];
