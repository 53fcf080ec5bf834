import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { dayMs, reviewLimitMs } from '../../../hub/cases/machine.ts';
import { DiskWatch } from '../../../hub/vault/disk.ts';
import { applyRetention } from '../../../hub/vault/erasure.ts';
import { checkPack } from '../../../hub/vault/signed-pack.ts';
import type { Verdict } from '../../../protocol/feed-messages.ts';
import { type Sealed, sealClip } from '../../../protocol/sealing.ts';
import { keyHolder, newStaff, passphrase, sessionAs, staffClient } from '../../support/staff-client.ts';
import { bytesIn, clipOf, openCentre, sampleFlag, sampleMp4, travel, watchFeed } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

const plain = Buffer.from('PLAIN-VIDEO-OF-A-FACE '.repeat(50));
const reason = 'Checking what the proctor saw';
const warrant = { reason, passphrase };
type Centre = Awaited<ReturnType<typeof openCentre>>;
type Seat = Awaited<ReturnType<Centre['seat']>>;

async function raise({ hub, sitting, invitation }: Centre, seat: Seat, verdict?: Verdict, changes = {}) {
  const flag = sampleFlag(changes);
  seat.link.sendFlag(flag);
  seat.link.sendSealedClip(await sealClip(seat.link.assignment?.clipKey ?? '', clipOf(flag, plain)));
  await seat.delivered();
  const id = hub.records.flags.fromSeat(seat.attempt.seat, flag.id)?.id ?? '';
  const proctor = { invitation: invitation.id, sitting: sitting.id };
  if (verdict) expect(hub.records.cases.giveVerdict(proctor, { verdict, flags: [{ id, seen: null }] })).toBeNull();
  return id;
}

describe('a plain clip', () => {
  it('opens only for a referred case, with reason and passphrase, after its audit entry, and exports signed', async () => {
    const centre = await openCentre();
    const { hub } = centre;
    const [seat, officer] = [await centre.seat(), await keyHolder(hub)];
    const [waiting, id] = [await raise(centre, seat), await raise(centre, seat, 'confirmed')];
    const open = (id: string, body: object) => officer.bytes('POST', `/cases/${id}/plain-clip`, body);
    await expect(open(waiting, warrant)).rejects.toThrow(/not at a stage/);
    await expect(open(id, { passphrase, reason: ' ' })).rejects.toThrow(/reason/);
    await expect(open(id, { reason, passphrase: 'wrong' })).rejects.toThrow(/not your passphrase/);
    hub.records.database.exec("CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'full'); END");
    await expect(open(id, warrant)).rejects.toThrow(/500/);
    hub.records.database.exec('DROP TRIGGER full');
    expect(await open(id, warrant)).toEqual(plain);
    expect(hub.records.audit.about('subject', id).at(-1)).toMatchObject({
      event: 'clip-opened',
      actor: 'officer',
      note: reason,
    });

    await officer.ok('POST', `/cases/${id}/decision`, { decision: 'upheld', reason });
    const pack = await officer.bytes('POST', `/cases/${id}/pack`, warrant);
    const [ca, files] = [new X509Certificate(readFileSync(hub.caFile)), unzipSync(pack)];
    expect(checkPack(pack, ca)).toEqual({ files: ['summary.html', 'case.json', 'audit.json', 'plain.mp4'] });
    expect(JSON.parse(Buffer.from(files['case.json']).toString()).standing.decision).toBe('upheld');
    for (const change of [
      { 'plain.mp4': plain.subarray(1) },
      { extra: plain },
      { 'signer.pem': Buffer.from(seat.credentials.cert) },
    ]) {
      expect(checkPack(zipSync({ ...files, ...change }), ca)).toHaveProperty('problem');
    }

    seat.link.sendSealedClip({
      start: 1,
      end: 2,
      flagId: hub.records.flags.get(id)?.reported.id ?? '',
      sealed: plain as Sealed,
    });
    await seat.delivered();
    expect(seat.receipts.at(-1)?.refused).toBe('not-sealed');
    expect(bytesIn(centre.directory).includes('PLAIN-VIDEO')).toBe(false);
    expect(bytesIn(centre.directory).includes(await hub.records.keyring.unlock('officer', passphrase))).toBe(false);
  });

  it('stays within reach as officers are added and passphrases are changed and recovered', async () => {
    const centre = await openCentre();
    const { hub } = centre;
    const id = await raise(centre, await centre.seat(), 'cannot-tell');
    const [first, second] = [await keyHolder(hub), await newStaff(hub, 'officer', 'second')];
    const open = (who: typeof first, passphrase: string) =>
      who.bytes('POST', `/cases/${id}/plain-clip`, { reason, passphrase });
    await expect(open(second, passphrase)).rejects.toThrow(/do not hold/);
    await first.ok('POST', '/accounts/second/clip-key', { passphrase });
    const next = 'quite another set of words';
    await second.ok('PUT', '/passphrase', { current: passphrase, next });
    await expect(open(second, passphrase)).rejects.toThrow(/not your passphrase/);
    expect(await open(second, next)).toEqual(plain);

    const [current, again] = [await hub.records.accounts.reset('Test', 'officer'), staffClient(hub)];
    await expect(open(first, passphrase)).rejects.toThrow(/401/);
    await again.ok('POST', '/session', { name: 'officer', passphrase: current });
    await again.ok('PUT', '/passphrase', { current, next });
    await expect(open(again, next)).rejects.toThrow(/do not hold/);
    await expect(again.ok('POST', '/accounts/officer/clip-key', { recoveryKey: 'nonsense' })).rejects.toThrow(
      /recovery key/,
    );
    await again.ok('POST', '/accounts/officer/clip-key', { recoveryKey: hub.records.newRecoveryKey });
    expect(await open(again, next)).toEqual(plain);
  });
});

