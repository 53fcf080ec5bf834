import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { caseFile } from '../../../hub/cases/evidence.ts';
import { dayMs } from '../../../hub/cases/machine.ts';
import { importRoster, previewRoster } from '../../../hub/checkin/roster-import.ts';
import { outageAfterMs } from '../../../hub/day/outages.ts';
import { sittingList } from '../../../hub/day/views.ts';
import { parseRoster } from '../../../hub/roster/roster-file.ts';
import { applyRetention } from '../../../hub/vault/erasure.ts';
import { readSeatClock } from '../../../protocol/clock.ts';
import { sessionAs } from '../../support/staff-client.ts';
import { classOf, healthy, plugIn } from '../../support/staff-room.ts';
import { bytesIn, monitoring, openCentre, openLink, sampleFlag, travel, watchFeed } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

const [ada, ben, cy] = classOf(3);
const now = () => Date.now() / 1000;
const site = { url: 'https://moodle.example.edu/quiz', hosts: ['login.example.edu'] };

async function openSitting(plan = {}) {
  const [startsAt, endsAt] = [now() - 600, now() + 3000];
  const centre = await openCentre({}, { startsAt, endsAt, site, ...plan });
  const [{ hub }, sitting] = [centre, centre.sitting.id];
  await hub.addCandidates(sitting, [ada, ben, cy]);
  const boxes = await plugIn(hub, ['A1', 'A2', 'A3']);
  const attempts = [ada, ben].map((candidate, at) => hub.seatCandidate({ sitting, seat: `A${at + 1}`, candidate }));
  const exam = (seat: string) => boxes[seat].link.assignment?.exam;
  await eventually(() => expect(exam('A1') && exam('A2')).toBeTruthy());
  const idOf = ({ studentId }: typeof ada) => centre.hub.records.candidates.byStudentId(studentId)?.id ?? '';
  return { centre, hub, sitting, boxes, attempts, exam, endsAt, idOf };
}

it('keeps the quiz password encrypted, and from everyone until they are seated and the sitting has started', async () => {
  const { centre, hub, sitting, boxes, exam } = await openSitting({
    quizPassword: 'open-sesame',
    startsAt: now() + 600,
  });
  await hub.openCheckIn({ sitting, seats: ['A3'] });
  hub.updateSitting(sitting, { ...centre.sitting, title: 'Renamed' });
  await eventually(() => expect(exam('A1')).toMatchObject({ title: 'Renamed', site, quizPassword: null }));
  travel(601_000);
  await eventually(() => expect(exam('A1')?.quizPassword).toBe('open-sesame'));
  const staffSees = await sessionAs(hub, 'officer').json('GET', `/sittings/${sitting}`);
  expect(JSON.stringify([staffSees, boxes.A3.link.vacancy])).not.toContain('open-sesame');
  expect(bytesIn(centre.directory).includes('open-sesame')).toBe(false);
  hub.updateSitting(sitting, { ...centre.sitting, quizPassword: '' });
  await eventually(() => expect(exam('A1')?.quizPassword).toBeNull());
  expect(() => hub.updateSitting(sitting, { ...centre.sitting, hiding: 'blur' })).toThrow(/cannot change/);
  expect(() => hub.updateSitting(sitting, { title: 'X', startsAt: 20, endsAt: 10 })).toThrow(/end after it starts/);
  expect(() => hub.deleteSitting(sitting)).toThrow(/is kept/);
});

