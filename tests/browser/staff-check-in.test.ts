import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { afterAll, expect, it } from 'vitest';
import { readSeatClock } from '../../protocol/clock.ts';
import { looks } from '../../rehearsal/draw.ts';
import { drawn } from '../integration/identity/photos.ts';
import { launchChromium } from '../support/browser.ts';
import { agreed, openCheckInCentre, people, photoOf } from '../support/check-in-centre.ts';
import { openConsole } from '../support/staff-browser.ts';
import { keyHolder, passphrase, sessionAs } from '../support/staff-client.ts';
import { openCentre } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

const { ada, ben, cy } = people;
const browser = await launchChromium();
afterAll(() => browser.close());

it('shows an invigilator both faces, and lets them admit, name, refer and take over', async () => {
  const centre = await openCheckInCentre();
  const { hub } = centre;
  const [first, second, third] = [await centre.box('A1'), await centre.box('A2'), await centre.box('A3')];
  const { page, press, go, fill, see } = await openConsole(browser, hub, sessionAs(hub, 'invigilator').cookie());
  const card = (seat: string) => page.getByRole('article', { name: `Seat ${seat}` });
  const facesAt = (seat: string) =>
    card(seat)
      .getByRole('img')
      .evaluateAll((images: HTMLImageElement[]) =>
        images.flatMap(({ alt, naturalWidth }) => (naturalWidth ? alt : [])),
      );
  await go('Calls');
  await see('Nobody needs an invigilator', 'calls-empty');

  await go('Sittings');
  await first.checkIn(ada);
  await second.checkIn(ben, cy);
  await third.begin({ ...agreed, choice: 'face-covering' });
  await third.ask('call-invigilator', { reason: 'card-unread' }, { crops: [] });
  await see('2 calls wait for an invigilator', 'check-in');
  await go('See who');
  await eventually(async () => expect(await facesAt('A2')).toEqual(['Face: photo on file', 'Face: at check-in']));
  await see('Face does not match', 'calls');
  await press('Admit and refer', card('A2'));
  await fill({ reason: 'Not the person on the photo' }, 'Refer');
  await see('could not confirm who was admitted');
  expect(await second.step()).toBe('admitted');

  await press('Name them', card('A3'));
  await fill({ studentId: '404' }, 'Save');
  await see('That number is not on the roster');
  await fill({ studentId: ada.studentId }, 'Save');
  await press('Admit', card('A3'));
  await see('This finishes the attempt at seat A1', 'admit');
  await fill({}, 'Cancel');
  await press('Correct the number', card('A3'));
  await fill({ studentId: '555', name: 'Late Entry' }, 'Save');
  await see('Late Entry');
  await press('Admit', card('A3'));
  await fill({ note: 'Card checked in private' }, 'Admit');
  await eventually(() => expect(third.link.assignment).toMatchObject({ identity: 'in-person' }));
  expect(centre.events(third.id).at(-1)).toBe('invigilator: checked-in');

  for (const _ of [1, 2]) await first.recheck(await centre.cropsOf(cy));
  await eventually(async () => expect(await facesAt('A1')).toEqual(['Face: at check-in', 'Face: during the exam']));
  await see('is the one that checked in at seat A2', 'stand-ins');
  const officer = await openConsole(browser, hub, (await keyHolder(hub)).cookie());
  await officer.go('Calls');
  await officer.go('Open the case');
  await officer.see('Not the person on the photo');
  const [{ caseId }] = hub.invigilation.standIns().filter(({ seat }) => seat === 'A1');
  await officer.page.goto(`${hub.urls.staff}/#case/${caseId}`);
  await officer.see('is the one that checked in at seat A2');
  await officer.press('Show the faces');
  await officer.fill({ reason: 'To compare the faces', passphrase: 'wrong' }, 'Show');
  await officer.see('That is not your passphrase');
  await officer.fill({ passphrase }, 'Show');
  await officer.see('Score', 'case-faces');
  const captions = await officer.page.locator('figcaption').allInnerTexts();
  expect(captions.join()).toMatch(/^Photo on file,At check-in\s+Score .*,During the exam\s+Score/);
  expect(centre.events(caseId).slice(-2)).toEqual(['officer: opening-refused', 'officer: clip-opened']);

  await press('Record your check', card('A1'));
  await page.getByLabel('What you found').selectOption('same');
  await fill({ note: 'Card and face agree' }, 'Record');
  await card('A1').waitFor({ state: 'detached' });
  expect(hub.records.cases.counts().referred).toBe(2);

  await second.link.submit('withdraw-consent', { attempt: second.id, at: readSeatClock().at });
  await press('Take over');
  await fill({}, 'Take over');
  await eventually(() => expect(hub.waitingCheckIns()).toEqual([]));
  await go('Sittings');
  await go('Open the room');
  await page.getByRole('button', { name: /^A3 ·/ }).click();
  await see('Supervised in person', 'seated');
  await page.getByRole('button', { name: /^A1 ·/ }).click();
  await see('In doubt');

  const fourth = await centre.box('A4');
  await fourth.checkIn(ada);
  await go('Calls');
  await press('Move their attempt here', card('A4'));
  await fill({}, 'Move');
  await eventually(() => expect(fourth.link.assignment).toMatchObject({ attempt: first.id, identity: 'rechecked' }));
  fourth.id = first.id;
  expect(await fourth.recheck(await centre.cropsOf(ada))).toBe('match');
  expect([first.link.assignment, hub.waitingCheckIns()]).toEqual([null, []]);
  expect(centre.log).toEqual([]);
}, 300_000);

