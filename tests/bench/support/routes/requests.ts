import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { newCheckIn } from '../../../../hub/checkin/check-in-store.ts';
import { subjectOf } from '../../../../hub/day/log-store.ts';
import type { Records } from '../../../../hub/records.ts';
import { caseStates } from '../../../../protocol/cases.ts';
import { decodeToken } from '../../../../protocol/enrolment.ts';
import { seal } from '../../../../protocol/sealing.ts';
import { reportKinds } from '../../../../protocol/staff-day.ts';
import { createSigningRequest } from '../../../../provisioning/certificates.ts';
import { ROOT } from '../../../../provisioning/setup/paths.ts';
import { looks } from '../../../../rehearsal/looks.ts';
import { drawPhoto } from '../../../../rehearsal/photo.ts';
import type { Caller } from './caller.ts';
import { passphrase, type Size, seatName } from './fill.ts';

export interface Centre {
  records: Records;
  size: Size;
  /** The sitting that is under way, and one from the middle of the year. */
  live: string;
  past: string;
}

const reason = 'A reason of some length';
const note = 'A note';
const admin = 'admin';

export async function callServers(caller: Caller): Promise<void> {
  const assets = join(ROOT, 'build/ui/assets');
  const [largest] = readdirSync(assets).sort((a, b) => statSync(join(assets, b)).size - statSync(join(assets, a)).size);
  for (const server of ['staff', 'proctors', 'kiosk'] as const) {
    await caller.call('GET /', { server });
    await caller.call('GET /assets/*', { server, parts: [largest] });
  }
  await caller.call('GET /feed.json', { server: 'proctors' });
  for (const route of ['GET /health', 'GET /metrics']) await caller.call(route, { server: 'monitoring' });
  const kiosk = { server: 'kiosk', query: { token: new URL(caller.urls.kiosk ?? '').hash.slice(1) } } as const;
  for (const route of ['GET /api/views', 'GET /api/bar']) await caller.call(route, kiosk);
  await caller.call('POST /api/actions', { ...kiosk, body: { type: 'help' } });
}

export async function callAdmin(caller: Caller, { size, past }: Centre): Promise<void> {
  await caller.call('POST /api/session', { body: { name: 'officer', passphrase } });
  await caller.call('GET /api/session');
  await caller.call('DELETE /api/session');
  for (const list of ['accounts', 'boxes', 'retention']) await caller.call(`GET /api/${list}`, { as: admin });
  const added = await caller.call('POST /api/accounts', { as: admin, body: { name: 'newcomer', role: 'officer' } });
  await caller.call('PUT /api/passphrase', { as: 'newcomer', body: { current: added.passphrase, next: passphrase } });
  await caller.call('POST /api/accounts/:name/clip-key', { parts: ['newcomer'], body: { passphrase } });
  await caller.call('POST /api/accounts/:name/reset', { as: admin, parts: ['newcomer'] });
  await caller.call('DELETE /api/accounts/:name', { as: admin, parts: ['newcomer'] });
  const seat = seatName(size.boxes);
  const { token } = await caller.call('POST /api/boxes', { as: admin, body: { seat } });
  const { signingRequest } = await createSigningRequest();
  await caller.call('POST /enrol', { body: { secret: decodeToken(token)?.secret, signingRequest } });
  await caller.call('DELETE /api/boxes/:seat', { as: admin, parts: [seat] });
  const halfYearAgo = Date.now() - 180 * 86_400_000;
  const filters = {
    newest: {},
    'by person': { who: 'Proctor: Desk 3' },
    'by kind and day': { event: 'case-decided', fromMs: halfYearAgo - 86_400_000, untilMs: halfYearAgo },
    'by subject': { subject: past },
    'with nothing to find': { who: 'officer', event: 'verdict-given' },
  };
  for (const [variant, query] of Object.entries(filters))
    await caller.call('GET /api/audit', { as: admin, query, variant });
  const { intact } = await caller.call('GET /api/audit/check', { as: admin, variant: 'once' });
  if (!intact) throw new Error('The audit log is broken');
  await caller.call('PUT /api/retention', { as: admin, body: { upheldDays: 200 } });
}