it('tells each seat its own time, pauses and messages, also after a restart, and proctors only "paused"', async () => {
  const { centre, hub, sitting, exam, endsAt, idOf, attempts } = await openSitting();
  const feed = await watchFeed(centre.invitation);
  hub.accommodate(sitting, { candidate: idOf(ada), extraMinutes: 20 });
  hub.grantTime(sitting, { minutes: 5 });
  hub.recordTimeLost(sitting, { seat: 'A2', minutes: 3, note: 'Network', giveBack: true });
  hub.sendMessage(sitting, { text: 'To all' });
  hub.sendMessage(sitting, { seat: 'A2', text: 'To one' });
  for (const _ of [1, 2]) hub.startBreak('A1');
  await eventually(() => {
    expect(exam('A1')).toMatchObject({
      endsAt: endsAt + 25 * 60,
      pause: { kind: 'break' },
      messages: [{ minutes: 20, to: 'candidate' }, { minutes: 5, to: 'room' }, { text: 'To all' }],
    });
    expect(exam('A2')).toMatchObject({
      endsAt: endsAt + 8 * 60,
      pause: null,
      messages: [{ minutes: 5 }, { minutes: 3, to: 'candidate' }, { to: 'room' }, { to: 'candidate' }],
    });
    const states = Object.fromEntries(feed.wall()?.candidates.map(({ pseudonym, state }) => [pseudonym, state]) ?? []);
    expect(attempts.map(({ pseudonym }) => states[pseudonym])).toEqual(['paused', 'monitoring']);
  });
  expect(JSON.stringify(exam('A2'))).not.toMatch(/Network|time lost/);
  expect(feed.messages.map(({ payload }) => String(payload)).join()).not.toMatch(/example\.edu|To one|To all/);
  expect(() => hub.grantTime(sitting, { seat: 'A3', minutes: 5 })).toThrow(/Nobody is at seat A3/);
  expect(() => hub.grantTime(sitting, { seat: 'A1', minutes: -26 })).toThrow(/Only 25 min were granted/);
  expect(() => hub.grantTime(sitting, { minutes: -6 })).toThrow(/Only 5 min/);
  const { entries } = await sessionAs(hub, 'officer').json('GET', `/sittings/${sitting}/roster`);
  expect(entries).toMatchObject([
    { extraMinutes: 20, grantedMinutes: 5 },
    { grantedMinutes: 8 },
    { grantedMinutes: 5 },
  ]);

  hub.endBreak('A1');
  hub.pauseRoom(sitting);
  await eventually(() => expect(exam('A2')?.pause?.kind).toBe('room'));
  const since = exam('A2')?.pause?.since ?? 0;
  travel(since * 1000 + 120_000 - Date.now());
  await centre.restart();
  centre.hub.resumeRoom(sitting);
  await eventually(() => expect(exam('A2')?.endsAt).toBeCloseTo(endsAt + 10 * 60, 1));
  expect(exam('A1')?.pause).toBeNull();
  expect(centre.hub.report(sitting, 'incidents').rows.map((row) => row[6])).toContain('The hub was down');
});

it("moves an attempt, and takes the old seat's earlier flags but not its later word", async () => {
  const { centre, hub, sitting, boxes } = await openSitting();
  const old = await centre.seat('B1', sitting, cy);
  const { id, pseudonym, candidate } = old.attempt;
  await hub.close();
  const [earlier, later] = [sampleFlag({ start: now() }), sampleFlag({ start: now() + 60, kind: 'absent' })];
  for (const flag of [earlier, later]) old.link.sendFlag(flag);
  await old.link.submit('finish-attempt', { attempt: id, at: readSeatClock().at });
  await old.link.close();
  await centre.restart();

  expect(() => centre.hub.moveSeat('B1', 'A1')).toThrow(/occupied/);
  expect(() => centre.hub.moveSeat('B1', 'Z9')).toThrow(/No box is enrolled/);
  centre.hub.moveSeat('B1', 'A3');
  await eventually(() => expect(boxes.A3.link.assignment?.attempt).toBe(id));
  const back = openLink(old.credentials, old.directory);
  await back.delivered();
  await eventually(() => expect(back.link.assignment).toBeNull());
  expect(centre.hub.records.flags.ofCandidate(candidate)).toMatchObject([{ pseudonym, reported: { id: earlier.id } }]);
  expect(centre.hub.attempts().filter(({ seat }) => seat === 'A3')).toMatchObject([{ id, pseudonym }]);
  const [flag] = centre.hub.records.flags.ofCandidate(candidate);
  expect(caseFile(centre.hub.records, flag.id).seat).toBe('B1');
});

