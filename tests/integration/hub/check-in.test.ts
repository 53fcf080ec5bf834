import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { zipSource } from '../../../hub/identity/photo-source.ts';
import { readSeatClock } from '../../../protocol/clock.ts';
import { drawCardFace } from '../../../rehearsal/cards/card-face.ts';
import { Dice } from '../../../rehearsal/chance.ts';
import { agreed, openCheckInCentre, passed, people, photoOf } from '../../support/check-in-centre.ts';
import { newStaff } from '../../support/staff-client.ts';
import { travel } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

const { ada, ben, cy } = people;

describe('check-in at a seat', () => {
  it('admits a match with liveness once, however often each request comes, and stores no plain face', async () => {
    const centre = await openCheckInCentre();
    const { hub, sitting } = centre;
    hub.accommodate(sitting.id, { candidate: centre.candidateOf(ada), detectorsOff: ['gaze-off-screen'] });
    const seat = await centre.box('A1');
    await seat.begin();
    expect(await seat.scan('20249999')).toMatchObject({ step: 'unidentified' });
    expect(await seat.scan(ada.studentId)).toMatchObject({ step: 'face', needsPortrait: false });
    expect(await seat.type(ben.studentId)).toMatchObject({ step: 'face' });
    expect(await Promise.all([seat.show(ada), seat.show(ada)])).toMatchObject([
      { step: 'admitted' },
      { step: 'admitted' },
    ]);
    expect(seat.link.assignment).toMatchObject({
      attempt: seat.id,
      identity: 'rechecked',
      rules: { detectorsOff: ['gaze-off-screen'] },
    });
    expect(await seat.ask('begin-check-in', { consent: agreed })).toMatchObject({ step: 'admitted' });
    expect(hub.attempts()).toMatchObject([{ id: seat.id, candidate: centre.candidateOf(ada) }]);
    expect(centre.events(seat.id)).toEqual(['Seat A1: consent-recorded', 'Hub: checked-in']);

    const other = await centre.box('A2');
    other.id = seat.id;
    expect(await other.step()).toBe('over');
    const blobs = hub.records.vault.list(centre.candidateOf(ada));
    expect(blobs.filter(({ attempt }) => attempt === seat.id)).toHaveLength(4);
    const files = readdirSync(centre.directory).map((name) => readFileSync(join(centre.directory, name)));
    for (const { id } of blobs) {
      const middle = hub.records.vault.read(id)?.subarray(300, 340) as Buffer;
      expect(files.some((file) => file.includes(middle))).toBe(false);
    }
    expect(centre.log).toEqual([]);
  });

  it('leaves a stand-in, a failed challenge and a second seat to an invigilator, who sees both faces', async () => {
    const centre = await openCheckInCentre();
    const [seat, second, staff] = [
      await centre.box('A1'),
      await centre.box('A2'),
      await newStaff(centre.hub, 'invigilator'),
    ];
    const waiting = async () => (await staff.json('GET', '/calls')).waiting;
    expect(await seat.checkIn(ada, ben)).toMatchObject({ step: 'invigilator' });
    const [call] = await waiting();
    expect(call).toMatchObject({
      hold: 'face-mismatch',
      seat: 'A1',
      person: { name: ada.name },
      reference: { role: 'on-file' },
    });
    for (const { id } of [call.reference, call.shown])
      expect((await staff.bytes('GET', `/faces/${id}`)).readUInt16BE()).toBe(0xffd8);
    await staff.ok('DELETE', `/check-ins/${seat.id}`);
    expect(await seat.step()).toBe('over');
    expect(centre.kindsHeld(ada)).toEqual(['enrolled-face', 'enrolled-photo']);
    await expect(staff.ok('GET', `/faces/${call.reference.id}`)).rejects.toThrow(/no longer/);

    await seat.begin();
    await seat.type(ada.studentId);
    await seat.show(ada, { ...passed, outcome: 'failed' });
    expect(await waiting()).toMatchObject([{ hold: 'liveness' }]);
    // After two setbacks, starting again does not get round the invigilator.
    await seat.checkIn(ada);
    expect(await waiting()).toMatchObject([{ id: seat.id, hold: 'too-many-tries' }]);
    await staff.ok('POST', `/check-ins/${seat.id}/admit`, {});
    expect(await seat.step()).toBe('admitted');
    expect(centre.events(seat.id).at(-1)).toBe('invigilator: checked-in');

    await second.begin();
    await second.type(ada.studentId);
    expect(await waiting()).toMatchObject([{ hold: 'already-seated', seatedAt: 'A1' }]);
    await second.checkIn(cy, ada);
    expect(await waiting()).toMatchObject([{ hold: 'same-face', sameFaceAt: 'A1' }]);
    await staff.ok('POST', `/check-ins/${second.id}/name`, { studentId: ada.studentId });
    await staff.ok('POST', `/check-ins/${second.id}/admit`, {});
    expect(centre.hub.attempts()).toMatchObject([{ seat: 'A2', candidate: centre.candidateOf(ada) }]);
    expect(centre.kindsHeld(cy)).toEqual([]);
  });

  it('lets a doubted candidate sit and refers them, without ending the attempt of the same number', async () => {
    const centre = await openCheckInCentre();
    const { hub } = centre;
    const [seat, second, desk] = [await centre.box('A1'), await centre.box('A2'), await centre.box('R', 'reception')];
    const reason = 'Not the person on the photo';
    await desk.checkIn(ada, ben);
    expect(() => hub.referCheckIn(desk.id, reason)).toThrow(/none begins at reception/);
    await seat.checkIn(ada, ben);
    hub.referCheckIn(seat.id, reason, 'invigilator');
    expect(await seat.step()).toBe('admitted');
    expect(hub.invigilation.standIns()).toMatchObject([
      { seat: 'A1', reference: { role: 'on-file' }, shown: { role: 'check-in' } },
    ]);
    await second.checkIn(ada);
    hub.referCheckIn(second.id, reason, 'invigilator');
    expect(hub.attempts().map(({ seat }) => seat)).toEqual(['A1', 'A2']);
  });

  it('applies accommodations to one who is seated already or by hand, and monitors them throughout', async () => {
    const centre = await openCheckInCentre();
    const { hub, sitting } = centre;
    const seat = await centre.box('A1');
    await seat.checkIn(ada);
    seat.keepSending();
    await eventually(() => expect(hub.attempts()[0].presence.state).toBe('monitoring'));
    const rules = { detectorsOff: ['movement' as const] };
    for (const person of [ada, ben]) hub.accommodate(sitting.id, { candidate: centre.candidateOf(person), ...rules });
    expect(hub.attempts()).toMatchObject([{ rules, presence: { state: 'monitoring' } }]);
    await eventually(() => expect(seat.link.assignment).toMatchObject({ rules }));
    expect(hub.seatCandidate({ sitting: sitting.id, seat: 'A2', candidate: ben })).toMatchObject({ rules });
  });

  it("trusts a card's portrait only when that card gave the number", async () => {
    const centre = await openCheckInCentre();
    const seat = await centre.box('A1');
    const card = (await drawCardFace(cy, 'plain', new Dice(1))).encodeSync('jpeg', 90);
    await seat.begin();
    expect(await seat.type(cy.studentId)).toMatchObject({ step: 'face', needsPortrait: true });
    await seat.show(cy, passed, card);
    expect(centre.hub.waitingCheckIns()).toMatchObject([{ hold: 'no-photo', reference: { role: 'portrait' } }]);
    await seat.begin();
    await seat.scan(cy.studentId);
    expect(await seat.show(cy, passed, card)).toMatchObject({ step: 'admitted' });
  });

  it('bounds wrong numbers over all check-ins at a box, and lets staff admit someone off the roster', async () => {
    const centre = await openCheckInCentre([]);
    const seat = await centre.box('A1');
    const steps = [];
    for (let guess = 0; guess < 12; guess++) {
      await seat.begin();
      steps.push((await seat.type(`7000${guess}`))?.step);
    }
    expect(steps.slice(0, 8)).toEqual(Array(8).fill('unidentified'));
    expect(steps.at(-1)).toBe('invigilator');
    expect(() => centre.hub.admitCheckIn(seat.id)).toThrow(/Nobody is named/);
    expect(() => centre.hub.nameCheckIn(seat.id, { studentId: '555' })).toThrow(/not on the roster/);
    centre.hub.nameCheckIn(seat.id, { studentId: '555', name: 'Late Entry' });
    centre.hub.admitCheckIn(seat.id);
    // With no check-in face, the first good one stands in for it.
    expect(await seat.recheck(await centre.cropsOf(ada))).toBe('not-possible');
    expect(await seat.recheck(await centre.cropsOf(ben))).toBe('mismatch');
  });
});

