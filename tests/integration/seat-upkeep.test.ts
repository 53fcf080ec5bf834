import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { newDossier } from '../../agent/checkin/dossier.ts';
import { admitOffline } from '../../agent/checkin/offline-admission.ts';
import type { OpenSeat } from '../../agent/link/orders.ts';
import { isRenewalDue, keepRenewing } from '../../agent/renewal.ts';
import { inPersonRules } from '../../protocol/checkin.ts';
import { writeBody } from '../../protocol/checkin-bodies.ts';
import { sealClip } from '../../protocol/sealing.ts';
import type { Assignment } from '../../protocol/seat-messages.ts';
import { certifySeat, createAuthority, createSigningRequest } from '../../provisioning/certificates.ts';
import { limitWrites } from '../support/running-command.ts';
import { scratchFolder } from '../support/scratch.ts';
import { connectMqtt, openCentre, openLink, sampleFlag, travel } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

it('renews a certificate that is past half its life, saves it, and connects with it', async () => {
  const { hub } = await openCentre();
  const credentials = await hub.enrolSeat('A1');
  const days = (count: number) => Date.now() + count * 86_400_000;
  expect([190, 200].map((count) => isRenewalDue(credentials.cert, days(count), 'empty'))).toEqual([false, true]);
  expect([370, 380].map((count) => isRenewalDue(credentials.cert, days(count), 'taken'))).toEqual([false, true]);

  // Certificates are dated a day back, so one with half a day left is due.
  const old = (await certifySeat(
    await createAuthority(),
    'A1',
    (
      await createSigningRequest()
    ).signingRequest,
    0.5,
  )) as string;
  const [{ link }, credentialsFile, log] = [openLink(credentials), join(scratchFolder(), 'seat.json'), [] as string[]];
  onTestFinished(
    keepRenewing(link, { credentials: { ...credentials, cert: old }, credentialsFile }, log.push.bind(log)),
  );
  await eventually(() => expect(log).toEqual(['Renewed the certificate.']));
  const saved = JSON.parse(readFileSync(credentialsFile, 'utf8'));
  expect([saved.key === credentials.key, isRenewalDue(saved.cert, days(1), 'empty')]).toEqual([false, false]);
  await eventually(async () => expect(await link.ask('check-in-standing', { checkIn: randomUUID() })).not.toBeNull());
  await expect(connectMqtt(credentials.url, { ...credentials, clientId: 'A1' })).rejects.toThrow(/Not authorized/);
});

it.runIf(process.platform === 'linux')(
  'keeps every flag through a full disk, sheds the oldest clip, and records the gap',
  async () => {
    const centre = await openCentre();
    const { link, delivered } = await centre.seat();
    await centre.hub.close();
    const flags = [0, 1, 2, 3].map(() => sampleFlag());
    const send = async (flag: (typeof flags)[0]) => {
      link.sendFlag(flag);
      const span = { flagId: flag.id, start: flag.start, end: flag.start + 5 };
      link.sendSealedClip(await sealClip(link.assignment?.clipKey ?? '', { ...span, mp4: new Uint8Array(6_000_000) }));
    };
    await send(flags[0]);
    limitWrites(process.pid, 0);
    try {
      for (const flag of flags.slice(1)) await send(flag);
    } finally {
      limitWrites(process.pid, 'unlimited');
    }

    await centre.restart();
    await delivered();
    const { flags: store, cases } = centre.hub.records;
    const stored = flags.map(({ id }) => store.fromSeat('A1', id));
    expect(stored.map((flag) => flag && flag.plainClip !== null)).toEqual([true, false, true, true]);
    expect(cases.timeline(stored[1]?.id ?? '').map(({ detail }) => detail)).toContain("the seat's disk was full");
  },
);

it('holds a withdrawal through a restart, against a hub that has not heard of it, and sends no crop after it', async () => {
  const centre = await openCentre();
  const seat = await centre.seat();
  const before = seat.link.assignment as Assignment;
  await centre.hub.close();
  const { attempt } = before;
  const recheck = { recheck: randomUUID(), attempt, cause: 'random' as const, flags: [], at: 1 };
  void seat.link.submit('recheck', recheck, writeBody('recheck', { crops: [Buffer.from('crop')] }));
  const inPerson = { ...before, identity: 'in-person', rules: inPersonRules(before.rules) } as const;
  void seat.link.amendAssignment(inPerson, 'withdraw-consent', { attempt, at: Date.now() / 1000 });
  expect(seat.link.assignment).toEqual(inPerson);
  await seat.link.close();

  const { link, delivered } = openLink(seat.credentials, seat.directory);
  const told: unknown[] = [];
  link.on('assignment', (assignment) => told.push(assignment?.identity));
  expect(link.pending).toBe(1);
  await centre.restart();
  await delivered();
  expect([told, link.assignment]).toEqual([['in-person'], inPerson]);
  centre.hub.finishAttempt('A1');
  expect(await once(link, 'assignment')).toEqual([null]);
});

it('remembers that it is open, and delivers an admission without the hub ahead of its flags', async () => {
  const centre = await openCentre();
  const sitting = centre.sitting.id;
  await centre.hub.openCheckIn({ sitting, seats: ['A1'] });
  const [code, credentials] = [await centre.hub.offlineCode(sitting), await centre.hub.enrolSeat('A1')];
  const first = openLink(credentials);
  await once(first.link, 'assignment');
  await Promise.all([first.link.close(), centre.hub.close()]);

  const { link, delivered, receipts } = openLink(credentials, first.directory);
  await once(link, 'assignment');
  const told: unknown[] = [];
  link.on('assignment', (assignment) => told.push(assignment?.attempt));
  const checkIn = { id: randomUUID(), dossier: newDossier({ choice: 'declined', noticeVersion: 1 }, 0) };
  void admitOffline(link, link.vacancy as OpenSeat, checkIn, { code, studentId: '1', wrongCodes: 0 });
  const flag = sampleFlag({ kind: 'phone' });
  link.sendFlag(flag);
  await centre.restart();
  await delivered();
  expect([told, link.vacancy, receipts.map(({ refused }) => refused)]).toEqual([[checkIn.id], null, [null, null]]);
  expect(centre.hub.records.flags.fromSeat('A1', flag.id)?.attempt).toBe(checkIn.id);
});

it('says what to do once it has been revoked, or its certificate has expired', async () => {
  const centre = await openCentre();
  const { link } = await centre.seat();
  const problems: string[] = [];
  link.on('problem', (problem) => problems.push(problem));
  centre.hub.revokeBox('A1');
  await eventually(() => expect(problems.join()).toMatch(/was revoked.*invigil enrol/));
  await centre.hub.close();
  travel(10 * 365 * 86_400_000);
  await eventually(() => expect(problems.join()).toMatch(/has expired.*invigil enrol/));
});