export async function callPlanning(caller: Caller, { records, size, past }: Centre): Promise<void> {
  await caller.call('GET /api/sittings');
  await caller.call('GET /api/sittings', { query: { pages: 5 }, variant: 'five pages' });
  const { id } = await caller.call('POST /api/sittings', { body: { title: 'Next week' } });
  const parts = [id];
  await caller.call('PUT /api/sittings/:id', { parts, body: { title: 'Next month' } });
  const rows = records.rosters.entries(past).map(({ studentId, name }) => `${studentId},${name}`);
  const roster = {
    parts,
    query: { file: 'roster.csv' },
    body: Buffer.from(['Student number,Name', ...rows].join('\n')),
  };
  await caller.call('POST /api/sittings/:id/roster-preview', roster);
  await caller.call('POST /api/sittings/:id/roster', roster);
  const seats = Array.from({ length: size.seats }, (_, at) => seatName(at));
  await caller.call('POST /api/sittings/:id/seating', { parts, body: { seats } });
  const [candidate] = records.rosters.idsIn(id);
  await caller.call('PUT /api/sittings/:id/accommodations', { parts, body: { candidate, extraMinutes: 20 } });
  await caller.call('POST /api/sittings/:id/offline-code', { parts });
  const invited = await caller.call('POST /api/invitations', {
    body: { sittings: parts, proctor: 'Desk 9', hours: 1 },
  });
  await caller.call('DELETE /api/invitations/:id', { parts: [invited.id] });
  await caller.call('DELETE /api/sittings/:id', { parts });
  for (const kind of reportKinds) {
    await caller.call('GET /api/sittings/:id/reports/:kind', { parts: [past, kind], variant: kind });
    await caller.call('POST /api/sittings/:id/reports/:kind', { parts: [past, kind], variant: kind });
  }
}

export async function callRoom(caller: Caller, { records, size, live }: Centre): Promise<void> {
  const parts = [live];
  for (const tab of ['', '/roster', '/readiness', '/room']) await caller.call(`GET /api/sittings/:id${tab}`, { parts });
  const attempts = records.sittings.attemptsIn(live);
  const absent = records.rosters.entries(live).filter(({ seat }) => seat === null)[0];
  const acts = {
    readiness: {},
    pause: { note },
    messages: { text: note },
    'extra-time': { minutes: 5 },
    'time-lost': { minutes: 5, note },
    incidents: { note },
    'no-shows': {},
    'late-arrivals': { candidate: absent.id },
  };
  for (const [act, body] of Object.entries(acts)) await caller.call(`POST /api/sittings/:id/${act}`, { parts, body });
  await caller.call('DELETE /api/sittings/:id/pause', { parts });
  const [seat, to] = [attempts[0].seat, seatName(size.seats)];
  await caller.call('POST /api/seats/:seat/break', { parts: [seat] });
  await caller.call('DELETE /api/seats/:seat/break', { parts: [seat] });
  await caller.call('POST /api/seats/:seat/flag', { parts: [seat], body: { note } });
  await caller.call('POST /api/seats/:seat/move', { parts: [seat], body: { to } });
  await caller.call('DELETE /api/seats/:seat', { parts: [to] });
  await caller.call('POST /api/seats', { body: { sitting: live, seat, candidate: absent } });
  const hand = randomUUID();
  records.log.add('Seat', 'hand', subjectOf(attempts[1]), { id: hand });
  await caller.call('DELETE /api/calls/:id', { parts: [hand] });
}