describe('cases', () => {
  it('keep a proxy off the feed, and pass on when a re-check stalls', async () => {
    const centre = await openCentre();
    const [seat, feed] = [await centre.seat(), await watchFeed(centre.invitation)];
    const { cases } = centre.hub.records;
    cases.expectsRecheck = ({ id, reported }) => {
      if (reported.kind === 'phone') queueMicrotask(() => cases.rechecked(id, 'proxy'));
      return true;
    };
    const [proxy, stalled] = [await raise(centre, seat, undefined, { kind: 'phone' }), await raise(centre, seat)];
    await eventually(() => expect(feed.flags().map(({ id }) => id)).toEqual([stalled]));
    expect(centre.hub.records.flags.get(proxy)?.standing).toMatchObject({ state: 'referred', referral: 'proxy' });
  });

  it('raised by hand have the seat seal its last 30 s', async () => {
    const centre = await openCentre();
    const [{ link }, feed] = [await centre.seat(), await watchFeed(centre.invitation)];
    link.answer('seal-recent', async ({ flagId, seconds }) => {
      link.sendSealedClip(
        await sealClip(link.assignment?.clipKey ?? '', { flagId, start: 100, end: 100 + seconds, mp4: plain }),
      );
      return { sealed: true };
    });
    const id = centre.hub.flagByHand('A1', 'invigilator', 'Notes in a sleeve');
    await eventually(() => expect(centre.hub.records.flags.get(id)?.plainClip).toMatchObject({ start: 100, end: 130 }));
    await eventually(() => expect(feed.flags()).toMatchObject([{ id, kind: 'manual' }]));
    expect(JSON.stringify(feed.flags())).not.toContain('sleeve');
  });

  it('go to staff unreviewed, and expire on schedule unless undecided or held', async () => {
    const centre = await openCentre();
    const { records } = centre.hub;
    const seat = await centre.seat();
    const ids = [];
    for (const verdict of [undefined, 'dismissed', 'dismissed', 'dismissed', 'confirmed'] as const)
      ids.push(await raise(centre, seat, verdict));
    const [, , held, reopened, upheld] = ids;
    records.cases.act('officer', held, { type: 'held', held: true }, reason);
    records.cases.act('officer', upheld, { type: 'decided', decision: 'upheld' }, reason);
    centre.hub.finishAttempt('A1');
    const statesAfter = async (ms: number) => {
      travel(ms);
      records.cases.sweep();
      await applyRetention(records);
      return ids
        .map((id) => records.flags.get(id))
        .map((flag) => `${flag?.standing.state}${flag?.plainClip ? '' : ' gone'}`);
    };
    expect(await statesAfter(reviewLimitMs + 13 * dayMs)).toEqual([
      'referred',
      'dismissed',
      'dismissed',
      'dismissed',
      'decided',
    ]);
    records.cases.act('officer', reopened, { type: 'reopened' }, reason);
    expect(await statesAfter(dayMs)).toEqual(['referred', 'expired gone', 'dismissed', 'referred', 'decided']);
    expect(await statesAfter(3000 * dayMs)).toEqual([
      'referred',
      'expired gone',
      'dismissed',
      'referred',
      'expired gone',
    ]);
    expect(records.audit.verify().intact).toBe(true);
  });
});

