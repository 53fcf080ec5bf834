import { describe, expect, it } from 'vitest';
import { dayMs } from '../../../hub/cases/machine.ts';
import { applyRetention } from '../../../hub/vault/erasure.ts';
import type { AuditLine, AuditPage } from '../../../protocol/audit.ts';
import type { Verdict } from '../../../protocol/feed-messages.ts';
import type { Flag } from '../../../protocol/flag.ts';
import type { Attempt, CaseList } from '../../../protocol/staff.ts';
import type { FaceCrop } from '../../../vision/identity/crop.ts';
import { sessionAs } from '../../support/staff-client.ts';
import { openCentre, sampleFlag, travel } from '../../support/test-centre.ts';

const reason = 'A reason of some length';

async function openOffice() {
  const centre = await openCentre();
  const { hub, invitation } = centre;
  const { cases, flags } = hub.records;
  const [officer, admin] = [sessionAs(hub, 'officer'), sessionAs(hub, 'admin')];
  const query = (filter: object) => new URLSearchParams(filter as Record<string, string>);
  return {
    ...centre,
    officer,
    audit: (filter = {}): Promise<AuditPage> => admin.json('GET', `/audit?${query(filter)}`),
    list: (filter = {}): Promise<CaseList> => officer.json('GET', `/cases?${query(filter)}`),
    sit: (seat: string, name = `Candidate ${seat}`, sitting = centre.sitting.id) =>
      hub.seatCandidate({ sitting, seat, candidate: { studentId: `S-${seat}`, name } }),
    raise(attempt: Attempt, verdict?: Verdict, changes: Partial<Flag> = {}) {
      const flag = sampleFlag(changes);
      cases.report(attempt, flag, { seconds: 0, estimated: false });
      const id = flags.fromSeat(attempt.seat, flag.id)?.id ?? '';
      const proctor = { invitation: invitation.id, sitting: attempt.sitting };
      if (verdict) expect(cases.giveVerdict(proctor, { verdict, flags: [{ id, seen: null }] })).toBeNull();
      return id;
    },
  };
}

describe('the audit log', () => {
  it('is read by person, kind, subject and time, in words that name no candidate', async () => {
    const { hub, sitting, officer, audit, sit, raise } = await openOffice();
    const attempt = sit('A1', 'Zoé Marker');
    const id = raise(attempt, 'confirmed');
    const cutMs = Date.now() + 3_600_000;
    travel(2 * 3_600_000);
    await officer.ok('POST', `/cases/${id}/decision`, { decision: 'upheld', reason });
    hub.deleteSitting(hub.createSitting({ title: 'Mistake' }).id);

    const read = async (filter: object) =>
      (await audit(filter)).lines.map(({ who, event, subject }) => [who, event, subject?.words, subject?.within]);
    const ofCase = [`Case ${id.slice(0, 8)}`, sitting.title];
    const [decided, verdict] = [
      ['officer', 'case-decided', ...ofCase],
      ['Proctor: Proctor', 'verdict-given', ...ofCase],
    ];
    expect(await read({ subject: id })).toEqual([decided, verdict]);
    expect(await read({ who: 'Proctor: Proctor' })).toEqual([verdict]);
    expect(await read({ who: 'officer', event: 'verdict-given' })).toEqual([]);
    expect(await read({ subject: id, fromMs: cutMs })).toEqual([decided]);
    expect(await read({ subject: id, untilMs: cutMs })).toEqual([verdict]);
    expect((await read({ event: 'sitting-created' })).map(([, , words]) => words)).toEqual([
      'A deleted sitting',
      sitting.title,
    ]);
    const whole = JSON.stringify(await audit());
    for (const secret of ['Marker', 'S-A1', attempt.candidate, attempt.pseudonym]) expect(whole).not.toContain(secret);
    await expect(audit({ before: 'soon' })).rejects.toThrow(/422 Correct the value of before/);
  });

  it('pages without gap or repeat, and verifies across pages while a candidate is erased', async () => {
    const { hub, audit, sit } = await openOffice();
    const { records } = hub;
    const { candidate } = sit('A1');
    hub.finishAttempt('A1');
    // One moment for all, so that only the position tells them apart.
    travel(0);
    records.atomically(() => {
      for (let at = 0; at < 1200; at++)
        records.audit.record(at % 5 ? 'one' : 'other', 'signed-in', { candidate, note: `${at}` });
    });
    const lines: AuditLine[] = [];
    for (let more = true; more; ) {
      const page = await audit({ who: 'other', before: lines.at(-1)?.position ?? '' });
      lines.push(...page.lines);
      more = page.more;
    }
    expect(lines.map(({ note }) => Number(note))).toEqual(Array.from({ length: 240 }, (_, at) => 1195 - 5 * at));

    const verifying = records.audit.verifyInBackground();
    hub.eraseCandidate(candidate);
    expect(await verifying).toEqual({ intact: true, head: records.audit.head() });
    records.database.exec("UPDATE audit SET actor = 'someone' WHERE position = 1100");
    expect(await records.audit.verifyInBackground()).toEqual({ intact: false, problem: 'entry 1100 has been edited' });
  });
});

