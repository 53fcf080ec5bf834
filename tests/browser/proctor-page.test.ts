import { expect, it, onTestFinished, vi } from 'vitest';
import { nameOf } from '../../kiosk-ui/proctor/words.ts';
import { expectAccessible } from '../support/axe.ts';
import { byKeyboard } from '../support/keyboard.ts';
import { pagesDirectory, shows, visit } from '../support/proctor-browser.ts';
import { screenshot } from '../support/screenshot.ts';
import { clipOf, openCentre, sampleFlag, sampleMp4, watchFeed } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

it('follows a flag from its raising to a verdict that a second proctor sees', async () => {
  const centre = await openCentre({ pagesDirectory }, { title: '<b>Law</b> & order' });
  const { link, attempt, keepSending } = await centre.seat();
  keepSending({ calibration: 'head-pose' });
  const { page, review, queue, heading, faults, requests } = await visit(centre.invitation.link);
  await heading('<b>Law</b> & order');
  expect(page.url()).toBe(`${centre.hub.urls.proctors}/`);
  const tile = page.getByRole('listitem', { name: nameOf(attempt.pseudonym) });
  await tile.getByRole('img').waitFor();
  await shows(tile, 'Head pose only');

  const flag = sampleFlag();
  link.sendFlag(flag);
  await byKeyboard(queue);
  for (const text of [
    flag.reason,
    'ongoing',
    'Waiting for the clip',
    'lasting at least 2 s',
    'Monitoring · Head pose only',
    flag.models['face-mesh'],
  ]) {
    await shows(review, text);
  }
  link.sendFlag({ ...flag, end: flag.start + 4.2 });
  link.sendClip(clipOf(flag, sampleMp4()));
  await shows(review, '4.2 s');
  const video = review.getByLabel('Hidden clip');
  await eventually(async () => expect(await video.evaluate((element) => element.currentTime)).toBeGreaterThan(0));

  const second = await visit(centre.hub.inviteProctor(centre.sitting.id).link);
  await second.queue.waitFor();
  await byKeyboard(review.getByRole('button', { name: 'Confirm' }));
  await shows(review.getByRole('status', { name: 'Verdict' }), 'Confirmed');
  await shows(second.page.getByRole('list', { name: 'Reviewed' }), 'Confirmed');
  expect(faults).toEqual([]);
  const outside = requests.filter((url) => url.startsWith('http') && !url.startsWith(centre.hub.urls.proctors));
  expect(outside).toEqual([]);
});

it('orders by priority, groups repeats, and is worked by keyboard', async () => {
  const centre = await openCentre({ pagesDirectory });
  const { link, delivered } = await centre.seat();
  const first = sampleFlag();
  const repeat = () => sampleFlag({ group: first.id });
  const fault = sampleFlag({ kind: 'camera-fault', priority: 'technical', reason: 'The camera is covered' });
  for (const flag of [fault, first, repeat(), repeat(), sampleFlag({ kind: 'phone', priority: 'high' })]) {
    link.sendFlag(flag);
  }
  await delivered();
  const feed = await watchFeed(centre.invitation);
  const verdicts = (kind: string) => feed.flags().flatMap((flag) => (flag.kind === kind ? [flag.verdict] : []));
  const { page, queue, review } = await visit(centre.invitation.link);
  const expected = [/Phone\s+High/, /Gaze off screen\s+3 times/, /Camera fault\s+Technical/];
  await eventually(async () =>
    expect(await queue.allTextContents()).toEqual(expected.map((e) => expect.stringMatching(e))),
  );

  const work = async (title: string, keys: string, outcome: string) => {
    await page.keyboard.press('n');
    await review.getByRole('heading', { name: title }).waitFor();
    await page.keyboard.type(keys);
    await shows(review.getByRole('status'), outcome);
  };
  await work('Phone', 'u', 'Cannot tell');
  await work('Gaze off screen', 'd', 'Dismissed');
  await page.keyboard.press('c');
  await work('Camera fault', 'cd', 'Acknowledged');
  await shows(review, 'not misconduct');
  await eventually(() => expect(verdicts('camera-fault')).toEqual(['dismissed']));
  expect(verdicts('gaze-off-screen')).toEqual(['dismissed', 'dismissed', 'dismissed']);

  link.sendFlag(repeat());
  await shows(queue, '4 times');
  await work('Gaze off screen', 'c', 'Confirmed');
  await eventually(() => expect(verdicts('gaze-off-screen').filter((one) => one === 'confirmed')).toHaveLength(1));

  // Each undo takes back one verdict, and only on the repeats that it covered.
  await page.keyboard.press('z');
  await eventually(() => expect(verdicts('gaze-off-screen').sort()).toEqual([...Array(3).fill('dismissed'), null]));
  await page.keyboard.press('z');
  await review.getByRole('button', { name: 'Acknowledge' }).waitFor();
  expect(verdicts('phone')).toEqual(['cannot-tell']);
  await eventually(() => expect(verdicts('camera-fault')).toEqual([null]));
});

it('takes the picture down when the seat or the hub is lost, and recovers', async () => {
  const centre = await openCentre({ pagesDirectory });
  const { link, keepSending } = await centre.seat();
  keepSending();
  link.sendFlag(sampleFlag());
  const { page, queue, review } = await visit(centre.invitation.link);
  const wall = page.getByRole('region', { name: 'Wall' });
  await wall.getByRole('img').waitFor();
  await byKeyboard(queue);

  await centre.hub.close();
  await shows(page.getByRole('alert'), 'No connection to the centre');
  expect(await wall.getByRole('img').count()).toBe(0);
  await screenshot(page, 'proctor-offline');
  await expectAccessible(page);
  await byKeyboard(review.getByRole('button', { name: 'Dismiss' }));
  await shows(review.getByRole('status'), 'kept in this browser');
  await centre.restart();
  await shows(review.getByRole('status'), 'Dismissed');
  await wall.getByRole('img').waitFor();

  await link.close();
  await shows(wall, 'No signal from the seat');
  expect(await wall.getByRole('img').count()).toBe(0);
});

it('says why a proctor is not signed in', async () => {
  const { hub, invitation } = await openCentre({ pagesDirectory });
  const { page, heading } = await visit(hub.urls.proctors);
  await heading('Sign in to proctor');
  await screenshot(page, 'proctor-sign-in');
  await expectAccessible(page);
  await page.goto(`${hub.urls.proctors}/#wrong`);
  await heading('This link does not work');
  await screenshot(page, 'proctor-bad-link');
  await page.goto(invitation.link);
  await byKeyboard(page.getByRole('button', { name: 'Sign out' }));
  await heading('You have signed out');
  await page.goto(invitation.link);
  await heading('Statistics 101');
  await screenshot(page, 'proctor-empty');
  await page.reload();
  await heading('Statistics 101');
  const clock = vi.spyOn(Date, 'now').mockReturnValue(invitation.expires.getTime());
  onTestFinished(() => clock.mockRestore());
  await heading('Your access has ended');
});
