import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import mqtt from 'mqtt';
import { recheckRoundSeconds } from '../../../../hub/checkin/recheck-pace.ts';
import { listen } from '../../../../hub/listen.ts';
import { newKeyPair } from '../../../../hub/vault/keyring.ts';
import { pack } from '../../../../protocol/envelope.ts';
import { type ChannelToSeat, channelsFromSeat, seatTopic } from '../../../../protocol/topics.ts';
import { until } from '../../../support/waiting.ts';
import { openAuthority } from './authority.ts';
import { type CentrePlan, SEATS_A_SITTING } from './hub-under-load.ts';

/** Hears all that a room's seats send, and answers as a hub would, so that they send the same. It stores nothing. */
async function watchRoom({ url, ...tls }, seats: string[], roundSeconds: number, onFlag: (seat: string) => void) {
  const client = await mqtt.connectAsync(url, tls);
  const { publicKey: hubKey } = await newKeyPair();
  const send = (seat: string, channel: ChannelToSeat, header: object) =>
    client.publish(seatTopic(seat, channel), pack(header), {
      retain: channel === 'assignment' || channel === 'frame-size',
    });
  const frameAtMs = new Map<string, number>();
  client.on('message', (topic, payload) => {
    const [seat, channel] = topic.split('/').slice(3);
    if (channel === 'frame') frameAtMs.set(seat, Date.now());
    if (!['flag', 'clip', 'submission'].includes(channel)) return;
    const { delivery, flag, content } = JSON.parse(String(payload.subarray(0, payload.indexOf('\n'))));
    if (flag?.end === null) onFlag(seat);
    send(seat, 'receipt', { delivery, refused: null });
    if (!content) return;
    const answer = { recheck: content.recheck, result: 'match', proxyFlag: null, roundSeconds };
    send(seat, 'to-seat', { type: 'request', id: randomUUID(), kind: 'recheck-answer', content: answer });
  });
  await client.subscribeAsync(seats.flatMap((seat) => channelsFromSeat.map((channel) => seatTopic(seat, channel))));
  for (const seat of seats) {
    const assignment = { attempt: randomUUID(), rules: {}, identity: 'rechecked', clipKey: hubKey };
    send(seat, 'assignment', { hubKey, assignment });
    send(seat, 'frame-size', { small: true });
  }
  return { client, frameAtMs };
}

/** The floor: a broker that only passes each room's messages on to one client, over the same mutual TLS. */
export async function openMosquitto({ folder, seats, pinning }: CentrePlan, onFlag: (seat: string) => void) {
  const authority = await openAuthority();
  const { port, close: freePort } = await listen(createServer(), { host: '127.0.0.1', port: 0 }, 'the benchmark');
  await freePort();
  const file = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const settings = [
    ...[`user ${userInfo().username}`, 'connection_messages false', 'set_tcp_nodelay true'],
    ...[`listener ${port} 127.0.0.1`, 'require_certificate true', 'use_identity_as_username true'],
    `cafile ${file('ca.pem', authority.ca)}`,
    `certfile ${file('cert.pem', authority.server.cert)}`,
    `keyfile ${file('key.pem', authority.server.key)}`,
  ];
  const [program, ...args] = [...pinning, 'mosquitto', '-c', file('mosquitto.conf', `${settings.join('\n')}\n`)];
  const broker = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  broker.stderr.on('data', (text) => (said += text));
  await until(() => said.includes('running') || broker.exitCode !== null);
  if (broker.exitCode !== null) throw new Error(`Mosquitto did not start: ${said}`);

  const [places, rooms] = [[], []];
  for (let at = 0; at < seats; at++) places.push({ credentials: await authority.enrol(`S${at}`, port) });
  for (let first = 0; first < seats; first += SEATS_A_SITTING) {
    const names = places.slice(first, first + SEATS_A_SITTING).map(({ credentials }) => credentials.seat);
    rooms.push(
      await watchRoom(await authority.enrol(`room-${first}`, port), names, recheckRoundSeconds(seats, 1), onFlag),
    );
  }
  return {
    places,
    pid: () => broker.pid as number,
    faults: () => [],
    monitored: (sinceMs = 0) =>
      rooms.flatMap(({ frameAtMs }) => [...frameAtMs.values()]).filter((atMs) => atMs > sinceMs).length,
    async close() {
      for (const { client } of rooms) client.end(true);
      if (broker.kill()) await once(broker, 'exit');
    },
  };
}