it('lets an admin import photos, see what is wrong with them, train and keep the report', async () => {
  const centre = await openCentre();
  const { hub, sitting } = centre;
  const faces = [...looks, ada.look, ben.look, cy.look];
  const listed = faces.map((_, at) => ({
    studentId: `S10${at}`,
    name: `Student ${at}`,
    group: at < 6 ? 'north' : '<south>',
  }));
  await hub.addCandidates(sitting.id, [...listed, { studentId: 'S200', name: 'Enrolled Twice' }]);
  const poses = [{ yaw: -9 }, { yaw: 12, pitch: 8, eyeYaw: 20 }, { pitch: -8, distance: 65 }];
  const files: Record<string, Uint8Array> = {};
  for (const [at, look] of faces.entries()) {
    for (const [take, pose] of poses.entries())
      files[`S10${at}/${take}.jpg`] = await drawn(look, pose, take).jpeg().toBuffer();
  }
  const unfit = {
    'S200.jpg': files['S108/0.jpg'],
    'S100/blurred.jpg': await photoOf({ look: faces[0] }, 1, 6),
    'S101/broken.jpg': Buffer.from('no picture'),
    '<i>nobody.jpg': files['S100/0.jpg'],
  };
  const cookie = sessionAs(hub, 'admin').cookie();
  const { page, press, go, fill, see, choose } = await openConsole(browser, hub, cookie);

  await go('Face database');
  await press('Train');
  await fill({}, 'Train');
  await see('Import more photos first', 'faces-empty');
  await press('Import photos');
  await choose('photos.zip', 'no zip');
  await fill({}, 'Import');
  await see('nor a sound zip file');
  await choose('photos.zip', zipSync({ ...files, ...unfit }));
  await fill({}, 'Import');
  await see('Photos added', 'faces', 120_000);
  for (const text of ['Rejected: 3', '<i>nobody.jpg', 'It is blurred', 'S101/broken.jpg', '<south>']) await see(text);
  await see('seem to be one person');
  await press('Remove S200');
  await fill({}, 'Remove for good');
  await eventually(() => expect(hub.records.faceStore.people()).toHaveLength(faces.length));

  await press('Train');
  await fill({}, 'Train');
  await see('Impostors matched', 'training', 480_000);
  await centre.restart();
  await press('Report');
  const [report] = await Promise.all([page.waitForEvent('download'), fill({}, 'Download')]);
  expect(readFileSync(await report.path(), 'utf8')).toMatch(/held out[\s\S]*&lt;south&gt;[\s\S]*<polyline/);
  expect(centre.log).toEqual([]);
}, 600_000);
