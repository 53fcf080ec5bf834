import { describe, expect, it } from 'vitest';
import { openSide, picture, type Relay } from '../integration/feed/sides.ts';
import { byKeyboard } from '../support/keyboard.ts';
import { pagesDirectory, shows, visit } from '../support/proctor-browser.ts';
import { openRelay } from '../support/relay.ts';
import { clipOf, openCentre, sampleFlag, sampleMp4 } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

type Centre = Awaited<ReturnType<typeof openSide>>;
type Visit = Awaited<ReturnType<typeof visit>>;

async function signInToRelay({ page }: Visit, { username, password }: { username: string; password: string }) {
  await page.getByLabel('User name').fill(username);
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
}

async function sitDown(centre: Centre, relay?: Relay) {
  const access = centre.invite();
  const account = await relay?.addProctor(access);
  const desk = await visit(access.link);
  if (account) await signInToRelay(desk, account);
  await shows(desk.page.getByRole('status', { name: 'Connection' }), 'Live');
  return { ...desk, access };
}

describe.each(["the hub's broker", 'Mosquitto'])('the page on %s', (broker) => {
  async function open() {
    const relay = broker === 'Mosquitto' ? await openRelay(pagesDirectory) : undefined;
    const centre = await openSide(relay, {}, pagesDirectory);
    centre.seat('granite-channel');
    return { relay, centre };
  }

  it('shows a picture and a clip, keeps two proctors off one flag, and flags by hand', async () => {
    const { centre, relay } = await open();
    const flag = centre.raise();
    centre.addClip(flag, sampleMp4());
    const [one, two] = await Promise.all([sitDown(centre, relay), sitDown(centre, relay)]);
    await eventually(async () => {
      centre.side.frame(centre.sitting.id, 'granite-channel', picture());
      expect(await one.page.getByRole('img', { name: 'Live view' }).count()).toBe(1);
    });
    await one.queue.click();
    const video = one.review.getByLabel('Hidden clip');
    await eventually(async () => expect(await video.evaluate((clip) => clip.currentTime)).toBeGreaterThan(0));

    await shows(two.queue, 'With another proctor');
    await two.queue.click();
    await shows(two.review, 'Another proctor is reviewing this');
    await two.page.keyboard.press('c');
    await byKeyboard(two.review.getByRole('button', { name: 'Take over' }));
    await shows(one.review, 'Another proctor is reviewing this');
    await two.review.getByRole('button', { name: 'Dismiss' }).click();
    await shows(one.review.getByRole('status', { name: 'Verdict' }), 'Dismissed');
    expect(centre.verdicts).toEqual([{ flag, verdict: 'dismissed', invitation: two.access.mqtt.username }]);

    await one.page.getByRole('button', { name: 'Flag Granite Channel by hand' }).dblclick();
    await two.queue.waitFor();
    expect(centre.flags.size).toBe(2);
    centre.sitting.clipsOnly = true;
    await shows(one.page.getByRole('region', { name: 'Wall' }), 'No live pictures in this sitting');
    two.access.revoke();
    await two.heading('Your access has ended');
    expect([...one.faults, ...two.faults]).toEqual([]);
  });

  it('delivers a verdict once across an outage and a reload', async () => {
    const { centre, relay } = await open();
    const flag = centre.raise();
    const { page, queue, review } = await sitDown(centre, relay);
    await queue.click();
    await centre.stop();
    await review.getByRole('button', { name: 'Confirm' }).click();
    await shows(queue, 'Sending your verdict');
    const address = page.url();
    const stored = await page.evaluate('JSON.stringify(localStorage)');
    await page.goto('about:blank');
    await centre.restart();
    expect(centre.verdicts).toEqual([]);
    await page.goto(address);
    await shows(page.getByRole('list', { name: 'Reviewed' }), 'Confirmed');
    const unsent = () => page.evaluate('localStorage.length');
    await eventually(async () => expect(await unsent()).toBe(0));

    // As if the reply had been lost.
    await page.evaluate(`void Object.assign(localStorage, ${stored})`);
    await eventually(async () => expect(await unsent()).toBe(0));
    expect(centre.verdicts.map((verdict) => verdict.flag)).toEqual([flag]);
  });
});

it('asks again for an account that the relay refuses', async () => {
  const relay = await openRelay(pagesDirectory);
  const centre = await openSide(relay);
  const access = centre.invite();
  const account = await relay.addProctor(access);
  const desk = await visit(access.link);
  await signInToRelay(desk, { ...account, password: 'wrong' });
  await desk.heading('The relay refused that account');
  await signInToRelay(desk, account);
  await desk.heading('Statistics 101');
});

it('works two whole hubs through one Mosquitto, one dialling out by TLS and one by WSS', async () => {
  const relay = await openRelay(pagesDirectory);
  const mp4 = sampleMp4();
  const work = async (title: string, url: string) => {
    const { hub, directory } = await openCentre();
    const uplink = { ...(await relay.addHub(hub.records.authority.centre)), url };
    await hub.close();
    const centre = await openCentre({ directory, feed: { uplink } }, { title });
    const { link, keepSending } = await centre.seat();
    keepSending();
    const flag = sampleFlag();
    link.sendFlag(flag);
    await link.sendClip(clipOf(flag, mp4));
    const desk = await visit(centre.invitation.link);
    await signInToRelay(desk, await relay.addProctor(centre.invitation));
    await desk.heading(title);
    await desk.page.getByRole('img', { name: 'Live view' }).waitFor();
    await desk.queue.click();
    await desk.review.getByLabel('Hidden clip').waitFor();
    await desk.review.getByRole('button', { name: 'Confirm' }).click();
    await shows(desk.review.getByRole('status', { name: 'Verdict' }), 'Confirmed');
    return { centre, desk };
  };
  for (const { centre, desk } of [await work('Law', relay.url), await work('Physics', relay.wssUrl)]) {
    const flags = centre.hub.records.flags.inSitting(centre.sitting.id);
    expect(flags.map(({ standing }) => standing.verdict)).toEqual(['confirmed']);
    expect(await desk.page.getByRole('list', { name: 'Reviewed' }).getByRole('listitem').count()).toBe(1);
    expect([desk.faults, centre.log]).toEqual([[], []]);
  }
});
