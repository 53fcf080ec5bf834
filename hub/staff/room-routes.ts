import { roles, searchable, seatingSchema, staffRequests } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import { organisers, route, type StaffRoute, supervisors } from './route.ts';

export const roomRoutes: StaffRoute[] = [
  route('POST', '/invitations', organisers, async ({ hub, actor, body }) => {
    const { sittings, ...options } = await body(staffRequests.invite);
    return hub.inviteProctor(sittings, options, actor);
  }),
  route('DELETE', '/invitations/:id', organisers, ({ hub, actor, param }) => hub.revokeInvitation(param('id'), actor)),
  route('POST', '/seats', roles, async ({ hub, actor, body }) => {
    const { candidate: typed, ...seating } = await body(seatingSchema.required({ candidate: true }));
    const known =
      hub.records.rosters.matcher(seating.sitting).matchId(typed.studentId) ??
      hub.records.candidates.byStudentId(typed.studentId);
    // A slip in the number must not seat them as someone else, nor rename that person.
    if (known && searchable(known.name) !== searchable(typed.name)) {
      throw new UserError(`That number belongs to ${known.name}. Check the number, or type that name.`);
    }
    const candidate = { studentId: known?.studentId ?? typed.studentId, name: known?.name ?? typed.name };
    return hub.seatCandidate({ ...seating, candidate }, actor);
  }),
  route('DELETE', '/seats/:seat', roles, ({ hub, actor, param }) => hub.finishAttempt(param('seat'), actor)),
  route('POST', '/seats/:seat/flag', supervisors, async ({ hub, actor, param, body }) => ({
    id: hub.flagByHand(param('seat'), actor, (await body(staffRequests.flagByHand)).note),
  })),
];
