import { expect, it } from 'vitest';
import { nameOf } from '../../kiosk-ui/proctor/words.ts';
import type { GazeTrace } from '../../protocol/gaze-trace.ts';
import { openSide } from '../integration/feed/sides.ts';
import { expectAccessible } from '../support/axe.ts';
import { pseudonyms } from '../support/feed-side.ts';
import { pagesDirectory, shows, visit } from '../support/proctor-browser.ts';
import { screenshot } from '../support/screenshot.ts';
import { sampleMp4 } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

async function sitDown(count: number) {
  const centre = await openSide(undefined, {}, pagesDirectory);
  const seats = pseudonyms(count).sort();
  centre.sitting.materials = ['calculator', 'formula-sheet'];
  centre.seat(...seats);
  const desk = await visit(centre.invite().link);
  await shows(desk.page.getByRole('status', { name: 'Connection' }), 'Live');
  const tiles = desk.page.getByRole('list', { name: 'Candidates' }).getByRole('listitem');
  const press = async (...keys: string[]) => {
    for (const key of keys) await desk.page.keyboard.press(key);
  };
  return { ...desk, centre, seats, tiles, press };
}

it('brings the flagged and the unmonitored forward, around the tile under the pointer or the keyboard', async () => {
  const { centre, seats, page, tiles, queue, press, faults } = await sitDown(30);
  const leads = (...places: number[]) =>
    eventually(async () => {
      const names = await tiles.getByRole('heading').allTextContents();
      expect(names.slice(0, places.length)).toEqual(places.map((place) => nameOf(seats[place])));
    });
  centre.show(seats[15], { state: 'not-monitored', cause: 'no-signal' });
  centre.show(seats[1], { state: 'paused' });
  centre.show(seats[2], { calibration: 'head-pose' });
  centre.raise(seats[20], { priority: 'low' });
  await leads(20, 15, 0, 1);
  await shows(tiles.nth(1), 'Not monitored');
  await shows(tiles.nth(3), 'Paused');

  await tiles.nth(1).hover();
  centre.raise(seats[29]);
  await leads(29, 15, 20, 0);
  await expectAccessible(page);

  await queue.first().hover();
  await leads(29, 20, 15, 0);
  centre.raise(seats[28], { start: 1 });
  await leads(28, 29, 20, 15);
  expect(await queue.first().textContent()).toContain(nameOf(seats[29]));

  await page.getByRole('button', { name: 'Undo' }).focus();
  await press('Tab', 'End', 'Home', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight');
  centre.raise(seats[27], { start: 0 });
  await leads(27, 28, 29, 20, 0, 15);
  await press('Tab');
  expect(await page.locator('button:focus').getAttribute('aria-label')).toBe(`Flag ${nameOf(seats[0])} by hand`);
  expect(faults).toEqual([]);
});

it('plays a clip with its timeline, gaze plot and permitted materials, by keyboard', async () => {
  const { centre, seats, page, queue, review, press, faults } = await sitDown(2);
  const gaze: GazeTrace = Array.from({ length: 20 }, (_, tenth) => [tenth / 10, tenth < 10 ? 4 : -4, 4]);
  centre.addClip(centre.raise(seats[0]), sampleMp4(), gaze);
  await queue.waitFor();
  await press('n');
  for (const text of ['Calculator, Formula sheet', 'Off the screen for 1.5 s', 'Flagged, 2.0 to 8.0 s']) {
    await shows(review, text);
  }
  const video = review.getByLabel('Hidden clip');
  await eventually(async () => expect(await video.evaluate((clip) => clip.currentTime)).toBeGreaterThan(0));
  const ringAt = async () => Number(await review.locator('circle.now').getAttribute('cx'));
  await review.getByRole('slider', { name: 'Timeline' }).press('Home');
  await shows(review, '0.0 / 8.0 s');
  const centred = await ringAt();
  await press('.', '.', '.', ',', 'ArrowRight');
  await shows(review, '1.1 / 8.0 s');
  // Their left is the picture's right.
  expect(await ringAt()).toBeGreaterThan(centred);
  await expectAccessible(page);
  await screenshot(page, 'proctor-review');
  await press('p');
  await review.getByRole('button', { name: 'Pause' }).waitFor();

  await press('?');
  await page.getByLabel('Use single-key shortcuts').uncheck();
  await expectAccessible(page);
  await screenshot(page, 'proctor-keys');
  await press('Escape', 'c');
  await review.getByRole('button', { name: 'Dismiss' }).press('Enter');
  await shows(review.getByRole('status', { name: 'Verdict' }), 'Dismissed');
  expect(centre.verdicts.map(({ verdict }) => verdict)).toEqual(['dismissed']);
  expect(faults).toEqual([]);
});

it('keeps a message, and a verdict with its undo, through an outage', async () => {
  const { centre, seats, page, queue, review, press } = await sitDown(1);
  centre.raise(seats[0]);
  await queue.click();
  await centre.stop();
  await press('c');
  await shows(queue, 'Sending your verdict');
  await press('z', 'm');
  const dialog = page.getByRole('dialog');
  await dialog.waitFor();
  // It has every verdict's key in it.
  const text = '<img src=x> could you "check" the desk?';
  await page.keyboard.type(text);
  await press('Tab', 'Enter');
  await shows(dialog.getByRole('alert'), 'did not answer');
  await screenshot(page, 'proctor-message');
  await expectAccessible(page);

  await centre.restart();
  await eventually(() => expect(centre.verdicts.map(({ verdict }) => verdict)).toEqual(['confirmed', null]));
  await press('Enter');
  await shows(dialog.getByRole('blockquote'), text);
  await press('Enter');
  await review.getByRole('button', { name: 'Confirm' }).waitFor();
  await dialog.waitFor({ state: 'detached' });
  expect(centre.messages).toEqual([{ pseudonym: seats[0], text }]);
});
