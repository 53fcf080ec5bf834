import { randomBytes, randomUUID } from 'node:crypto';
import { describe, expect, it, vi } from 'vitest';
import { feedFlagSchema, wallSchema } from '../../../protocol/feed-messages.ts';
import { openRelay } from '../../support/relay.ts';
import { eventually } from '../../support/waiting.ts';
import { openSide, picture } from './sides.ts';

const verdictOn = (id: string, desk = 'one') => ({
  action: 'verdict',
  verdict: 'confirmed',
  flags: [{ id, seen: null }],
  desk,
});

describe.each([
  ["the hub's broker", () => openSide()],
  ['a relay', async () => openSide(await openRelay())],
])('a proctor on %s', (_name, open) => {
  it('gets the wall, frames, earlier and new flags, and clips both unasked and on request', async () => {
    const centre = await open();
    const early = centre.raise();
    const mp4 = randomBytes(50_000);
    centre.addClip(early, mp4);
    centre.seat('granite-channel');
    const desk = await centre.proctor();
    await eventually(() => expect(desk.flags().map(({ id }) => id)).toEqual([early]));
    await eventually(() => expect(wallSchema.parse(desk.wall()).candidates).toHaveLength(1));
    await eventually(() => {
      centre.side.frame(centre.sitting.id, 'granite-channel', picture());
      expect(desk.under('frames/granite-channel')).not.toEqual([]);
    });
    expect(await desk.ask({ action: 'clip', flag: early })).toBeNull();
    await eventually(() => expect(desk.clip(early)).toEqual(mp4));

    const fresh = centre.raise();
    expect(await desk.ask({ action: 'clip', flag: fresh })).toBe('no-clip');
    centre.addClip(fresh, mp4);
    await eventually(() => expect(desk.clip(fresh)).toEqual(mp4));
    for (const flag of desk.flags()) expect(feedFlagSchema.parse(flag).clip).not.toBeNull();
    await eventually(() => expect(centre.side.health()).toEqual({ connected: true, waiting: 0 }));
    expect(centre.log).toEqual([]);
  });

  it('has a verdict and a flag by hand stored once, however often they are sent, and across a restart', async () => {
    const centre = await open();
    centre.seat('granite-channel');
    const flag = centre.raise();
    const first = await centre.proctor();
    await eventually(() => expect(first.flags()).toHaveLength(1));
    const askBoth = async ({ ask }: Pick<typeof first, 'ask'>) => [
      await ask(verdictOn(flag), 'verdict-1'),
      await ask({ action: 'flag', pseudonym: 'granite-channel' }, 'flag-1'),
    ];
    expect([await askBoth(first), await askBoth(first)].flat()).toEqual([null, null, null, null]);
    await centre.restart();
    await eventually(() => expect(centre.side.health().connected).toBe(true));
    const second = await first.again();
    expect(await askBoth(second)).toEqual([null, null]);
    expect(centre.verdicts).toEqual([{ flag, verdict: 'confirmed', invitation: first.access.mqtt.username }]);
    expect(centre.flags.size).toBe(2);
    await eventually(() => expect(second.flags().find(({ id }) => id === flag)?.verdict).toBe('confirmed'));
    expect(await second.ask({ action: 'flag', pseudonym: 'nobody-here' })).toBe('not-seated');
  });

  it('gets no reply to a verdict that did not commit, and can send it again', async () => {
    const centre = await open();
    const flag = centre.raise();
    const desk = await centre.proctor();
    await eventually(() => expect(desk.flags()).toHaveLength(1));
    vi.spyOn(centre.port, 'giveVerdict').mockImplementationOnce(() => {
      throw new Error('The disk is full');
    });
    desk.send(verdictOn(flag), 'verdict-1');
    await desk.ask({ action: 'check' });
    expect([desk.under('replies/verdict-1'), centre.log]).toEqual([[], [expect.stringContaining('disk is full')]]);
    expect(await desk.ask(verdictOn(flag), 'verdict-1')).toBeNull();
    expect(centre.verdicts).toHaveLength(1);
  });

  it("sees another's claim, which covers the repeats, and can judge only after taking it over", async () => {
    const centre = await open();
    const flag = centre.raise();
    const repeat = centre.raise('granite-channel', { group: flag });
    const [one, two] = [await centre.proctor(), await centre.proctor()];
    await eventually(() => expect(two.flags()).toHaveLength(2));
    expect(await one.ask({ action: 'claim', flag, desk: 'one' })).toBeNull();
    await eventually(() => expect(two.claims()).toEqual([{ group: flag, desk: 'one' }]));
    expect(centre.side.isClaimed(centre.sitting.id, flag)).toBe(true);
    expect(await two.ask({ action: 'claim', flag: repeat, desk: 'two' })).toBe('claimed');
    expect(await two.ask(verdictOn(repeat, 'one'))).toBe('claimed');
    expect(await two.ask({ action: 'claim', flag, desk: 'two', takeOver: true })).toBeNull();
    expect(await one.ask(verdictOn(flag))).toBe('claimed');
    expect(await two.ask(verdictOn(flag, 'two'))).toBeNull();
    await two.ask({ action: 'release', desk: 'two' });
    await eventually(() => expect(one.claims()).toEqual([]));
  });

  it("can do nothing without a live invitation to that sitting, nor to another sitting's flag", async () => {
    const centre = await open();
    const elsewhere = randomUUID();
    const [flag, foreign] = [centre.raise(), centre.raise('amber-delta', {}, elsewhere)];
    centre.addClip(foreign, randomBytes(100));
    const [ended, other] = [centre.invite(), centre.invite(elsewhere)];
    const desk = await centre.proctor();
    await eventually(() => expect(desk.flags()).toHaveLength(1));
    ended.revoke();
    const as = ({ mqtt }: typeof ended) => ({ invitation: mqtt.username, password: mqtt.password });
    const refusals: [object, string][] = [
      [{ ...verdictOn(flag), password: 'wrong' }, 'not-invited'],
      [{ ...verdictOn(flag), ...as(ended) }, 'not-invited'],
      [{ ...verdictOn(flag), ...as(other) }, 'not-invited'],
      [verdictOn(foreign), 'unknown-flag'],
      [{ action: 'claim', flag: foreign }, 'unknown-flag'],
      [{ action: 'clip', flag: foreign }, 'no-clip'],
      [{ ...verdictOn(flag), verdict: 'guilty' }, 'malformed'],
    ];
    for (const [request, refusal] of refusals) expect(await desk.ask(request)).toBe(refusal);
    expect(centre.verdicts).toEqual([]);

    await desk.client.subscribeAsync('#');
    centre.raise('amber-delta', {}, elsewhere);
    desk.client.publish(desk.requestTopic, '{not json');
    await desk.ask({ action: 'check' });
    await eventually(() => expect(centre.side.health().waiting).toBe(0));
    expect(desk.messages.filter(({ topic }) => !topic.startsWith(`${desk.root}/`))).toEqual([]);
  });

  it('is left nothing of an erased flag, nor of a sitting whose invitations have ended', async () => {
    const centre = await open();
    const [kept, erased] = [centre.raise(), centre.raise()];
    const desk = await centre.proctor();
    await eventually(() => expect(desk.flags()).toHaveLength(2));
    centre.flags.delete(erased);
    centre.side.refresh(centre.sitting.id);
    await eventually(() => expect(desk.flags().map(({ id }) => id)).toEqual([kept]));

    desk.access.revoke();
    await centre.restart();
    await eventually(() => expect(centre.side.health()).toEqual({ connected: true, waiting: 0 }));
    centre.flags.clear();
    vi.spyOn(centre.side, 'wall').mockImplementation(() => {});
    const late = await centre.proctor();
    await late.ask({ action: 'check' });
    expect([late.under('flags/'), late.under('wall')]).toEqual([[], []]);
  });

  it('gets no frame in a clips-only sitting, and a wall that says so', async () => {
    const centre = await open();
    centre.sitting.clipsOnly = true;
    centre.seat('granite-channel');
    const desk = await centre.proctor();
    await eventually(() => {
      expect(centre.side.frame(centre.sitting.id, 'granite-channel', picture())).toBe('taken');
      expect(desk.under('wall').length).toBeGreaterThan(1);
    });
    expect([desk.wall()?.clipsOnly, desk.under('frames/')]).toEqual([true, []]);
  });
});