it('lets no move or second attempt put off the flags, and tells only the seat just left where they went', async () => {
  const { hub, sitting, boxes, attempts, exam } = await openSitting();
  const [{ id: attempt, startedMs }] = attempts;
  const partingAt = async (seat: string) => (await boxes[seat].link.ask('explain-parting', { attempt }))?.parting;
  hub.moveSeat('A1', 'A3');
  await eventually(() => expect(exam('A3')?.beginsBy).toBe(startedMs / 1000 + 300));
  expect([await partingAt('A1'), await partingAt('A2')]).toEqual([{ why: 'moved', seat: 'A3' }, null]);

  for (const _ of [1, 2]) await boxes.A3.link.submit('begin-exam', { attempt, at: readSeatClock().at });
  await boxes.A3.delivered();
  expect(hub.records.log.inSitting(sitting).filter(({ kind }) => kind === 'exam-begun')).toHaveLength(1);
  hub.finishAttempt('A3');
  hub.seatCandidate({ sitting, seat: 'A1', candidate: ada });
  await eventually(() => expect([exam('A1')?.beginsBy, exam('A2')?.beginsBy === 0]).toEqual([0, false]));
  expect(await partingAt('A3')).toEqual({ why: 'ended' });
  travel(6 * 60_000);
  expect([await partingAt('A1'), await partingAt('A3')]).toEqual([null, null]);
});

it('imports a long roster whole or not at all, whatever happens while it gives way to the seats', async () => {
  const { hub, sitting } = await openCentre();
  const { records } = hub;
  const roster = { candidates: classOf(4100), problems: [] };
  const doomed = hub.createSitting({ title: 'By mistake' }).id;
  const importing = importRoster(records, 'officer', { sitting: doomed }, roster);
  await setImmediate();
  hub.deleteSitting(doomed);
  await expect(importing).rejects.toThrow(/sitting/);
  expect(records.rosters.everyone()).toEqual([]);

  const twice = [1, 2].map(() => importRoster(records, 'officer', { sitting: sitting.id }, roster));
  expect(await Promise.all(twice)).toMatchObject([{ added: 4100 }, { added: 0, kept: 4100 }]);
  const [{ id: candidate }] = records.candidates.search(`AMARA ${ada.studentId}`);
  const blob = records.vault.put({ candidate, kind: 'note', extension: 'txt' }, Buffer.from('theirs'));
  expect(String(records.vault.read(blob))).toBe('theirs');
});

it('takes a raised hand once, lets the candidate finish, and logs time unmonitored', async () => {
  const { hub, sitting, boxes, attempts, exam } = await openSitting();
  const hand = { id: randomUUID(), attempt: attempts[0].id, raised: true, at: readSeatClock().at };
  const open = () => hub.roomView(sitting).log.filter(({ untilMs }) => untilMs === null);
  await boxes.A2.link.submit('raise-hand', { ...hand, id: randomUUID() });
  await boxes.A1.link.submit('raise-hand', hand);
  await Promise.all([boxes.A1.delivered(), boxes.A2.delivered()]);
  expect(open()).toMatchObject([{ id: hand.id, kind: 'hand', seat: 'A1' }]);
  hub.lowerHand('A1');
  await boxes.A1.link.submit('raise-hand', hand);
  await boxes.A1.delivered();
  expect([open(), exam('A1')?.handRaised]).toEqual([[], false]);

  await boxes.A1.link.submit('finish-attempt', { attempt: attempts[0].id, at: readSeatClock().at });
  await eventually(() => expect(hub.attempts()).toMatchObject([{ seat: 'A2' }]));
  boxes.A2.status = { ...monitoring, state: 'camera-fault' };
  await eventually(() => expect(hub.attempts()[0].presence.cause).toBe('camera-fault'));
  await eventually(() => {
    travel(outageAfterMs);
    expect(open()).toMatchObject([{ kind: 'outage', seat: 'A2', text: 'Camera fault' }]);
  });
  boxes.A2.status = monitoring;
  await eventually(() => expect(open()).toEqual([]));
});

it('asks each seat how it is, and forgets the answers when the exam moves', async () => {
  const { centre, hub, sitting, boxes } = await openSitting();
  await hub.enrolSeat('A4');
  boxes.A2.readiness = { ...healthy, temperatureCelsius: 85, displays: null };
  boxes.A3.readiness = { ...healthy, reach: [{ host: 'login.example.edu', reached: false }] };
  expect(await hub.checkReadiness(sitting)).toMatchObject([
    { seat: 'A1', state: 'ready', findings: { exam: { value: 'Reached' }, provider: { value: 'cpu' } } },
    { seat: 'A2', state: 'warning', findings: { displays: { level: 'unknown' } } },
    { seat: 'A3', state: 'fault', findings: { exam: { fix: expect.stringContaining('login.example.edu') } } },
    { seat: 'A4', state: 'offline' },
  ]);
  hub.updateSitting(sitting, { ...centre.sitting, site: { url: 'https://canvas.example.edu/' } });
  expect(hub.readiness(sitting)[0].state).toBe('unchecked');
});

