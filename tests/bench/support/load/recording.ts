import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSeatBroker } from '../../../../hub/broker/seat-broker.ts';
import { newKeyPair } from '../../../../hub/vault/keyring.ts';
import { readBody } from '../../../../protocol/checkin-bodies.ts';
import { pack, unpack } from '../../../../protocol/envelope.ts';
import type { Flag } from '../../../../protocol/flag.ts';
import { unseal } from '../../../../protocol/sealing.ts';
import { type ClipHeader, seatMessageSchemas } from '../../../../protocol/seat-messages.ts';
import type { ChannelFromSeat } from '../../../../protocol/topics.ts';
import { startInvigil } from '../../../support/running-command.ts';
import { until } from '../../../support/waiting.ts';
import { openAuthority } from './authority.ts';

/** What one agent sent while its candidate worked and then looked at a second screen. */
export interface Recording {
  frames: Uint8Array[];
  smallFrames: Uint8Array[];
  flag: Flag;
  clips: { header: ClipHeader; body: Uint8Array }[];
  /** Of its first re-check, which stand in for the check-in's. */
  firstCrops: Uint8Array[];
  /** Of the flag's re-check. */
  laterCrops: Uint8Array[];
}

const SMALL_FRAMES = 40;

/** Runs `invigil agent` on a drawn candidate, against a broker that keeps all that it is sent. */
export async function recordAgent(folder: string, look: number): Promise<Recording> {
  mkdirSync(folder, { recursive: true });
  const [authority, keys] = [await openAuthority(), await newKeyPair()];
  const heard: { channel: ChannelFromSeat; payload: Buffer }[] = [];
  const assignment = { attempt: randomUUID(), rules: {}, identity: 'rechecked', clipKey: keys.publicKey };
  const broker = await startSeatBroker({
    endpoint: { host: '127.0.0.1', port: 0 },
    identity: authority.server,
    ca: authority.ca,
    boxes: { admit: () => true, currentFingerprints: () => new Set() },
    onRefusal: () => {},
    onConnect: () => {},
    onListening: (seat) => broker.send(seat, 'assignment', pack({ hubKey: keys.publicKey, assignment })),
    onMessage(seat, channel, payload) {
      heard.push({ channel, payload });
      const { delivery } = JSON.parse(String(payload.subarray(0, payload.indexOf('\n'))));
      if (delivery) broker.send(seat, 'receipt', pack({ delivery, refused: null }));
    },
  });
  const on = <Channel extends 'frame' | 'flag' | 'clip' | 'submission'>(name: Channel) =>
    heard.flatMap(({ channel, payload }) => (channel === name && unpack(seatMessageSchemas[name], payload)) || []);
  const [credentials, config] = [join(folder, 'seat.json'), join(folder, 'agent.json')];
  const input = { kind: 'rehearsal', part: 'second-screen', look };
  writeFileSync(credentials, JSON.stringify(await authority.enrol('A1', broker.port)));
  writeFileSync(config, JSON.stringify({ credentials, input, screen: { widthCm: 31, heightCm: 17.4 } }));
  const agent = startInvigil(['agent', '--config', config]);
  try {
    await until(() => on('clip').length >= 2);
    const frames = on('frame').map(({ body }) => body);
    broker.send('A1', 'frame-size', pack({ small: true }));
    // One at full size may be on its way.
    await until(() => on('frame').length > frames.length + SMALL_FRAMES);
    const cropsOf = async (cause: string) => {
      const [{ body }] = on('submission').filter(({ header }) => header.content.cause === cause);
      return readBody('recheck', await unseal(keys.privateKey, body)).crops;
    };
    return {
      frames,
      smallFrames: on('frame')
        .slice(-SMALL_FRAMES)
        .map(({ body }) => body),
      flag: on('flag').find(({ header }) => header.flag.end !== null).header.flag,
      clips: on('clip')
        .slice(0, 2)
        .map(({ header, body }) => ({ header: header.clip, body })),
      firstCrops: await cropsOf('return'),
      laterCrops: await cropsOf('flag'),
    };
  } finally {
    await agent.ctrlC();
    await broker.close();
  }
}