/** Returns the case of the stand-in that it refers. */
export async function callCheckIn(caller: Caller, { records, size, live }: Centre): Promise<string> {
  const seats = [1, 2, 3].map((at) => seatName(size.seats + at));
  await caller.call('POST /api/check-in/open', { body: { sitting: live, seats }, watchMs: 3000 });
  const [admitted, referred, cleared] = seats.map((seat) => {
    const begun = newCheckIn(
      randomUUID(),
      { sitting: live, seat, desk: 'seat' },
      { choice: 'agreed', noticeVersion: 1 },
    );
    return records.checkIns.save(begun, { step: 'invigilator', hold: 'unknown-id' }).id;
  });
  const unseated = records.candidates.search('').filter(({ id }) => records.rosters.entries(live, id).length === 0);
  for (const [at, id] of [admitted, referred].entries())
    await caller.call('POST /api/check-ins/:id/name', { parts: [id], body: unseated[at] });
  const { waiting } = await caller.call('GET /api/calls');
  const face = waiting.find(({ id }: { id: string }) => id === admitted).reference.id;
  await caller.call('GET /api/faces/:id', { parts: [face] });
  await caller.call('POST /api/check-ins/:id/admit', { parts: [admitted], body: {} });
  await caller.call('POST /api/check-ins/:id/refer', { parts: [referred], body: { reason } });
  await caller.call('DELETE /api/check-ins/:id', { parts: [cleared] });
  await caller.call('POST /api/stand-ins/:id/check', { parts: [referred], body: { samePerson: true, note } });
  await caller.call('POST /api/check-in/close', { body: { seats } });
  return records.flags.undecidedProxies()[0].id;
}

export async function callCases(caller: Caller, { records, live, past }: Centre, id: string): Promise<void> {
  for (const state of caseStates) await caller.call('GET /api/cases', { query: { state }, variant: state });
  const filters = { 'last page': { page: 1e6 }, 'by name': { search: 'ma' }, 'by sitting': { sitting: past } };
  for (const [variant, filter] of Object.entries(filters))
    await caller.call('GET /api/cases', { query: { state: 'expired', ...filter }, variant });
  const [flag, parts, warrant] = [records.flags.get(id), [id], { reason, passphrase }];
  if (!flag) throw new Error('The case has gone');
  const megabyte = Buffer.alloc(2 ** 20);
  records.cases.attachClip(flag, { mode: 'avatar', start: 0, end: 30 }, megabyte);
  records.cases.attachClip(
    flag,
    { mode: 'plain', start: 0, end: 30 },
    await seal(records.sealingKeys.clipKey, megabyte),
  );
  for (const part of ['', '/context', '/hidden-clip']) await caller.call(`GET /api/cases/:id${part}`, { parts });
  for (const act of ['plain-clip', 'faces', 'pack'])
    await caller.call(`POST /api/cases/:id/${act}`, { parts, body: warrant });
  await caller.call('POST /api/cases/:id/decision', { parts, body: { decision: 'cleared', reason } });
  await caller.call('POST /api/cases/:id/reopen', { parts, body: { reason } });
  await caller.call('POST /api/cases/:id/hold', { parts, body: { held: true, reason } });
  const waiting = records.flags.inSitting(live).find(({ standing }) => standing.state === 'review');
  await caller.call('POST /api/cases/:id/refer', { parts: [waiting?.id], body: { reason } });

  await caller.call('GET /api/candidates', { query: { search: 'nobody at all' } });
  const isErasable = (candidate: string): boolean =>
    records.rosters.entries(live, candidate).length === 0 &&
    records.flags.ofCandidate(candidate).every(({ standing }) => standing.state !== 'referred');
  const person = [records.rosters.idsIn(past).find(isErasable)];
  await caller.call('POST /api/candidates/:id/export', { parts: person, body: { reason } });
  await caller.call('DELETE /api/candidates/:id', { parts: person });
}

/** These leave work going on in the background, so they come last. */
export async function callCohort(caller: Caller, { records, past }: Centre): Promise<void> {
  const [{ studentId }] = records.rosters.entries(past);
  await caller.call('POST /api/cohort/removal', { body: { studentId, capturesOnly: false } });
  await caller.call('POST /api/cohort/report', { status: 422, variant: 'refused: untrained' });
  const photos = zipSync({ [`${studentId}.jpg`]: await drawPhoto(looks[0]) });
  await caller.call('POST /api/cohort/photos', { query: { file: 'photos.zip' }, body: photos, watchMs: 4000 });
  await caller.call('GET /api/cohort', { variant: 'once', watchMs: 2000 });
}
