import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startHub } from '../../hub/hub.ts';
import { readSeatClock } from '../../protocol/clock.ts';
import { pack } from '../../protocol/envelope.ts';
import { Outbox } from '../../protocol/outbox.ts';
import { UserError } from '../../protocol/user-error.ts';
import { scratchFolder } from '../support/scratch.ts';
import { avatarFrame, clipOf, openCentre, openLink, sampleFlag, sampleMp4, watchFeed } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

describe('assignments', () => {
  it('carry the rules of the sitting and the candidate, and end with the attempt', async () => {
    const { hub, sitting } = await openCentre({}, { hiding: 'blur', paperAllowed: true });
    const attempt = hub.seatCandidate({ sitting: sitting.id, seat: 'A1', detectorsOff: ['movement'] });
    const { link } = openLink(await hub.enrolSeat('A1'));
    const rules = { hiding: 'blur', paperAllowed: true, detectorsOff: ['movement'] };
    expect(await once(link, 'assignment')).toEqual([
      {
        attempt: attempt.id,
        rules,
        identity: 'unchecked',
        clipKey: hub.records.sealingKeys.clipKey,
        exam: expect.objectContaining({ title: sitting.title }),
      },
    ]);
    expect(() => hub.seatCandidate({ sitting: sitting.id, seat: 'A1' })).toThrow(/occupied/);
    hub.finishAttempt('A1');
    expect(await once(link, 'assignment')).toEqual([null]);
  });

  it('are refused for bad input, with a reason', async () => {
    const { hub, sitting } = await openCentre();
    expect(() => hub.seatCandidate({ sitting: sitting.id, seat: 'a/#' })).toThrow(/cannot name a seat/);
    expect(() => hub.seatCandidate({ sitting: 'none', seat: 'A1' })).toThrow(/no sitting/);
    expect(() => hub.createSitting({ title: ' ' })).toThrow(/title/);
    expect(() => hub.inviteProctor(sitting.id, { hours: Number.NaN })).toThrow(UserError);
  });
});

