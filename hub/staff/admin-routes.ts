import { retentionSchema } from '../../protocol/cases.ts';
import { staffRequests } from '../../protocol/staff.ts';
import { tokenMinutes } from '../access/boxes.ts';
import { route, type StaffRoute } from './route.ts';

const admin = ['admin'] as const;
const keyHandlers = ['admin', 'officer'] as const;
const auditPage = 100;

export const adminRoutes: StaffRoute[] = [
  route('GET', '/accounts', keyHandlers, ({ hub }) => hub.records.accounts.all()),
  route('POST', '/accounts', admin, async ({ hub, actor, body }) => ({
    passphrase: await hub.records.accounts.add(actor, await body(staffRequests.addAccount)),
  })),
  route('POST', '/accounts/:name/reset', admin, async ({ hub, actor, param }) => ({
    passphrase: await hub.records.accounts.reset(actor, param('name')),
  })),
  route('DELETE', '/accounts/:name', admin, ({ hub, actor, param }) =>
    hub.records.accounts.disable(actor, param('name')),
  ),
  route('POST', '/accounts/:name/clip-key', keyHandlers, async ({ hub, actor, param, body, guessing }) => {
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

  route('GET', '/audit', admin, ({ hub, context }) =>
    hub.records.audit.entries(Number(context.req.query('before')) || Number.MAX_SAFE_INTEGER, auditPage),
  ),
  route('GET', '/audit/check', admin, ({ hub }) => hub.records.audit.verify()),

  route('GET', '/retention', admin, ({ hub }) => hub.records.settings.retention),
  route('PUT', '/retention', admin, async ({ hub, actor, body }) => {
    const { database, settings, cases, audit } = hub.records;
    const retention = await body(retentionSchema);
    database.transaction(() => {
      settings.set('retention', retention);
      cases.reschedule();
      audit.record(actor, 'retention-changed', { note: JSON.stringify(retention) });
    })();
  }),
];
