import { describe, expect, it } from 'vitest';
import { enrolmentPath } from '../../protocol/enrolment.ts';
import { pack } from '../../protocol/envelope.ts';
import { maxClipBytes, type SeatCredentials } from '../../protocol/seat-messages.ts';
import { seatTopic } from '../../protocol/topics.ts';
import { openAuthority } from '../../provisioning/centre-authority.ts';
import {
  certifySeat,
  createAuthority,
  createSigningRequest,
  type Identity,
  issueHubCertificate,
} from '../../provisioning/certificates.ts';
import {
  avatarFrame,
  closing,
  connectMqtt,
  monitoring,
  openCentre,
  sampleFlag,
  watchFeed,
} from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

const asSeat = ({ url, seat, ca, cert, key }: SeatCredentials, changes = {}) =>
  connectMqtt(url, { clientId: seat, ca, cert, key, ...changes });

async function seatIdentity(authority: Identity, seat: string, days?: number) {
  const { key, signingRequest } = await createSigningRequest();
  return { key, cert: await certifySeat(authority, seat, signingRequest, days) };
}

describe("the seats' broker", () => {
  it('admits only a current seat certificate of this centre, under its own name', async () => {
    const centre = await openCentre();
    const credentials = await centre.hub.enrolSeat('A1');
    const authority = await openAuthority(centre.directory);
    const refused = [
      { cert: undefined, key: undefined },
      { clientId: 'B2' },
      // Signed by the centre's CA, but never enrolled.
      await seatIdentity(authority, 'A1'),
      await seatIdentity(await createAuthority(), 'A1'),
      await seatIdentity(authority, 'A1', -0.5),
      { ...(await issueHubCertificate(authority, ['localhost'])), clientId: 'Invigil hub' },
    ];
    for (const changes of refused) await expect(asSeat(credentials, changes)).rejects.toThrow();
    expect((await asSeat(credentials)).connected).toBe(true);

    await expect(asSeat(credentials, { clientId: 'B2' })).rejects.toThrow();
    expect(centre.log.map((line) => line.replace(/^Refused a box at 127.0.0.1|\. If it is yours.*/g, ''))).toEqual([
      ': it has no certificate from this centre',
      ', which claims to be seat A1: it gave the name of another seat',
      ', which claims to be seat A1: it was revoked or replaced',
      ', which claims to be seat A1: it has no certificate from this centre',
      ', which claims to be seat A1: its certificate has expired',
    ]);
  });

  it('logs an enrolment, and a token that is used again', async () => {
    const { hub, log } = await openCentre();
    const { signingRequest } = await createSigningRequest();
    const body = JSON.stringify({ secret: hub.records.boxes.issueToken('Test', 'A1'), signingRequest });
    for (const isFirst of [true, false])
      expect(
        (await fetch(hub.urls.staff + enrolmentPath, { method: 'POST', body, headers: { origin: hub.urls.staff } })).ok,
      ).toBe(isFirst);
    expect(log).toEqual(['Enrolled a box as seat A1.', expect.stringContaining('Refused to enrol a box')]);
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
    // No frame goes out before a sitting's first wall.
    await eventually(() => expect(feed.wall()).not.toBeNull());
    client.publish(seatTopic('A1', 'status'), pack({ attempt, status: monitoring }));
    client.publish(seatTopic('A1', 'frame'), pack({ attempt, mode: 'blur' }, blurred));
    client.publish(seatTopic('A1', 'frame'), pack({ attempt, mode: 'avatar' }, avatar));
    await eventually(() => expect(feed.frames()).toHaveLength(1));
    expect(feed.frames()[0].subarray(-1000)).toEqual(avatar.subarray(-1000));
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