describe('cases', () => {
  it('are decided with their repeats, all or none, and counted so in the report', async () => {
    const { hub, sitting, officer, sit, raise } = await openOffice();
    const [attempt, neighbour] = [sit('A1'), sit('A2')];
    const { group } = sampleFlag();
    const [first, second, third] = [1, 2, 3].map(() => raise(attempt, 'confirmed', { group }));
    const dismissed = raise(attempt, 'dismissed', { group });
    const [phone, theirs] = [
      raise(attempt, 'cannot-tell', { kind: 'phone' }),
      raise(neighbour, 'confirmed', { group }),
    ];
    raise(neighbour, undefined, { kind: 'phone' });
    const decide = (id: string, decision: string, repeats: string[] = []) =>
      officer.ok('POST', `/cases/${id}/decision`, { decision, reason, repeats });
    const outcomes = async () => {
      const { headings, rows } = await officer.json('GET', `/sittings/${sitting.id}/reports/flag-rates`);
      const columns = ['Flags', 'Dismissed', 'Confirmed', 'To decide', 'Cleared', 'Upheld'];
      return Object.fromEntries(
        rows.map((row: unknown[]) => [row[1], columns.map((name) => row[headings.indexOf(name)])]),
      );
    };

    expect((await officer.json('GET', `/cases/${first}`)).repeats).toEqual([second, third]);
    for (const stranger of [dismissed, phone, theirs])
      await expect(decide(first, 'cleared', [second, stranger])).rejects.toThrow(/Nothing was decided/);
    await expect(decide(dismissed, 'cleared', [first])).rejects.toThrow(/not at a stage/);
    expect((await outcomes()).All).toEqual([7, 1, 4, 5, 0, 0]);
    const { figures } = await officer.json('GET', `/sittings/${sitting.id}/reports/flag-rates`);
    expect(figures).toContainEqual(['Still with proctors', 1]);

    await decide(first, 'cleared', [second, third]);
    await decide(phone, 'upheld');
    expect(await outcomes()).toEqual({
      All: [7, 1, 4, 1, 3, 1],
      'gaze off screen': [5, 1, 4, 1, 3, 0],
      phone: [2, 0, 0, 0, 0, 1],
      A1: [5, 1, 3, 0, 3, 1],
    });
    expect(hub.records.audit.about('subject', third).at(-1)).toMatchObject({
      actor: 'officer',
      note: `cleared: ${reason}`,
    });
    await officer.ok('POST', `/cases/${second}/reopen`, { reason });
    expect((await outcomes()).All).toEqual([7, 1, 4, 2, 2, 1]);
  });

  it('are listed by page, sitting and name, with counts that follow verdicts and erasure', async () => {
    const { hub, list, sit, raise } = await openOffice();
    const law = hub.createSitting({ title: 'Law' });
    const [zoe, other] = [sit('A1', 'Zoé Émery'), sit('A2', 'Someone Else', law.id)];
    const hers = hub.records.atomically(() => Array.from({ length: 60 }, () => raise(zoe, 'dismissed')));
    const theirs = [raise(other, 'dismissed'), raise(other, 'confirmed')];
    const ids = async (filter: object) => (await list({ state: 'dismissed', ...filter })).cases.map(({ id }) => id);

    expect([...(await ids({})), ...(await ids({ page: 1 }))]).toEqual([...hers, theirs[0]].reverse());
    expect(await list({ state: 'dismissed', page: 99 })).toMatchObject({
      page: 1,
      counts: { dismissed: 61, referred: 1 },
    });
    expect(await ids({ sitting: law.id })).toEqual([theirs[0]]);
    expect((await list({ search: 'EMERY, zoe' })).counts).toEqual({ dismissed: 60 });
    expect(await ids({ search: 'zoe', sitting: law.id })).toEqual([]);
    await expect(list({ state: 'lost' })).rejects.toThrow(/422/);
    hub.finishAttempt('A1');
    hub.eraseCandidate(zoe.candidate);
    expect((await list()).counts).toEqual({ dismissed: 1, referred: 1 });
  });
});