describe('flags and clips', () => {
  it('outlast a restart of both hub and seat, and arrive flags first', async () => {
    const centre = await openCentre();
    const seat = await centre.seat();
    const [first, second] = [sampleFlag(), sampleFlag({ kind: 'phone' })];
    seat.link.sendFlag(first);
    await seat.delivered();
    await centre.hub.close();
    await eventually(() => expect(seat.link.connected).toBe(false));

    expect(seat.link.sendFrame(avatarFrame())).toBe(false);
    seat.link.sendClip(clipOf(first, sampleMp4()));
    seat.link.sendFlag({ ...first, end: first.start + 4 });
    seat.link.sendFlag(second);
    expect(seat.link.pending).toBe(3);
    await seat.link.close();

    await centre.restart();
    const feed = await watchFeed(centre.invitation);
    await eventually(() => expect(feed.flags()).toMatchObject([{ end: null, interrupted: true }]));
    const flagsBeforeClip: number[] = [];
    const { cases, flags } = centre.hub.records;
    cases.on('changed', ({ clip }) => clip && flagsBeforeClip.push(flags.count(seat.attempt.id)));
    const { link } = openLink(seat.credentials, seat.directory);
    await eventually(() => expect(feed.flags()[0].clip).not.toBeNull());
    expect(link.assignment?.attempt).toBe(seat.attempt.id);
    expect(feed.flags()).toMatchObject([
      { kind: 'gaze-off-screen', end: first.start + 4, interrupted: false, clip: { mode: 'avatar' } },
      { kind: 'phone', pseudonym: seat.attempt.pseudonym },
    ]);
    expect(flagsBeforeClip).toContain(2);
    expect(flagsBeforeClip).not.toContain(1);
    expect(centre.log).toEqual([]);
  });

  it('are never doubled or reopened by being sent again', async () => {
    const centre = await openCentre();
    const { link, delivered } = await centre.seat();
    // This seat sends no status. Once the hub has noticed, that can no longer interrupt the flag and add a revision.
    const early = await watchFeed(centre.invitation, centre.invitation.mqtt.topic.replace('#', 'wall'));
    await eventually(() => expect(early.wall()?.candidates).toMatchObject([{ cause: 'no-signal' }]));
    const flag = sampleFlag();
    const ended = { ...flag, end: flag.start + 3 };
    for (const copy of [flag, flag, ended, ended, flag]) link.sendFlag(copy);
    const clip = clipOf(flag, sampleMp4());
    for (const copy of [clip, clip]) link.sendClip(copy);
    await delivered();
    const late = await watchFeed(centre.invitation);
    await eventually(() => expect(late.flags()).toMatchObject([{ end: ended.end, revision: 3 }]));
  });

  it('stay in the outbox while the hub cannot commit', async () => {
    const centre = await openCentre();
    const { link, delivered } = await centre.seat();
    const database = new Sqlite(join(centre.directory, 'hub.sqlite'));
    onTestFinished(() => void database.close());
    database.exec("CREATE TRIGGER full BEFORE INSERT ON flags BEGIN SELECT RAISE(ABORT, 'disk full'); END");
    link.sendFlag(sampleFlag());
    await eventually(() => expect(centre.log.join()).toContain('disk full'));
    expect(link.pending).toBe(1);
    database.exec('DROP TRIGGER full');
    await delivered();
    expect(database.prepare('SELECT count(*) FROM flags').pluck().get()).toBe(1);
  });

  it('are kept by the seat when the hub cannot store their clip', async () => {
    const centre = await openCentre();
    const { link } = await centre.seat();
    const flag = sampleFlag();
    const clip = clipOf(flag, sampleMp4());
    vi.spyOn(centre.hub.records.vault, 'putClip').mockImplementation(() => {
      throw new Error('disk failure');
    });
    link.sendFlag(flag);
    link.sendClip(clip);
    await eventually(() => expect(centre.log.join()).toContain('disk failure'));
    expect(link.pending).toBe(1);
  });

  it('stay with the candidate who raised them', async () => {
    const centre = await openCentre();
    const { link, attempt, delivered } = await centre.seat();
    const flag = sampleFlag();
    link.sendFlag(flag);
    centre.hub.finishAttempt('A1');
    const next = centre.hub.seatCandidate({ sitting: centre.sitting.id, seat: 'A1' });
    await eventually(() => expect(link.assignment?.attempt).toBe(next.id));
    link.sendFlag({ ...flag, end: flag.start + 3 });
    await delivered();
    const feed = await watchFeed(centre.invitation);
    await eventually(() => expect(feed.flags()).toMatchObject([{ pseudonym: attempt.pseudonym, end: flag.start + 3 }]));
  });

  it('that can never be stored are refused, and block nothing behind them', async () => {
    const centre = await openCentre();
    const other = await centre.seat('B2');
    const theirs = sampleFlag();
    other.link.sendFlag(theirs);
    await other.delivered();

    const directory = scratchFolder();
    const outbox = new Outbox(join(directory, 'outbox.sqlite'));
    for (const content of [{ flag: 'nonsense' }, { attempt: other.attempt.id, flag: sampleFlag() }]) {
      const id = crypto.randomUUID();
      outbox.add({ id, channel: 'flag', payload: pack({ delivery: id, clock: readSeatClock(), ...content }) });
    }
    outbox.close();
    centre.hub.seatCandidate({ sitting: centre.sitting.id, seat: 'A1' });
    const { link, receipts, delivered } = openLink(await centre.hub.enrolSeat('A1'), directory);
    await once(link, 'assignment');
    const [flag, mp4] = [sampleFlag(), sampleMp4()];
    link.sendFlag(flag);
    await link.sendClip({ ...clipOf(flag, mp4), mode: 'blur' });
    link.sendClip(clipOf(theirs, mp4));
    const indexFirst = sampleMp4(['-c:v', 'libx264', '-movflags', '+faststart']);
    const truncated = [mp4.subarray(0, 500), ...[600, 1200, -5].map((end) => indexFirst.subarray(0, end))];
    const broken = [Buffer.alloc(0), Buffer.from('text'), ...truncated, sampleMp4(['-c:v', 'mpeg4'])];
    for (const bytes of broken) link.sendClip(clipOf(flag, bytes));
    link.sendClip(clipOf(flag, mp4));
    await delivered();
    expect(receipts.map(({ refused }) => refused)).toEqual([
      ...['malformed', 'unknown-attempt', null, 'wrong-mode', 'unknown-flag'],
      ...broken.map(() => 'not-h264'),
      null,
    ]);
  });
});

describe('starting', () => {
  it.each(['seats', 'feed', 'proctors', 'staff'] as const)(
    'on a taken %s port says so and leaves nothing open',
    async (name) => {
      const [holder, free] = [await openCentre(), await openCentre()];
      await free.hub.close();
      const ports = { ...free.hub.ports, [name]: holder.hub.ports[name] };
      const error = await startHub({ directory: free.directory, host: '127.0.0.1', ports }).catch((error) => error);
      expect(error).toBeInstanceOf(UserError);
      expect(error.message).toMatch(new RegExp(`^Cannot listen .*:${ports[name]}: the port is taken.*$`));
      await free.restart();
    },
  );

  it('names a damaged CA and a database from a newer version', async () => {
    const centre = await openCentre();
    writeFileSync(join(centre.directory, 'ca-key.pem'), 'damaged');
    await expect(centre.restart()).rejects.toThrow(/Restore both/);
    const database = new Sqlite(join(centre.directory, 'hub.sqlite'));
    database.pragma('user_version = 99');
    database.close();
    await expect(centre.restart()).rejects.toThrow(/newer Invigil/);
  });
});
