import { randomBytes } from 'node:crypto';
import { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import mqtt from 'mqtt';
import sharp from 'sharp';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { GuardedConnection, maxStallMs } from '../../../hub/broker/guarded-connection.ts';
import { startProctorBroker } from '../../../hub/broker/proctor-broker.ts';
import { feedRoot } from '../../../protocol/topics.ts';
import { createAuthority, issueHubCertificate } from '../../../provisioning/certificates.ts';
import { pseudonyms } from '../../support/feed-side.ts';
import { openDesk } from '../../support/proctor-desk.ts';
import { eventually } from '../../support/waiting.ts';
import { openSide, picture } from './sides.ts';

async function openBroker() {
  const authority = await createAuthority();
  const broker = await startProctorBroker({
    endpoint: { host: '127.0.0.1', port: 0 },
    identity: await issueHubCertificate(authority, ['127.0.0.1']),
    centre: 'c',
    port: { checkPassword: () => true, sittingsOf: () => ['s'] },
    onRequest: () => {},
  });
  onTestFinished(() => broker.close());
  const root = feedRoot('c', 's');
  return {
    publish: (name: 'frames' | 'flags', bytes: number) =>
      void broker.publish(`${root}/${name}/a`, Buffer.alloc(bytes), { retain: name === 'flags' }),
    async subscribe() {
      const login = { ca: authority.cert, username: 'a', password: 'b', reconnectPeriod: 0 };
      const client = await mqtt.connectAsync(`mqtts://127.0.0.1:${broker.port}`, login);
      onTestFinished(() => void client.end(true));
      const counts: Record<string, number> = { frames: 0, flags: 0 };
      client.on('error', () => {}).on('message', (topic) => counts[topic.split('/')[5]]++);
      await client.subscribeAsync('#', { qos: 1 });
      return { client, counts };
    },
  };
}

it('loses no flag to the frames that overtake it', async () => {
  const { publish, subscribe } = await openBroker();
  const { counts } = await subscribe();
  for (let round = 0; round < 50; round++) {
    publish('flags', 10);
    publish('frames', 10);
  }
  await eventually(() => expect(counts).toEqual({ frames: 50, flags: 50 }));
});

it('sheds frames but no flag for a stalled proctor, while the others carry on', async () => {
  const { publish, subscribe } = await openBroker();
  const [stalled, healthy] = [await subscribe(), await subscribe()];
  stalled.client.stream.pause();
  for (let round = 0; round < 500; round++) {
    publish('frames', 60_000);
    publish('flags', 10);
    await nextTurn();
  }
  await eventually(() => expect(healthy.counts.flags).toBe(500));
  stalled.client.stream.resume();
  await eventually(() => expect(stalled.counts.flags).toBe(500));
  expect(stalled.counts.frames).toBeLessThan(400);
});

it('hangs up on a proctor whose backlog passes the limit', async () => {
  const { publish, subscribe } = await openBroker();
  const [stalled, healthy] = [await subscribe(), await subscribe()];
  stalled.client.stream.pause();
  for (let sent = 1; sent <= 30; sent++) {
    publish('flags', 1_000_000);
    await eventually(() => expect(healthy.counts.flags).toBe(sent));
  }
  stalled.client.stream.resume();
  await eventually(() => expect(stalled.client.connected).toBe(false));
  expect(stalled.counts.flags).toBeLessThan(30);
});

const limits = { maxPacketBytes: 1000, maxBacklogBytes: 1000 };
const reading = () => new Duplex({ read() {}, write: (_data, _encoding, done) => done() });

it('hangs up on a peer that takes or acknowledges nothing, and not on one that is only idle', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const peers = { blocked: new Duplex({ read() {}, write() {} }), silent: reading(), idle: reading() };
  for (const [name, peer] of Object.entries(peers)) {
    const publish = name === 'blocked' ? [0x30, 3, 0, 1, 97] : [0x32, 5, 0, 1, 97, 0, 1];
    new GuardedConnection(peer, '', limits).write(Buffer.from(publish));
  }
  peers.idle.push(Buffer.from([0x40, 2, 0, 1]));
  await nextTurn();
  await vi.advanceTimersByTimeAsync(3 * maxStallMs);
  expect(Object.values(peers).map(({ destroyed }) => destroyed)).toEqual([true, true, false]);
});

it("passes on all of one peer's burst, but another's packet does not wait behind it", async () => {
  const order: string[] = [];
  for (const [name, count] of Object.entries({ burst: 50, single: 1 })) {
    const peer = reading();
    new GuardedConnection(peer, '', limits).on('data', () => order.push(name));
    peer.push(Buffer.from(Array(count).fill([0xc0, 0]).flat()));
  }
  await eventually(() => expect(order).toHaveLength(51));
  expect(order.indexOf('single')).toBeLessThan(3);
});

