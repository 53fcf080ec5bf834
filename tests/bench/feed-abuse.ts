// How long a seat's flag takes to reach a proctor while others misbehave. `npm run bench -- feed-abuse [SECONDS]`
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt, { type MqttClient } from 'mqtt';
import { HubLink } from '../../agent/link/hub-link.ts';
import { startHub } from '../../hub/hub.ts';
import { pack } from '../../protocol/envelope.ts';
import { maxClipBytes } from '../../protocol/seat-messages.ts';
import { seatTopic } from '../../protocol/topics.ts';

const seconds = Number(process.argv[2] ?? 15);
const FLAG_GAP_MS = 250;
const directory = mkdtempSync(join(tmpdir(), 'invigil-abuse-'));
const ports = { seats: 0, feed: 0, proctors: 0 };
const hub = await startHub({ directory: join(directory, 'hub'), host: '127.0.0.1', ports, log: () => {} });

function flagAt(start: number) {
  const id = randomUUID();
  const words = { reason: 'A phone was in view', thresholds: {}, models: {} };
  return { id, group: id, kind: 'phone', start, end: null, priority: 'high', ...words } as const;
}

async function openSeat(sitting: string) {
  const seat = randomUUID().slice(0, 8);
  return { attempt: hub.seatCandidate({ sitting, seat }), credentials: await hub.enrolSeat(seat) };
}

function asProctor(sitting: string) {
  const { url, username, password, caFile, topic } = hub.inviteProctor(sitting).mqtt;
  return {
    topic,
    connect: () => mqtt.connectAsync(url, { username, password, ca: readFileSync(caFile), reconnectPeriod: 0 }, false),
  };
}

type Seat = Awaited<ReturnType<typeof openSeat>>;
interface Abuse {
  by: 'seat' | 'proctor';
  /** Called again and again for as long as the connection takes more. */
  act(client: MqttClient, seat: Seat, topic: string): unknown;
}
const clock = () => ({ run: 1, at: Date.now() / 1000 });
const oneFlag = ({ attempt }: Seat) =>
  pack({ delivery: randomUUID(), clock: clock(), attempt: attempt.id, flag: flagAt(Date.now() / 1000) });
const junk = Buffer.alloc(maxClipBytes, 1);

const abuses: Record<string, Abuse | null> = {
  nobody: null,
  'a seat floods with valid flags': {
    by: 'seat',
    act(client, seat) {
      for (let count = 0; count < 20; count++) client.publish(seatTopic(seat.attempt.seat, 'flag'), oneFlag(seat));
    },
  },
  'a seat floods with 8 MiB of junk': {
    by: 'seat',
    act: (client, { attempt }) => client.publish(seatTopic(attempt.seat, 'clip'), junk),
  },
  'a seat announces 256 MB': {
    by: 'seat',
    act: ({ stream }) => stream.write(Buffer.from([0x30, 0xff, 0xff, 0xff, 0x7f])),
  },
  'a seat sends a malformed packet': {
    by: 'seat',
    act: ({ stream }) => stream.write(Buffer.from([0x30, 2, 0xff, 0xff])),
  },
  'a proctor floods with subscriptions': {
    by: 'proctor',
    act: (client, _seat, topic) => client.unsubscribe(topic).subscribe(topic, () => {}),
  },
  'a proctor stalls': {
    by: 'proctor',
    // It reads nothing, so only a ping that fails tells it that it has been dropped.
    act: ({ stream }) => sleep(200, stream.pause().write(Buffer.from([0xc0, 0]))),
  },
};

/** Misbehaves until told to stop, and connects again whenever it is dropped. Returns how long each connection lasted. */
async function misbehave({ by, act }: Abuse, sitting: string, stop: AbortSignal) {
  const [seat, proctor] = [await openSeat(sitting), asProctor(sitting)];
  const { url, ca, cert, key } = seat.credentials;
  const asSeat = () =>
    mqtt.connectAsync(url, { ca, cert, key, clientId: seat.attempt.seat, reconnectPeriod: 0 }, false);
  const livesMs: number[] = [];
  for (; !stop.aborted; await sleep(100)) {
    const client = await (by === 'seat' ? asSeat() : proctor.connect()).catch(() => null);
    if (!client) continue;
    client.on('error', () => {});
    if (by === 'proctor') await client.subscribeAsync(proctor.topic, { qos: 1 });
    const startMs = performance.now();
    for (; client.connected && !stop.aborted; await sleep(2)) {
      if (client.stream.writableLength < maxClipBytes) await act(client, seat, proctor.topic);
    }
    if (!stop.aborted) livesMs.push(performance.now() - startMs);
    client.end(true);
  }
  return livesMs;
}

const rows = [];
for (const [name, abuse] of Object.entries(abuses)) {
  const sitting = hub.createSitting({ title: name }).id;
  const { attempt, credentials } = await openSeat(sitting);
  const link = new HubLink({ credentials, directory: join(directory, attempt.seat) });
  await once(link, 'assignment');
  const { connect, topic } = asProctor(sitting);
  const proctor = await connect();
  // A flag's id on the feed is not the seat's, so each is known by the number in its thresholds.
  const sentMs: number[] = [];
  const delaysMs = new Map<number, number>();
  proctor.on('message', (_topic, payload) => {
    const { count } = JSON.parse(String(payload)).thresholds;
    if (!delaysMs.has(count)) delaysMs.set(count, performance.now() - sentMs[count]);
  });
  await proctor.subscribeAsync(topic.replace('#', `flags/${attempt.pseudonym}/#`), { qos: 1 });
  const stop = new AbortController();
  const lives = abuse ? misbehave(abuse, sitting, stop.signal) : [];
  for (let count = 0; count < (seconds * 1000) / FLAG_GAP_MS; count++) {
    sentMs.push(performance.now());
    link.sendFlag({ ...flagAt(Date.now() / 1000), thresholds: { count } });
    await sleep(FLAG_GAP_MS);
  }
  stop.abort();
  const livesMs = await lives;
  await sleep(2000);
  const sorted = [...delaysMs.values()].sort((a, b) => a - b);
  rows.push({
    while: name,
    flags: `${sorted.length}/${sentMs.length}`,
    'median, ms': Math.round(sorted[sorted.length >> 1]),
    'slowest, ms': Math.round(Math.max(...sorted)),
    'times dropped': livesMs.length,
    'within, ms': livesMs.length > 0 ? Math.round(Math.max(...livesMs)) : '',
  });
  await Promise.all([link.close(), proctor.endAsync(true)]);
}
console.table(rows);
await hub.close();
rmSync(directory, { recursive: true });
