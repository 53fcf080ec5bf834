import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { startProctorBroker } from '../../hub/broker/proctor-broker.ts';
import { InvitationStore } from '../../hub/store/invitations.ts';
import { migrations } from '../../hub/store/migrations.ts';
import { SittingStore } from '../../hub/store/sittings.ts';
import { openDatabase } from '../../protocol/database.ts';
import { feedRoot } from '../../protocol/topics.ts';
import { createAuthority, issueHubCertificate } from '../../provisioning/certificates.ts';
import { closing, connectMqtt, eventually, scratchFolder } from '../support/test-centre.ts';

async function openBroker() {
  const database = openDatabase(`${scratchFolder()}/hub.sqlite`, migrations);
  const invitations = new InvitationStore(database);
  const { id } = new SittingStore(database).create({ title: 'Load' });
  const { invitation: username, password } = invitations.invite(id, 1);
  const authority = await createAuthority();
  const identity = await issueHubCertificate(authority, ['127.0.0.1']);
  const endpoint = { host: '127.0.0.1', port: 0 };
  const broker = await startProctorBroker({ endpoint, identity, centre: 'c', invitations });
  onTestFinished(() => broker.close().then(() => void database.close()));
  const root = feedRoot('c', id);
  return {
    publish: (name: 'frame' | 'flag', bytes: number) =>
      broker.publish(`${root}/${name}`, Buffer.alloc(bytes), { retain: name === 'flag' }),
    async subscribe() {
      const client = await connectMqtt(`mqtts://127.0.0.1:${broker.port}`, { ca: authority.cert, username, password });
      const counts: Record<string, number> = { frame: 0, flag: 0 };
      client.on('message', (topic) => counts[topic.slice(root.length + 1)]++);
      await client.subscribeAsync('#', { qos: 1 });
      return { client, counts };
    },
  };
}

it('loses no flag to the frames that overtake it', async () => {
  const { publish, subscribe } = await openBroker();
  const { counts } = await subscribe();
  for (let round = 0; round < 50; round++) {
    publish('flag', 10);
    publish('frame', 10);
  }
  await eventually(() => expect(counts).toEqual({ frame: 50, flag: 50 }));
});

it('sheds frames but no flag for a stalled proctor, while the others carry on', async () => {
  const { publish, subscribe } = await openBroker();
  const [stalled, healthy] = [await subscribe(), await subscribe()];
  stalled.client.stream.pause();
  for (let round = 0; round < 500; round++) {
    publish('frame', 60_000);
    publish('flag', 10);
    await nextTurn();
  }
  await eventually(() => expect(healthy.counts.flag).toBe(500));
  stalled.client.stream.resume();
  await eventually(() => expect(stalled.counts.flag).toBe(500));
  expect(stalled.counts.frame).toBeLessThan(400);
});

it('hangs up on a proctor whose backlog passes the limit', async () => {
  const { publish, subscribe } = await openBroker();
  const [stalled, healthy] = [await subscribe(), await subscribe()];
  stalled.client.stream.pause();
  for (let sent = 1; sent <= 30; sent++) {
    publish('flag', 1_000_000);
    await eventually(() => expect(healthy.counts.flag).toBe(sent));
  }
  stalled.client.stream.resume();
  await closing(stalled.client);
  expect(stalled.counts.flag).toBeLessThan(30);
});