describe('the vault', () => {
  it("exports and erases one candidate, to the last byte, and leaves another's and the audit chain whole", async () => {
    const centre = await openCentre({}, { hiding: 'blur' });
    const { hub, sitting } = centre;
    const { vault, audit } = hub.records;
    const gone = await centre.seat('A1', sitting.id, { studentId: 'S-7731', name: 'Erasable Marker' });
    const kept = await centre.seat('A2', sitting.id, { studentId: 'S-7732', name: 'Lasting Marker' });
    const [photo, otherPhoto] = [gone, kept].map(({ attempt: { candidate } }) =>
      vault.put({ candidate, kind: 'photo', extension: 'jpg' }, Buffer.from(`PHOTO-${candidate}`)),
    );
    const [id, officer, mp4] = [await raise(centre, gone, 'confirmed'), sessionAs(hub, 'officer'), sampleMp4()];
    await gone.link.sendClip({
      ...clipOf(sampleFlag({ id: hub.records.flags.get(id)?.reported.id }), mp4),
      mode: 'blur',
    });
    expect(bytesIn(gone.directory).includes('avc1')).toBe(false);
    await gone.delivered();
    for (const marker of ['PHOTO-', 'isomiso2']) expect(bytesIn(centre.directory).includes(marker)).toBe(false);

    const path = `/candidates/${gone.attempt.candidate}`;
    const exported = await officer.bytes('POST', `${path}/export`, { reason: 'Erasable Marker asked for it' });
    expect(Object.keys(unzipSync(exported))).toEqual(expect.arrayContaining([`photo/${photo}.jpg`, `clips/${id}.mp4`]));
    expect(['S-7731', 'S-7732', 'PLAIN-VIDEO'].map((text) => exported.includes(text))).toEqual([true, false, false]);
    await expect(officer.ok('DELETE', path)).rejects.toThrow(/seated now/);
    hub.finishAttempt('A1');
    await expect(officer.ok('DELETE', path)).rejects.toThrow(/undecided/);
    await officer.ok('POST', `/cases/${id}/decision`, {
      decision: 'cleared',
      reason: 'Erasable Marker was stretching',
    });
    await officer.ok('DELETE', path);
    const disk = bytesIn(centre.directory);
    expect(['rasable', '-7731', 'Lasting Marker'].map((text) => disk.includes(text))).toEqual([false, false, true]);
    expect([vault.read(photo), String(vault.read(otherPhoto))]).toEqual([undefined, `PHOTO-${kept.attempt.candidate}`]);
    expect(audit.verify().intact).toBe(true);
  });

  it('sheds the least valuable clips from a full disk, records the gaps, and keeps every flag', async () => {
    const centre = await openCentre();
    const { records } = centre.hub;
    const seat = await centre.seat();
    const high = await raise(centre, seat, undefined, { priority: 'high' });
    const low = await raise(centre, seat, undefined, { priority: 'low' });
    const [referred, dismissed] = [await raise(centre, seat, 'confirmed'), await raise(centre, seat, 'dismissed')];
    const watch = (shedBelowBytes: number) =>
      new DiskWatch(records, { warnBelowBytes: Infinity, shedBelowBytes }, (line) => centre.log.push(line));
    const lost = () => records.audit.search({ event: 'clip-lost' }, 100).map(({ subject }) => subject);
    watch(0).check();
    expect([centre.log.at(-1), lost()]).toEqual([expect.stringMatching(/GiB left\. Free/), []]);
    watch(Infinity).check();
    expect(lost().reverse()).toEqual([dismissed, low, high]);
    expect(records.flags.get(referred)?.plainClip).not.toBeNull();
    expect(records.flags.get(dismissed)).toMatchObject({ plainClip: null, standing: { verdict: 'dismissed' } });
  });
});
