import { roles, staffRequests } from '../../protocol/staff.ts';
import { type CheckInRoom, checkInStaffRequests as requests, uploadBytes } from '../../protocol/staff-checkin.ts';
import type { Hub } from '../api.ts';
import { zipSource } from '../identity/photo-source.ts';
import { reportPage } from '../identity/training/report-page.ts';
import { parseRoster, ROSTER_LIMITS } from '../roster/roster-file.ts';
import { type Call, fileResponse, route, type StaffRoute } from '../staff/route.ts';
import { importRoster } from './roster-import.ts';

/** An admin never sees a face. */
const supervisors = ['invigilator', 'officer'] as const;
const organisers = ['officer', 'admin'] as const;
/** A screenful. Whoever wants another candidate types more of the name. */
const foundAtMost = 100;

function checkInRoom({ hub, account }: Call): CheckInRoom {
  const { sittings, rosters, openBoxes, boxes, faceStore } = hub.records;
  const [open, onFile] = [openBoxes.all(), new Set(faceStore.people())];
  const supervises = account.role !== 'admin';
  return {
    sittings: sittings.all().map((sitting) => {
      const listed = rosters.idsIn(sitting.id);
      const admitted = new Set(sittings.attemptsIn(sitting.id).map(({ candidate }) => candidate)).size;
      return { ...sitting, listed: listed.length, withPhoto: listed.filter((id) => onFile.has(id)).length, admitted };
    }),
    open,
    closedSeats: boxes
      .all()
      .flatMap(({ seat, revoked }) => (revoked || open.some((box) => box.seat === seat) ? [] : seat)),
    waiting: supervises ? hub.waitingCheckIns() : [],
    standIns: supervises ? hub.invigilation.standIns() : [],
  };
}

/** How many seats need an invigilator. */
export const callsForHelp = (hub: Hub): number => hub.waitingCheckIns().length + hub.invigilation.standIns().length;

const upload = async ({ context }: Call): Promise<[bytes: Uint8Array, file: string]> => [
  new Uint8Array(await context.req.arrayBuffer()),
  context.req.query('file') ?? 'The file',
];

export const checkInRoutes: StaffRoute[] = [
  route('GET', '/check-in', roles, checkInRoom),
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

  route('GET', '/sittings/:id/roster', organisers, ({ hub, param, context }) => {
    const wanted = (context.req.query('search') ?? '').toLowerCase();
    const entries = hub.records.rosters.entries(param('id'));
    return entries
      .filter(({ name, studentId }) => `${name} ${studentId}`.toLowerCase().includes(wanted))
      .slice(0, foundAtMost);
  }),
  {
    ...route('POST', '/sittings/:id/roster', organisers, async (call) => {
      const { replace, idColumn } = call.context.req.query();
      const roster = await parseRoster(...(await upload(call)), { studentId: idColumn || undefined });
      return importRoster(
        call.hub.records,
        call.actor,
        { sitting: call.param('id'), replace: replace === 'true' },
        roster,
      );
    }),
    maxBodyBytes: ROSTER_LIMITS.bytes,
  },
  route('PUT', '/sittings/:id/accommodations', organisers, async ({ hub: { records }, actor, param, body }) => {
    const { candidate, detectorsOff } = await body(requests.accommodate);
    records.database.transaction(() => {
      records.rosters.accommodate(param('id'), candidate, detectorsOff);
      records.audit.record(actor, 'accommodations-set', {
        subject: param('id'),
        candidate,
        note: detectorsOff.join(', '),
      });
    })();
  }),

  route('GET', '/cohort', organisers, ({ hub }) => hub.cohort.view()),
  {
    ...route('POST', '/cohort/photos', organisers, async (call) =>
      call.hub.cohort.import(call.actor, zipSource(...(await upload(call)))),
    ),
    maxBodyBytes: uploadBytes,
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
