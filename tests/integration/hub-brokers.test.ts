import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { pack } from '../../protocol/envelope.ts';
import { maxClipBytes, type SeatCredentials } from '../../protocol/seat-messages.ts';
import { seatTopic } from '../../protocol/topics.ts';
import { openAuthority } from '../../provisioning/centre-authority.ts';
import { createAuthority, issueHubCertificate, issueSeatCertificate } from '../../provisioning/certificates.ts';
import {
  avatarFrame,
  closing,
  connectMqtt,
  eventually,
  monitoring,
  openCentre,
  sampleFlag,
  watchFeed,
} from '../support/test-centre.ts';

const asSeat = ({ url, seat, ca, cert, key }: SeatCredentials, changes = {}) =>
  connectMqtt(url, { clientId: seat, ca, cert, key, ...changes });

describe("the seats' broker", () => {
  it('admits only a current seat certificate of this centre, under its own name', async () => {
    const centre = await openCentre();
    const credentials = await centre.hub.enrolSeat('A1');
    const authority = await openAuthority(centre.directory);
    const refused = [
      { cert: undefined, key: undefined },
      { clientId: 'B2' },
      await issueSeatCertificate(await createAuthority(), 'A1'),
      await issueSeatCertificate(authority, 'A1', -0.5),
      { ...(await issueHubCertificate(authority, ['localhost'])), clientId: 'Invigil hub' },
    ];
    for (const changes of refused) await expect(asSeat(credentials, changes)).rejects.toThrow();
    expect((await asSeat(credentials)).connected).toBe(true);
  });

  it("keeps a seat to its own topics, in each one's direction", async () => {
    const credentials = await (await openCentre()).hub.enrolSeat('A1');
    const client = await asSeat(credentials);
    await client.subscribeAsync(seatTopic('A1', 'assignment'));
    for (const filter of ['#', '$SYS/#', seatTopic('+', 'assignment'), seatTopic('B2', 'receipt')]) {
      await expect(client.subscribeAsync(filter)).rejects.toThrow();
    }
    for (const topic of [seatTopic('B2', 'flag'), seatTopic('A1', 'assignment'), 'other']) {
      const publisher = await asSeat(credentials);
      publisher.publish(topic, 'x');
      await closing(publisher);
    }
  });

  it('hangs up on an oversized packet from its header alone', async () => {
    const client = await asSeat(await (await openCentre()).hub.enrolSeat('A1'));
    client.stream.write(Buffer.from([0x30, 0x80, 0x80, 0x80, (2 * maxClipBytes) / 128 ** 3]));
    await closing(client);
  });

  it('lets only avatar frames through to the feed', async () => {
    const centre = await openCentre({}, { hiding: 'blur' });
    const { id: attempt } = centre.hub.seatCandidate({ sitting: centre.sitting.id, seat: 'A1' });
    const [client, feed] = [await asSeat(await centre.hub.enrolSeat('A1')), await watchFeed(centre.invitation)];
    const [blurred, avatar] = [avatarFrame(40).jpeg, avatarFrame().jpeg];
    client.publish(seatTopic('A1', 'status'), pack({ attempt, status: monitoring }));
    client.publish(seatTopic('A1', 'frame'), pack({ attempt, mode: 'blur' }, blurred));
    client.publish(seatTopic('A1', 'frame'), pack({ attempt, mode: 'avatar' }, avatar));
    await eventually(() => expect(feed.frames()).toHaveLength(1));
    expect(feed.frames()[0].subarray(-1000)).toEqual(avatar.subarray(-1000));
  });
});

describe("the proctors' broker", () => {
  it("admits nobody without a password, and takes no seat's certificate or sign-in link for one", async () => {
    const { hub, invitation } = await openCentre();
    const { url, username, caFile } = invitation.mqtt;
    const { cert, key } = await hub.enrolSeat('A1');
    for (const options of [{}, { username }, { username, password: invitation.link.split('#')[1] }, { cert, key }]) {
      await expect(connectMqtt(url, { ca: readFileSync(caFile), ...options })).rejects.toThrow(/Not authorized/);
    }
  });

  it('shows a proctor their own sitting alone, whatever the filter, and takes no message from them', async () => {
    const centre = await openCentre();
    const elsewhere = centre.hub.inviteProctor(centre.hub.createSitting({ title: 'Law' }).id);
    const [ours, theirs] = [await watchFeed(centre.invitation, '#'), await watchFeed(elsewhere, '#')];
    (await centre.seat()).link.sendFlag(sampleFlag());
    await eventually(() => expect(ours.flags()).toHaveLength(1));
    const seen = theirs.messages.length;
    await eventually(() => expect(theirs.messages.length).toBeGreaterThan(seen));
    expect(new Set(theirs.messages.map(({ topic }) => topic))).toEqual(
      new Set([elsewhere.mqtt.topic.replace('#', 'wall')]),
    );
    for (const filter of [centre.invitation.mqtt.topic, '$SYS/#', 'invigil/v1/seats/#']) {
      await expect(theirs.client.subscribeAsync(filter)).rejects.toThrow();
    }
    // Both use one client id, and neither has evicted the other.
    expect(ours.client.connected).toBe(true);
    ours.client.publish(centre.invitation.mqtt.topic.replace('#', 'wall'), '{}');
    await closing(ours.client);
  });

  it('cuts a proctor off when the invitation expires', async () => {
    const { invitation } = await openCentre();
    const feed = await watchFeed(invitation);
    await eventually(() => expect(feed.wall()).not.toBeNull());
    const clock = vi.spyOn(Date, 'now').mockReturnValue(invitation.expires.getTime());
    onTestFinished(() => clock.mockRestore());
    await closing(feed.client);
    await expect(watchFeed(invitation)).rejects.toThrow(/Not authorized/);
  });
});

describe('presence', () => {
  it('is "not monitored" for a seat that is gone, silent, pictureless or faulty, and for no other', async () => {
    const centre = await openCentre();
    const feed = await watchFeed(centre.invitation);
    const seats = await Promise.all(['A1', 'A2', 'A3', 'A4', 'A5'].map((name) => centre.seat(name)));
    const shown = () =>
      seats.map(({ attempt }) => {
        const candidate = feed.wall()?.candidates.find(({ pseudonym }) => pseudonym === attempt.pseudonym);
        return candidate?.cause ?? candidate?.state;
      });
    await eventually(() => expect(shown()).toEqual(Array(5).fill('no-signal')));
    for (const seat of seats) seat.keepSending();
    await eventually(() => expect(shown()).toEqual(Array(5).fill('monitoring')));

    const [gone, silent, pictureless, faulty] = seats;
    gone.link.sendFlag(sampleFlag());
    await gone.delivered();
    await gone.link.close();
    await eventually(() => expect(centre.hub.attempts().find(({ seat }) => seat === 'A1')?.status).toBeNull());
    silent.fallSilent();
    pictureless.keepSending({}, null);
    faulty.keepSending({ state: 'camera-fault' });
    await eventually(() =>
      expect(shown()).toEqual(['no-signal', 'no-signal', 'no-picture', 'camera-fault', 'monitoring']),
    );
    expect(feed.flags()).toMatchObject([{ end: null, interrupted: true }]);
  });
});