describe('reception', () => {
  it('hands out a code that works once, for a while, and the seat matches the face again', async () => {
    const centre = await openCheckInCentre();
    const [desk, seat, other] = [await centre.box('R', 'reception'), await centre.box('A1'), await centre.box('A2')];
    const redeem = (box: typeof seat, code: string) => box.ask('redeem-code', {}, { code });
    const [first, second] = [await desk.checkIn(ada), await desk.checkIn(ben)];
    expect(centre.hub.attempts()).toEqual([]);
    expect(await redeem(seat, 'AAA-AAA')).toMatchObject({ step: 'unidentified' });
    expect(await redeem(seat, first.code.toLowerCase())).toMatchObject({ step: 'face' });
    expect(await redeem(other, first.code)).toMatchObject({ step: 'unidentified' });
    expect(await seat.show(ada)).toMatchObject({ step: 'admitted' });

    await redeem(other, second.code);
    await other.show(cy);
    expect(centre.hub.waitingCheckIns()).toMatchObject([{ hold: 'face-mismatch', reference: { role: 'reception' } }]);
    const late = await desk.checkIn(ben);
    travel(16 * 60_000);
    other.id = randomUUID();
    expect(await redeem(other, late.code)).toMatchObject({ step: 'unidentified' });
    centre.hub.closeCheckIn(['A2']);
    expect(centre.kindsHeld(ben)).toEqual(['enrolled-face', 'enrolled-photo']);
  });
});

