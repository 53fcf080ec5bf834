import { z } from 'zod';
import { roles, sittingOptionsSchema } from '../../protocol/staff.ts';
import {
  type ReadinessView,
  type ReportKind,
  type ReportView,
  reportKinds,
  dayRequests as requests,
  type SittingSummary,
} from '../../protocol/staff-day.ts';
import { csvOf } from '../reports/reports.ts';
import { type Call, fileResponse, organisers, route, type StaffRoute, supervisors } from '../staff/route.ts';
import { checked } from '../store/checked.ts';
import { planView, sittingList, summaryOf } from './views.ts';

const sittingsPerPage = 40;
/** Ten times a large sitting. A longer table would stall the page, and the CSV has it all. */
const reportRowsShown = 2000;

const summaryFor = ({ hub: { records }, param }: Call): SittingSummary =>
  summaryOf(records, records.sittings.get(param('id')));
const kindOf = ({ param }: Call): ReportKind => checked(z.enum(reportKinds), param('kind'));

export const dayRoutes: StaffRoute[] = [
  route('GET', '/sittings', roles, ({ hub, context }) =>
    sittingList(hub.records, sittingsPerPage * Math.max(1, Number(context.req.query('pages')) || 1)),
  ),
  route('POST', '/sittings', organisers, async ({ hub, actor, body }) =>
    hub.createSitting(await body(sittingOptionsSchema), actor),
  ),
  route('GET', '/sittings/:id', roles, ({ hub, param }) =>
    planView(hub.records, param('id'), hub.readiness(param('id'))),
  ),
  route('PUT', '/sittings/:id', organisers, async ({ hub, actor, param, body }) =>
    hub.updateSitting(param('id'), await body(sittingOptionsSchema), actor),
  ),
  route('DELETE', '/sittings/:id', organisers, ({ hub, actor, param }) => hub.deleteSitting(param('id'), actor)),
  route('POST', '/sittings/:id/seating', organisers, async ({ hub, actor, param, body }) => ({
    unseated: hub.assignSeats(param('id'), await body(requests.assignSeats), actor),
  })),
  route('GET', '/sittings/:id/readiness', roles, (call): ReadinessView => {
    return { sitting: summaryFor(call), seats: call.hub.readiness(call.param('id')) };
  }),
  route('POST', '/sittings/:id/readiness', roles, ({ hub, param, context }) => {
    // The board shows each answer as it comes. The only failure left is a hub that closes meanwhile.
    hub.checkReadiness(param('id'), context.req.queries('seat')).catch(() => {});
  }),

  route('GET', '/sittings/:id/room', supervisors, ({ hub, param }) => hub.roomView(param('id'))),
  route('POST', '/sittings/:id/pause', supervisors, async ({ hub, actor, param, body }) =>
    hub.pauseRoom(param('id'), await body(requests.pause), actor),
  ),
  route('DELETE', '/sittings/:id/pause', supervisors, ({ hub, actor, param }) => hub.resumeRoom(param('id'), actor)),
  route('POST', '/sittings/:id/messages', supervisors, async ({ hub, actor, param, body }) =>
    hub.sendMessage(param('id'), await body(requests.message), actor),
  ),
  route('POST', '/sittings/:id/extra-time', supervisors, async ({ hub, actor, param, body }) =>
    hub.grantTime(param('id'), await body(requests.grantTime), actor),
  ),
  route('POST', '/sittings/:id/time-lost', supervisors, async ({ hub, actor, param, body }) =>
    hub.recordTimeLost(param('id'), await body(requests.timeLost), actor),
  ),
  route('POST', '/sittings/:id/incidents', supervisors, async ({ hub, actor, param, body }) =>
    hub.noteIncident(param('id'), await body(requests.incident), actor),
  ),
  route('POST', '/sittings/:id/late-arrivals', supervisors, async ({ hub, actor, param, body }) =>
    hub.recordLateArrival(param('id'), await body(requests.lateArrival), actor),
  ),
  route('POST', '/sittings/:id/no-shows', supervisors, async ({ hub, actor, param, body }) =>
    hub.markNoShow(param('id'), await body(requests.noShow), actor),
  ),
  route('POST', '/sittings/:id/end', supervisors, ({ hub, actor, param }) => hub.endSitting(param('id'), actor)),
  route('POST', '/seats/:seat/move', supervisors, async ({ hub, actor, param, body }) => {
    hub.moveSeat(param('seat'), (await body(requests.move)).to, actor);
  }),
  route('POST', '/seats/:seat/break', supervisors, ({ hub, actor, param }) => hub.startBreak(param('seat'), actor)),
  route('DELETE', '/seats/:seat/break', supervisors, ({ hub, actor, param }) => hub.endBreak(param('seat'), actor)),
  route('DELETE', '/calls/:id', supervisors, ({ hub, actor, param }) => hub.answerCall(param('id'), actor)),
  route('POST', '/stand-ins/:id/check', supervisors, async ({ hub, actor, param, body }) =>
    hub.checkStandIn(param('id'), await body(requests.standInChecked), actor),
  ),

  route('GET', '/sittings/:id/reports/:kind', ['officer'], (call): ReportView => {
    const { rows, ...report } = call.hub.report(call.param('id'), kindOf(call), call.context.req.query('timeZone'));
    return { ...report, sitting: summaryFor(call), rows: rows.slice(0, reportRowsShown), rowCount: rows.length };
  }),
  route('POST', '/sittings/:id/reports/:kind', ['officer'], (call) => {
    const [{ hub, actor, param, context }, kind] = [call, kindOf(call)];
    const csv = csvOf(hub.report(param('id'), kind, context.req.query('timeZone')));
    hub.records.audit.record(actor, 'report-exported', { subject: param('id'), note: kind });
    return fileResponse(Buffer.from(csv), 'text/csv; charset=utf-8');
  }),
];
