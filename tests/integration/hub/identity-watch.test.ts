import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { sealClip } from '../../../protocol/sealing.ts';
import { openCheckInCentre, people, plainClip } from '../../support/check-in-centre.ts';
import { keyHolder, passphrase } from '../../support/staff-client.ts';
import { clipOf, sampleFlag, travel, watchFeed } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

const { ada, ben, cy } = people;
const warrant = { reason: 'To see who sat there', passphrase };

describe('re-checks', () => {
  it('settle a flag raised by hand, by the id that its seat is given', async () => {
    const centre = await openCheckInCentre();
    const seat = await centre.box('A1');
    await seat.checkIn(ada);
    const crops = await centre.cropsOf(ada);
    const asked = new Promise<string>((resolve) =>
      seat.link.answer('seal-recent', ({ flagId }) => {
        resolve(flagId);
        return { sealed: true };
      }),
    );
    // With the clock still, the re-check cannot time out on a slow machine.
    travel(0);
    const id = centre.hub.flagByHand('A1');
    await seat.recheck(crops, [await asked]);
    expect(centre.hub.records.cases.timeline(id)).toContainEqual(expect.objectContaining({ detail: 'same-person' }));
  });

  it('open one proxy case on repeated mismatches, with its plain clip, and keep it and its flags off the feed', async () => {
    const centre = await openCheckInCentre();
    const [seat, feed] = [await centre.box('A1'), await watchFeed(centre.invitation)];
    const flags = () => centre.hub.records.flags.inSitting(centre.sitting.id);
    const proxies = () => flags().filter(({ reported }) => reported.kind === 'proxy');
    async function flagged(crops: Uint8Array[], kind: 'phone' | 'book' | 'movement') {
      const flag = sampleFlag({ kind });
      seat.link.sendFlag(flag);
      return seat.recheck(crops, [flag.id]);
    }
    await seat.checkIn(ada);
    expect(await flagged(await centre.cropsOf(ada), 'book')).toBe('match');
    await eventually(() => expect(feed.flags()).toMatchObject([{ kind: 'book' }]));

    // Poor frames, no frames, the same frames twice and one re-check sent twice are none of them a second mismatch.
    const [standIn, id] = [await centre.cropsOf(ben), randomUUID()];
    expect(await seat.recheck(await centre.cropsOf(ben, 6))).not.toBe('mismatch');
    expect(await seat.recheck([Buffer.from('no picture')])).toBe('not-possible');
    for (const _ of [1, 2]) expect(await seat.recheck(standIn, [], id)).toBe('mismatch');
    expect(await flagged(standIn, 'phone')).toBe('mismatch');
    travel(10_000);
    centre.hub.records.cases.sweep();
    expect(proxies()).toEqual([]);

    await seat.recheck(await centre.cropsOf(ben));
    await eventually(() => expect(proxies()[0]?.plainClip).toBeTruthy());
    await centre.restart();
    await flagged(await centre.cropsOf(ben), 'movement');
    expect(flags().filter(({ standing }) => standing.referral === 'proxy' && !standing.onFeed)).toHaveLength(3);
    expect(proxies()).toHaveLength(1);
    expect(feed.flags().map(({ kind }) => kind)).toEqual(['book']);
    expect(centre.hub.invigilation.standIns()).toMatchObject([
      { seat: 'A1', reference: { role: 'check-in' }, shown: { role: 'recheck' } },
    ]);
    expect(seat.link.assignment?.attempt).toBe(seat.id);
  });

  it('forget a lone mismatch at the next match, and name the seat whose face it is', async () => {
    const centre = await openCheckInCentre();
    const [seat, other, officer] = [await centre.box('A1'), await centre.box('A2'), await keyHolder(centre.hub)];
    await seat.checkIn(ada);
    await other.checkIn(ben);
    for (const face of [ben, ada, ben]) await seat.recheck(await centre.cropsOf(face));
    expect(centre.hub.invigilation.standIns()).toEqual([]);
    await seat.recheck(await centre.cropsOf(ben));
    const [found] = await eventually(async () => {
      const { cases } = await officer.json('GET', '/cases');
      expect(cases[0]?.plainClip).toBeTruthy();
      return cases;
    });
    expect(found.reported.reason).toMatch(/checked in at seat A2/);
    expect(await officer.bytes('POST', `/cases/${found.id}/plain-clip`, warrant)).toEqual(plainClip);
  });
});

describe('admission while the hub was away', () => {
  it('is confirmed once on reconnection when code, number and face are right', async () => {
    const centre = await openCheckInCentre();
    const [seat, code] = [await centre.box('A1'), await centre.hub.offlineCode(centre.sitting.id)];
    await centre.hub.close();
    for (const _ of [1, 2]) await seat.admitOffline(code.toLowerCase(), ada.studentId, ada);
    await centre.restart();
    await seat.delivered();
    expect(centre.hub.attempts()).toMatchObject([{ id: seat.id, candidate: centre.candidateOf(ada) }]);
    expect(Date.now() - centre.hub.attempts()[0].startedMs).toBeGreaterThan(590_000);
    expect(centre.events(seat.id)).toEqual([
      'Seat A1: consent-recorded',
      'Seat A1: admitted-offline',
      'Hub: checked-in',
    ]);
    expect(centre.hub.waitingCheckIns()).toEqual([]);
  });

  it('otherwise goes on as provisional, and its evidence follows the naming', async () => {
    const centre = await openCheckInCentre();
    const { hub } = centre;
    const [code, officer] = [await hub.offlineCode(centre.sitting.id), await keyHolder(hub)];
    const seats = [await centre.box('A1'), await centre.box('A2'), await centre.box('A3'), await centre.box('A4')];
    hub.seatCandidate({ sitting: centre.sitting.id, seat: 'A1' });
    const claims = [
      [code, '404', cy],
      ['WRONG', ada.studentId, ada],
      [code, ben.studentId, ada],
      [code, ada.studentId, ben],
    ] as const;
    for (const [at, claim] of claims.entries()) await seats[at].admitOffline(...claim).then(seats[at].delivered);
    expect(hub.attempts().map(({ id }) => id)).toEqual(seats.map(({ id }) => id));
    expect(hub.waitingCheckIns().map(({ hold, provisional }) => provisional && hold)).toEqual([
      'unknown-id',
      'wrong-code',
      'face-mismatch',
      'already-seated',
    ]);

    const [{ id, link, delivered }, flag] = [seats[0], sampleFlag()];
    link.sendFlag(flag);
    link.sendSealedClip(await sealClip(link.assignment?.clipKey ?? '', clipOf(flag, plainClip)));
    await delivered();
    expect(() => hub.clearCheckIn(id)).toThrow(/sitting the exam/);
    hub.nameCheckIn(id, { studentId: cy.studentId });
    hub.admitCheckIn(id);
    const [moved] = hub.records.flags.ofCandidate(centre.candidateOf(cy));
    hub.records.cases.rechecked(moved.id, 'proxy');
    expect(await officer.bytes('POST', `/cases/${moved.id}/plain-clip`, warrant)).toEqual(plainClip);
    expect(await seats[0].recheck(await centre.cropsOf(cy))).toBe('match');

    await officer.ok('POST', `/check-ins/${seats[2].id}/refer`, { reason: 'Not the person on the photo' });
    expect(hub.invigilation.standIns()).toMatchObject([{ seat: 'A3' }]);
    expect(hub.attempts()).toHaveLength(4);
  });
});