describe('consent', () => {
  it('declined or withdrawn leaves no embedding or crop, and no face-based flag', async () => {
    const centre = await openCheckInCentre();
    const { hub } = centre;
    const [seat, other] = [await centre.box('A1'), await centre.box('A2')];
    const inPerson = {
      identity: 'in-person',
      rules: { detectorsOff: expect.arrayContaining(['absent', 'gaze-off-screen']) },
    };
    expect(await other.checkIn(ben, ben, { ...agreed, choice: 'declined' })).toMatchObject({ step: 'invigilator' });
    expect(hub.waitingCheckIns()).toMatchObject([{ hold: 'in-person', shown: null, reference: { role: 'on-file' } }]);
    hub.admitCheckIn(other.id);
    await eventually(() => expect(other.link.assignment).toMatchObject(inPerson));
    expect(centre.kindsHeld(ben)).toEqual(['set-aside-photo']);
    hub.cohort.import('admin', zipSource(zipSync({ [`${ben.studentId}.jpg`]: await photoOf(ben) }), 'again.zip'));
    await eventually(async () =>
      expect((await hub.cohort.view()).job).toMatchObject({ running: false, failed: false }),
    );
    expect(hub.records.vault.list(centre.candidateOf(ben))).toMatchObject([{ kind: 'set-aside-photo' }]);

    await seat.checkIn(ada, ada, { ...agreed, keepCapture: true });
    for (const _ of [1, 2]) await seat.link.submit('withdraw-consent', { attempt: seat.id, at: readSeatClock().at });
    expect(await seat.recheck(await centre.cropsOf(cy))).toBe('not-possible');
    expect(seat.link.assignment).toMatchObject(inPerson);
    expect(centre.events(seat.id).filter((event) => event.endsWith('withdrawn'))).toHaveLength(1);
    expect(hub.waitingCheckIns()).toMatchObject([{ seat: 'A1', hold: 'withdrew' }]);
    hub.clearCheckIn(seat.id);
    hub.finishAttempt('A1');
    await hub.cohort.fileCaptures();
    expect(centre.kindsHeld(ada)).toEqual(['set-aside-photo']);

    // Whoever has finished sits again only with an invigilator's leave, and the report shows the gap.
    expect(await seat.checkIn(ada)).toMatchObject({ step: 'invigilator' });
    expect(hub.waitingCheckIns()).toMatchObject([{ hold: 'already-finished', finishedMs: expect.any(Number) }]);
    hub.admitCheckIn(seat.id);
    expect(hub.report(hub.attempts()[0].sitting, 'attendance').rows.join()).toContain('and sat again from');
    await eventually(() => expect(hub.records.faceStore.people()).toEqual([centre.candidateOf(ada)]));
    expect(centre.kindsHeld(ada)).not.toContain('set-aside-photo');
  });

  it('to keep a picture files one after the attempt, and erasure takes all of it', async () => {
    const centre = await openCheckInCentre();
    const { hub } = centre;
    const [seat, other] = [await centre.box('A1'), await centre.box('A2')];
    const sources = (person) => hub.records.faceStore.photosOf(centre.candidateOf(person)).map(({ source }) => source);
    await seat.begin({ ...agreed, keepCapture: true });
    await seat.type(ada.studentId);
    await seat.ask('show-face', { liveness: passed }, { crops: await centre.cropsOf(ada, 1.2), card: null });
    await other.checkIn(ben);
    await hub.cohort.fileCaptures();
    expect(sources(ada)).toEqual(['import']);
    for (const name of ['A1', 'A2']) hub.finishAttempt(name);
    await hub.cohort.fileCaptures();
    expect([sources(ada), sources(ben)]).toEqual([['import', 'check-in'], ['import']]);
    for (const person of [ada, ben, cy]) hub.eraseCandidate(centre.candidateOf(person));
    for (const table of ['blobs', 'captures', 'check_ins', 'rosters', 'enrolments']) {
      expect(hub.records.database.prepare(`SELECT * FROM ${table}`).all(), table).toEqual([]);
    }
  });
});
