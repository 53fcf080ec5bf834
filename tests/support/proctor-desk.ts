import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import mqtt from 'mqtt';
import { onTestFinished } from 'vitest';
import type { ProctorAccess } from '../../hub/feed/proctor-side.ts';
import type { Action, Claims, FeedFlag, Reply, Wall } from '../../protocol/feed-messages.ts';
import { eventually } from './waiting.ts';

/** A proctor's own MQTT client, written from docs/feed.md. `login` overrides the invitation's way in. */
export async function openDesk(access: ProctorAccess, login: mqtt.IClientOptions & { url?: string } = {}) {
  const { username: invitation, password, topic, caFile } = access.mqtt;
  const { url = access.mqtt.url, ...overrides } = login;
  const options = { username: invitation, password, ca: readFileSync(caFile), reconnectPeriod: 0, ...overrides };
  const client = await mqtt.connectAsync(url, options, false);
  client.on('error', () => {});
  onTestFinished(() => void client.end(true));
  const root = topic.slice(0, -'/#'.length);
  const requestTopic = root.replace('/feed/', '/requests/');
  const messages: { topic: string; payload: Buffer }[] = [];
  client.on('message', (topic, payload) => messages.push({ topic, payload }));
  await client.subscribeAsync(topic, { qos: 1 });
  const under = (path: string) => messages.filter(({ topic }) => topic.startsWith(`${root}/${path}`));
  const latest = (path: string) =>
    [...new Map(under(path).map(({ topic, payload }) => [topic, payload])).values()]
      .filter(({ length }) => length > 0)
      .map((payload) => JSON.parse(String(payload)));
  const send = (action: Action | object, id: string = randomUUID(), topic = requestTopic) =>
    client.publish(topic, JSON.stringify({ id, invitation, password, ...action }));
  return {
    ...{ client, messages, root, requestTopic, under, send },
    closed: () => eventually(() => client.connected && Promise.reject(new Error('Still connected'))),
    flags: (): FeedFlag[] => latest('flags/'),
    wall: (): Wall | undefined => latest('wall')[0],
    claims: (): Claims => latest('claims')[0],
    /** Undefined until all of its parts have come. */
    clip(flag: string) {
      const parts = under(`clips/${flag}/`);
      const count = Number(parts.at(-1)?.topic.split('/').at(-1));
      return parts.at(-1)?.topic.endsWith(`/${count}/${count}`)
        ? Buffer.concat(parts.slice(-count).map(({ payload }) => payload))
        : undefined;
    },
    /** The refusal, or null. */
    async ask(action: Action | object, id: string = randomUUID()) {
      const before = under(`replies/${id}`).length;
      send(action, id);
      const reply: Reply = await eventually(() => JSON.parse(String(under(`replies/${id}`)[before].payload)));
      return reply.refused;
    },
  };
}