it('keeps seats and arrangements through another import, and accounts for everyone at the end', async () => {
  const { hub, sitting, idOf } = await openSitting();
  expect(hub.assignSeats(sitting, { seats: ['A1', 'A2'] })).toBe(1);
  hub.accommodate(sitting, { candidate: idOf(ada), extraMinutes: 15 });
  const candidates = [{ ...ada, name: 'Amara Renamed' }, ben, cy];
  const lines = ['Class list', 'ID,Name', ...candidates.map(({ studentId, name }) => `${studentId},${name}`)];
  const file = await parseRoster(Buffer.from(lines.join('\n')), 'class.csv');
  expect(previewRoster(hub.records, sitting, file).renamings).toEqual([{ ...candidates[0], was: ada.name, row: 3 }]);
  await hub.addCandidates(sitting, candidates);
  expect(hub.records.rosters.entry(sitting, idOf(ada))).toMatchObject({ seat: 'A1', extraMinutes: 15 });
  const attendance = () => hub.report(sitting, 'attendance').rows.map((row) => row[2]);
  hub.markNoShow(sitting);
  expect(attendance()).toEqual(['Seated, late', 'Seated, late', 'No-show']);
  expect(() => hub.markNoShow(sitting, { candidate: idOf(ada) })).toThrow(/have been admitted/);
  hub.recordLateArrival(sitting, { candidate: idOf(cy) });
  hub.markNoShow(sitting);
  expect(attendance()[2]).toBe('Arrived, not seated, late');
  hub.markNoShow(sitting, { candidate: idOf(cy) });
  const invigilator = sessionAs(hub, 'invigilator');
  const admit = (name: string) => invigilator.ok('POST', '/seats', { sitting, seat: 'A3', candidate: { ...cy, name } });
  await expect(admit('Someone Else')).rejects.toThrow(`belongs to ${cy.name}`);
  await admit('chloe specimen');
  hub.endSitting(sitting);
  expect(hub.roomView(sitting).sitting).toMatchObject({ phase: 'after', counts: { finished: 3, noShows: 0 } });

  const spare = hub.createSitting({ title: 'By mistake' }).id;
  await hub.addCandidates(spare, [ada]);
  await hub.openCheckIn({ sitting: spare, seats: ['A1'] });
  hub.inviteProctor(spare);
  const later = hub.createSitting({ title: 'Planned since' }).id;
  expect(sittingList(hub.records, 1)).toMatchObject({ sittings: [{ id: later }, { id: spare }], more: true });
  for (const id of [spare, later]) hub.deleteSitting(id);
  expect(hub.records.sittings.all()).toHaveLength(1);
});

it("exports, erases and expires a sitting's log with the people in it", async () => {
  const { centre, hub, sitting, idOf } = await openSitting();
  hub.finishAttempt('A1');
  hub.noteIncident(sitting, { candidate: idOf(ada), note: 'Felt faint' });
  hub.noteIncident(sitting, { seat: 'A2', note: 'Dropped a pen' });
  hub.noteIncident(sitting, { note: 'Drilling next door' });
  hub.recordLateArrival(sitting, { candidate: idOf(cy), note: 'Missed the bus' });
  hub.endSitting(sitting);
  const zip = await sessionAs(hub, 'officer').bytes('POST', `/candidates/${idOf(ada)}/export`, {
    reason: 'They asked for it',
  });
  const exported = String(Buffer.from(unzipSync(zip)['candidate.json']));
  const notes = ['Felt faint', 'Dropped a pen', 'Drilling next door', 'Missed the bus'];
  expect(notes.filter((note) => exported.includes(note))).toEqual(['Felt faint']);
  const onDisk = () => notes.filter((note) => bytesIn(centre.directory).includes(note));
  for (const person of [ada, cy]) hub.eraseCandidate(idOf(person));
  expect(onDisk()).toEqual(['Dropped a pen', 'Drilling next door']);
  travel(731 * dayMs);
  await applyRetention(hub.records);
  expect(onDisk()).toEqual([]);
  expect(hub.records.audit.verify().intact).toBe(true);
});
