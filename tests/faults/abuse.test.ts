import { randomUUID } from 'node:crypto';
import type { MqttClient } from 'mqtt';
import { expect, it, onTestFinished } from 'vitest';
import { readSeatClock } from '../../protocol/clock.ts';
import { pack } from '../../protocol/envelope.ts';
import { maxClipBytes } from '../../protocol/seat-messages.ts';
import { seatTopic } from '../../protocol/topics.ts';
import { connectMqtt, openCentre, sampleFlag, watchFeed } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

// How long the other seat's flags take is measured by `npm run bench -- feed-abuse`.

const abuses: Record<string, (client: MqttClient, seat: string, attempt: string) => void> = {
  'floods with flags'(client, seat, attempt) {
    for (let count = 0; count < 400; count++) {
      const message = { delivery: randomUUID(), clock: readSeatClock(), attempt, flag: sampleFlag() };
      client.publish(seatTopic(seat, 'flag'), pack(message));
    }
  },
  'sends a malformed packet': ({ stream }) => stream.write(Buffer.from([0x30, 2, 0xff, 0xff])),
  'uploads an oversized clip': (client, seat) =>
    client.publish(seatTopic(seat, 'clip'), Buffer.alloc(2 * maxClipBytes)),
};

it.each(Object.keys(abuses))("drops a seat that %s, and delivers another seat's flag", async (name) => {
  const centre = await openCentre();
  const [honest, feed] = [await centre.seat('A1'), await watchFeed(centre.invitation)];
  const attempt = centre.hub.seatCandidate({ sitting: centre.sitting.id, seat: 'B2' });
  const { url, ca, cert, key } = await centre.hub.enrolSeat('B2');
  const faulty = await connectMqtt(url, { clientId: 'B2', ca, cert, key });
  const misbehave = () => faulty.connected && abuses[name](faulty, 'B2', attempt.id);
  const repeating = setInterval(misbehave, 500);
  onTestFinished(() => clearInterval(repeating));

  misbehave();
  honest.link.sendFlag(sampleFlag());

  await eventually(() => expect(faulty.connected).toBe(false));
  await eventually(() => expect(feed.flags().map(({ pseudonym }) => pseudonym)).toContain(honest.attempt.pseudonym));
  expect(honest.link.connected).toBe(true);
});
