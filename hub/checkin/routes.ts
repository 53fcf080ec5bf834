import { roles, staffRequests } from '../../protocol/staff.ts';
import { type Calls, checkInStaffRequests as requests } from '../../protocol/staff-checkin.ts';
import { uploadBytes } from '../../protocol/upload-limits.ts';
import type { Hub } from '../api.ts';
import { openRequests } from '../day/room-desk.ts';
import { zipSource } from '../identity/photo-source.ts';
import { reportPage } from '../identity/training/report-page.ts';
import type { Roster } from '../roster/roster.ts';
import { parseRoster } from '../roster/roster-file.ts';
import { type Call, fileResponse, organisers, route, type StaffRoute, supervisors } from '../staff/route.ts';
import { checked } from '../store/checked.ts';
import { importRoster, previewRoster } from './roster-import.ts';
import { rosterView } from './views.ts';

export const callsAt = (hub: Hub): Calls => ({
  waiting: hub.waitingCheckIns(),
  standIns: hub.invigilation.standIns(),
  requests: openRequests(hub.records),
});

const upload = async ({ context }: Call): Promise<[bytes: Uint8Array, file: string]> => [
  new Uint8Array(await context.req.arrayBuffer()),
  context.req.query('file') ?? 'The file',
];

/** The query names the file, and any field's column by its heading. */
async function rosterIn(call: Call): Promise<Roster> {
  const { file, replace, ...columns } = call.context.req.query();
  return parseRoster(...(await upload(call)), checked(requests.columns, columns));
}

export const checkInRoutes: StaffRoute[] = [
  route('GET', '/calls', supervisors, ({ hub }) => callsAt(hub)),
  route('POST', '/check-in/open', roles, async ({ hub, actor, body }) =>
    hub.openCheckIn(await body(requests.open), actor),
  ),
  route('POST', '/check-in/close', roles, async ({ hub, actor, body }) =>
    hub.closeCheckIn((await body(requests.close)).seats, actor),
  ),
  route('GET', '/faces/:id', supervisors, ({ hub, param }) =>
    fileResponse(hub.invigilation.picture(param('id')), 'image/jpeg'),
  ),
  route('POST', '/check-ins/:id/name', supervisors, async ({ hub, actor, param, body }) =>
    hub.nameCheckIn(param('id'), await body(requests.name), actor),
  ),
  route('POST', '/check-ins/:id/admit', supervisors, async ({ hub, actor, param, body }) =>
    hub.admitCheckIn(param('id'), await body(requests.admit), actor),
  ),
  route('POST', '/check-ins/:id/refer', supervisors, async ({ hub, actor, param, body }) =>
    hub.referCheckIn(param('id'), (await body(staffRequests.reason)).reason, actor),
  ),
  route('DELETE', '/check-ins/:id', supervisors, ({ hub, actor, param }) => hub.clearCheckIn(param('id'), actor)),
  route('POST', '/sittings/:id/offline-code', supervisors, async ({ hub, actor, param }) => ({
    code: await hub.offlineCode(param('id'), actor),
  })),

  route('GET', '/sittings/:id/roster', roles, ({ hub, param, context }) =>
    rosterView(hub.records, param('id'), context.req.query()),
  ),
  {
    ...route('POST', '/sittings/:id/roster-preview', organisers, async (call) =>
      previewRoster(call.hub.records, call.param('id'), await rosterIn(call)),
    ),
    maxBodyBytes: uploadBytes.roster,
  },
  {
    ...route('POST', '/sittings/:id/roster', organisers, async (call) => {
      const target = { sitting: call.param('id'), replace: call.context.req.query('replace') === 'true' };
      return importRoster(call.hub.records, call.actor, target, await rosterIn(call));
    }),
    maxBodyBytes: uploadBytes.roster,
  },
  route('PUT', '/sittings/:id/accommodations', organisers, async ({ hub, actor, param, body }) =>
    hub.accommodate(param('id'), await body(requests.accommodate), actor),
  ),

  route('GET', '/cohort', organisers, ({ hub }) => hub.cohort.view()),
  {
    ...route('POST', '/cohort/photos', organisers, async (call) =>
      call.hub.cohort.import(call.actor, zipSource(...(await upload(call)))),
    ),
    maxBodyBytes: uploadBytes.photos,
  },
  route('POST', '/cohort/removal', organisers, async ({ hub, actor, body }) => {
    const { studentId, capturesOnly } = await body(requests.removePhotos);
    hub.cohort.removePhotos(actor, studentId, capturesOnly);
  }),
  route('POST', '/cohort/training', organisers, ({ hub, actor }) => hub.cohort.train(actor)),
  route('POST', '/cohort/report', organisers, ({ hub }) =>
    fileResponse(Buffer.from(reportPage(hub.cohort.report())), 'text/html'),
  ),
];