describe.each(['TLS', 'WebSocket'])('over %s', (way) => {
  async function open() {
    const centre = await openSide();
    const login = way === 'TLS' ? {} : { url: `${centre.side.urls.proctors.replace('http', 'ws')}/mqtt` };
    const access = centre.invite();
    return { centre, access, login, desk: await openDesk(access, login) };
  }
  const ping = Buffer.from([0xc0, 0]);
  type Desk = Awaited<ReturnType<typeof openDesk>>;

  it.each<[string, (desk: Desk) => unknown]>([
    ['floods', ({ client }) => client.stream.write(Buffer.concat(Array(5000).fill(ping)))],
    ['announces an oversized packet', ({ client }) => client.stream.write(Buffer.from([0x30, 0xff, 0xff, 0x7f]))],
    ['sends a malformed packet', ({ client }) => client.stream.write(Buffer.from([0x30, 2, 0xff, 0xff]))],
    ['writes to the feed', ({ client, root }) => client.publish(`${root}/flags/a-b/1`, '{}')],
    ["writes to another sitting's requests", ({ client, requestTopic }) => client.publish(`${requestTopic}0`, '{}')],
  ])('drops a client that %s, and serves the others', async (_name, misbehave) => {
    const { centre, desk } = await open();
    const other = await centre.proctor();
    misbehave(desk);
    await desk.closed();
    const flag = centre.raise();
    await eventually(() => expect(other.flags().map(({ id }) => id)).toEqual([flag]));
  });

  it('cuts a live connection when its invitation ends, and refuses it afterwards', async () => {
    const { desk, access, login } = await open();
    await expect(openDesk(access, { ...login, password: 'wrong' })).rejects.toThrow('Not authorized');
    access.revoke();
    await desk.closed();
    await expect(openDesk(access, login)).rejects.toThrow('Not authorized');
  });
});

it('stops replaying the flags to a client that keeps subscribing', async () => {
  const { client, root } = await (await openSide()).proctor();
  const again = async () => {
    for (let count = 0; count < 25; count++) {
      await client.unsubscribeAsync(`${root}/#`);
      await client.subscribeAsync(`${root}/#`);
    }
  };
  await expect(again()).rejects.toThrow(/Subscribe error/);
});

it('serves the page its settings and no data', async () => {
  const { side } = await openSide();
  const settings = await fetch(`${side.urls.proctors}/feed.json`);
  expect(await settings.json()).toEqual({ broker: '/mqtt', account: 'invitation' });
  expect(settings.headers.get('content-security-policy')).toContain("default-src 'none'");
  for (const path of ['/api/session', '/staff/', '/mqtt'])
    expect((await fetch(side.urls.proctors + path)).status).toBe(404);
});

it('keeps a crowded room within its budget, with smaller frames from every seat and its clip', async () => {
  const budgetKbitPerSecond = 600;
  const centre = await openSide(undefined, { budgetKbitPerSecond });
  const seats = pseudonyms(20);
  centre.seat(...seats);
  const startMs = performance.now();
  const desk = await centre.proctor();
  const pictures = [picture(0), picture(5)];
  const smallPictures = await Promise.all(pictures.map((jpeg) => sharp(jpeg).resize(160, 120).toBuffer()));
  const asked = new Set<string>();
  let round = 0;
  const pulse = setInterval(() => {
    round++;
    for (const seat of seats) {
      const jpeg = (asked.has(seat) ? smallPictures : pictures)[round % 2];
      if (centre.side.frame(centre.sitting.id, seat, jpeg) === 'taken-but-large') asked.add(seat);
    }
  }, 200);
  onTestFinished(() => clearInterval(pulse));
  const [flag, mp4] = [centre.raise(seats[0]), randomBytes(60_000)];
  centre.addClip(flag, mp4);
  await eventually(() => expect(seats.filter((seat) => desk.under(`frames/${seat}`).length < 3)).toEqual([]));
  await eventually(() => expect(desk.clip(flag)).toEqual(mp4));
  const bytes = desk.messages.reduce((sum, { topic, payload }) => sum + topic.length + payload.length, 0);
  // A slow machine only sends less, so this cannot fail for want of speed.
  expect(bytes * 8).toBeLessThan(budgetKbitPerSecond * (performance.now() - startMs + 500));
  expect(await sharp(desk.under('frames/').at(-1)?.payload).metadata()).toMatchObject({ width: 160, height: 120 });

  clearInterval(pulse);
  for (const seat of seats.slice(1)) centre.show(seat, { state: 'finished' });
  await eventually(() =>
    expect(centre.side.frame(centre.sitting.id, seats[0], smallPictures[0])).toBe('taken-but-small'),
  );
});
