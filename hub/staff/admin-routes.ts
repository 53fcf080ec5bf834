import { auditFilterSchema } from '../../protocol/audit.ts';
import { retentionSchema } from '../../protocol/cases.ts';
import { staffRequests } from '../../protocol/staff.ts';
import { tokenMinutes } from '../access/boxes.ts';
import { auditPage } from '../audit/reading.ts';
import { organisers, route, type StaffRoute } from './route.ts';

const admin = ['admin'] as const;

export const adminRoutes: StaffRoute[] = [
  route('GET', '/accounts', organisers, ({ hub }) => hub.records.accounts.all()),
  route('POST', '/accounts', admin, async ({ hub, actor, body }) => ({
    passphrase: await hub.records.accounts.add(actor, await body(staffRequests.addAccount)),
  })),
  route('POST', '/accounts/:name/reset', admin, async ({ hub, actor, param }) => ({
    passphrase: await hub.records.accounts.reset(actor, param('name')),
  })),
  route('DELETE', '/accounts/:name', admin, ({ hub, actor, param }) =>
    hub.records.accounts.disable(actor, param('name')),
  ),
  route('POST', '/accounts/:name/clip-key', organisers, async ({ hub, actor, param, body, guessing }) => {
    const proof = await body(staffRequests.shareClipKey);
    await guessing(() => hub.records.accounts.shareClipKey(actor, param('name'), proof));
  }),

  route('GET', '/boxes', admin, ({ hub }) =>
    hub.records.boxes.all().map((box) => ({ ...box, connected: hub.seats.isConnected(box.seat) })),
  ),
  route('POST', '/boxes', admin, async ({ hub, actor, body }) => ({
    token: hub.boxToken((await body(staffRequests.boxToken)).seat, actor),
    minutes: tokenMinutes,
  })),
  route('DELETE', '/boxes/:seat', admin, ({ hub, actor, param }) => hub.revokeBox(param('seat'), actor)),

  route('GET', '/audit', admin, ({ hub, query }) => auditPage(hub.records, query(auditFilterSchema))),
  route('GET', '/audit/check', admin, ({ hub }) => hub.records.audit.verifyInBackground()),

  route('GET', '/retention', admin, ({ hub }) => hub.records.settings.retention),
  route('PUT', '/retention', admin, async ({ hub, actor, body }) => {
    const { atomically, settings, cases, audit } = hub.records;
    const retention = await body(retentionSchema);
    const { upheldDays, captureDays, recordDays } = retention;
    const note = `Upheld cases: ${upheldDays} days; captures: ${captureDays}; records: ${recordDays}`;
    atomically(() => {
      const movesCases = upheldDays !== settings.retention.upheldDays;
      settings.set('retention', retention);
      if (movesCases) cases.reschedule();
      audit.record(actor, 'retention-changed', { note });
    });
  }),
];
