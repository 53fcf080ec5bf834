import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { feedSettingsSchema } from '../../../hub/feed/port.ts';
import { openFeedSide } from '../../support/feed-side.ts';
import { openDesk } from '../../support/proctor-desk.ts';
import { openRelay } from '../../support/relay.ts';
import { eventually } from '../../support/waiting.ts';
import { openSide, picture } from './sides.ts';

it('listens on its two TLS ports and no other', async () => {
  const { log, url, wssUrl } = await openRelay();
  expect(log().match(/(?<=listen socket on port )\d+/g)).toEqual([url, wssUrl].map((each) => new URL(each).port));
});

it("keeps each of two hubs, and their proctors, from reading or writing the other's topics", async () => {
  const relay = await openRelay();
  const centres = [await openSide(relay), await openSide(relay)];
  const desks = [await centres[0].proctor(), await centres[1].proctor()];
  for (const [own, other] of [
    [0, 1],
    [1, 0],
  ]) {
    const { centre, uplink } = centres[own];
    const login = { username: centre, password: uplink?.password, ca: relay.ca, protocolVersion: 5 } as const;
    const asHub = await openDesk(desks[other].access, login);
    const asProctor = await desks[own].again();
    for (const { client } of [asHub, asProctor]) await client.subscribeAsync('#');
    for (const topic of [`${desks[other].root}/flags/forged/1`, desks[other].requestTopic]) {
      await expect(asHub.client.publishAsync(topic, '{}', { qos: 1, retain: true })).rejects.toThrow('Not authorized');
    }
    for (const { root } of desks) await asProctor.client.publishAsync(`${root}/flags/forged/1`, '{}', { qos: 1 });

    const flag = centres[other].raise();
    await eventually(() => expect(desks[other].flags().at(-1)?.id).toBe(flag));
    await desks[other].ask({ action: 'check' });
    await desks[own].ask({ action: 'check' });
    await eventually(() => expect(asHub.messages.map(({ topic }) => topic)).toEqual([desks[own].requestTopic]));
    await asProctor.ask({ action: 'check' });
    expect(asProctor.messages.filter(({ topic }) => !topic.startsWith(desks[own].root))).toEqual([]);
  }
  expect(desks.flatMap((desk) => desk.under('flags/forged'))).toEqual([]);
  await expect(openDesk(desks[0].access, { ca: relay.ca })).rejects.toThrow('Not authorized');
});

it('carries on with the relay killed, and then sends flags before clips and no old frame', async () => {
  const relay = await openRelay();
  const centre = await openSide(relay);
  centre.seat('granite-channel');
  const before = centre.raise();
  const desk = await centre.proctor();
  await eventually(() => expect([desk.flags().length, centre.side.health().waiting]).toEqual([1, 0]));

  await relay.kill();
  await eventually(() => expect(centre.side.health().connected).toBe(false));
  const mp4 = randomBytes(100_000);
  const during = Array.from({ length: 30 }, () => centre.raise());
  centre.addClip(during[0], mp4);
  centre.side.frame(centre.sitting.id, 'granite-channel', picture());
  await centre.stop();
  await relay.start();
  const later = await desk.again();
  await centre.restart();
  expect(centre.side.health().waiting).toBeGreaterThanOrEqual(30);

  await eventually(() => expect(later.clip(during[0])).toEqual(mp4));
  const firstPart = later.messages.findIndex(({ topic }) => topic.includes('/clips/'));
  const flagsFirst = later.messages.slice(0, firstPart).filter(({ topic }) => topic.includes('/flags/'));
  expect(new Set(flagsFirst.map(({ topic }) => topic.split('/').at(-1)))).toEqual(new Set([before, ...during]));
  expect(later.under('frames/')).toEqual([]);
  expect(centre.log.join()).toContain('reach the relay');
});

it('loses and doubles nothing when the relay is killed in the middle of the work', async () => {
  const relay = await openRelay();
  const centre = await openSide(relay);
  const first = await centre.proctor();
  const raised: string[] = [];
  const verdictOn = (id: string) => ({ action: 'verdict', verdict: 'dismissed', flags: [{ id, seen: null }] });
  let desk: Awaited<ReturnType<typeof openDesk>> = first;
  for (const survivingMs of [0, 3, 10]) {
    await eventually(() => expect(centre.side.health().connected).toBe(true));
    const flags = Array.from({ length: 5 }, () => centre.raise());
    raised.push(...flags);
    for (const id of flags) desk.send(verdictOn(id), id);
    await new Promise((resolve) => setTimeout(resolve, survivingMs));
    await relay.kill();
    await eventually(() => expect(centre.side.health().connected).toBe(false));
    await relay.start();
    desk = await first.again();
    await eventually(() => expect(desk.flags()).toHaveLength(raised.length));
    for (const id of flags) expect(await desk.ask(verdictOn(id), id)).toBeNull();
  }
  expect(centre.verdicts.map(({ flag }) => flag).sort()).toEqual(raised.sort());
  await eventually(() => expect(desk.flags().map(({ verdict }) => verdict)).toEqual(raised.map(() => 'dismissed')));
});

it("replays more flags than Mosquitto's default queue holds", async () => {
  const centre = await openSide(await openRelay(), { budgetKbitPerSecond: 50_000 });
  const first = await centre.proctor();
  for (let count = 0; count < 1200; count++) centre.raise();
  await eventually(() => expect(centre.side.health().waiting).toBe(0));
  const late = await first.again();
  await eventually(() => expect(late.under('flags/').length).toBe(1200));
});

it('says why it cannot use a relay, and takes none that is not encrypted', async () => {
  const relay = await openRelay();
  const uplink = await relay.addHub('centre');
  for (const [changes, problem] of [
    [{ password: 'wrong' }, /not authorized/i],
    [{ ca: undefined }, /certificate/],
  ] as const) {
    const centre = await openFeedSide({ centre: 'centre', settings: { uplink: { ...uplink, ...changes } } });
    await eventually(() => expect(centre.log.join()).toMatch(problem)).finally(centre.close);
  }
  expect(feedSettingsSchema.safeParse({ uplink: { ...uplink, url: 'mqtt://127.0.0.1' } }).success).toBe(false);
});