it('applies retention past one batch, and keeps what an open case needs', async () => {
  const { hub, sitting, sit, raise } = await openOffice();
  const { records } = hub;
  const photo = { embedding: new Float32Array(128), quality: { score: 1, problem: null }, source: 'import' } as const;
  const people = Array.from({ length: 45 }, (_, at) => ({ studentId: `S-A${at}`, name: `Candidate A${at}` }));
  records.atomically(() => {
    records.rosters.add(sitting.id, people);
    for (const at of people.keys()) {
      const attempt = sit(`A${at}`);
      const { id, candidate } = attempt;
      records.vault.put({ candidate, attempt: id, kind: 'crop', extension: 'jpg' }, Buffer.of(1));
      if (at < 2) for (const _ of [1, 2]) records.faceStore.add(candidate, photo, Buffer.of(1) as FaceCrop);
      if (at === 0) raise(attempt, 'confirmed');
      hub.finishAttempt(`A${at}`);
    }
  });
  const after = async (days: number) => {
    travel(days * dayMs);
    await applyRetention(records);
    const crops = records.database.prepare("SELECT count(*) FROM blobs WHERE kind = 'crop'").pluck().get();
    return { crops, ...records.sittings.tally(sitting.id) };
  };
  expect(await after(29)).toEqual({
    crops: 45,
    listed: 45,
    withSeat: 0,
    withPhoto: 2,
    sat: 45,
    seated: 0,
    toDecide: 1,
  });
  expect(await after(2)).toMatchObject({ crops: 1, listed: 45, withPhoto: 2, sat: 45 });
  expect(await after(700)).toMatchObject({ crops: 1, listed: 1, withPhoto: 1, sat: 1, toDecide: 1 });
  expect(records.audit.verify().intact).toBe(true);
});

it('serves assets compressed and for good, and nothing outside them', async () => {
  const { officer } = await openOffice();
  const page = await officer.raw('GET', '/');
  const [script] = /\/assets\/[^"]+\.js/.exec(await page.text()) ?? [''];
  const [small, plain] = await Promise.all(
    ['br, gzip', 'identity'].map((accepted) => officer.raw('GET', script, undefined, { 'accept-encoding': accepted })),
  );
  expect([small, plain].map(({ headers }) => headers.get('content-encoding'))).toEqual(['gzip', null]);
  expect([page, small].map(({ headers }) => headers.get('cache-control'))).toEqual([
    'no-store',
    expect.stringContaining('immutable'),
  ]);
  expect(await small.text()).toBe(await plain.text());
  for (const path of ['/assets/none.js', '/assets/..%2Fstaff%2Findex.html', '/assets/'])
    expect((await officer.raw('GET', path)).status, path).toBe(404);
});
