import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { passOnProctorMessage } from '../../hub/day/proctor-messages.ts';
import { startHub } from '../../hub/hub.ts';
import { readSeatClock } from '../../protocol/clock.ts';
import { launchChromium } from '../support/browser.ts';
import { scratchFolder } from '../support/scratch.ts';
import { openConsole } from '../support/staff-browser.ts';
import { sessionAs } from '../support/staff-client.ts';
import { classOf, healthy, plugIn, seatNames } from '../support/staff-room.ts';
import { monitoring, sampleFlag } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';
import { workbookOf } from '../support/workbook.ts';

const awkward = '=1+1 <b>"Zoé"</b>';

it('lets an officer and an invigilator run a sitting of 200 from roster to report', async () => {
  const faults: string[] = [];
  const ports = { seats: 0, feed: 0, proctors: 0 };
  const disk = { warnBelowBytes: 0, shedBelowBytes: 0 };
  const hub = await startHub({
    directory: scratchFolder(),
    host: '127.0.0.1',
    ports,
    disk,
    log: (line) => faults.push(line),
  });
  onTestFinished(() => hub.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const sessions = { officer: sessionAs(hub, 'officer'), invigilator: sessionAs(hub, 'invigilator') };
  const { page, press, go, tick, fill, see, choose } = await openConsole(browser, hub, sessions.officer.cookie());
  const tile = (seat: string) => page.getByRole('button', { name: new RegExp(`^${seat} ·`) });
  const panel = (seat: string) => page.getByRole('region', { name: `Seat ${seat}` });
  async function changeHands(role: 'officer' | 'invigilator') {
    const [name, value] = sessions[role].cookie().split('=');
    await page.context().addCookies([{ name, value, url: hub.urls.staff }]);
    await page.goto(hub.urls.staff);
  }
  const closed = () => page.locator('dialog').waitFor({ state: 'detached' });

  await see('There is no sitting yet', 'sittings-empty');
  await press('New sitting');
  const starts = new Date(Date.now() - 20 * 60_000).toLocaleString('sv-SE').slice(0, 16).replace(' ', 'T');
  const url = 'https://moodle.example.edu/mod/quiz/view.php?id=7';
  await tick('Calculator');
  await fill(
    {
      title: 'Statistics 101',
      room: 'Great Hall',
      starts,
      minutes: '120',
      url,
      hosts: 'bad_host',
      quizPassword: 'swordfish',
    },
    'Create',
  );
  await see('Give a host name', 'new-sitting-error');
  await fill({ hosts: 'https://Login.example.edu/sso\n*.cdn.example.net' }, 'Create');
  await see('login.example.edu, cdn.example.net', 'plan-empty');
  const [{ id: sitting }] = hub.records.sittings.all();
  for (const [tab, words] of [
    ['Readiness', 'There is no seat to check'],
    ['Room', 'This room has no seat'],
    ['Reports', 'There is nothing to report yet'],
    ['Roster', 'Nobody is listed yet'],
  ]) {
    await go(tab, true);
    await see(words, `${tab.toLowerCase()}-empty`);
  }

  const boxes = await plugIn(hub, [...seatNames('ABCDEFGHJK', 20), 'S1', 'S2']);
  const people = classOf(200).with(0, { studentId: '00040100', name: awkward });
  const lines = people.map(
    ({ studentId, name }, at) => `"${name.replaceAll('"', '""')}";${at + 1};${studentId};${at % 2 ? 'North' : 'South'}`,
  );
  const roster = ['Name;ID;Card;Group', ...lines].join('\n');
  await press('Import a roster');
  await choose('class.csv', `${roster}\nNo Number;;;North`);
  await see('1 row needs mending', 'import-error');
  await fill({}, 'Import');
  await see('Nothing was imported');
  expect(hub.records.rosters.idsIn(sitting)).toEqual([]);
  await choose('mended.csv', roster);
  await page.getByText('needs mending').waitFor({ state: 'detached' });
  await page.getByLabel('Student number').selectOption('Card');
  await see('00040101', 'import');
  await fill({}, 'Import');
  await see('The roster is imported');
  await press('Done');

  // The office sends a correction, as a French workbook.
  await press('Import a roster');
  await choose(
    'correction.xlsx',
    workbookOf([['Promotion 2027'], ['Matricule', 'Nom', 'Prénom'], [40_299, 'Réécrit', 'Tomás']], 8),
  );
  await page.getByRole('row', { name: '3 00040299 Tomás Muster Tomás Réécrit' }).waitFor();
  await see('Importing renames 1 candidate', 'import-rename');
  expect(await page.getByLabel('Family name').inputValue()).toBe('Nom');
  await fill({}, 'Import');
  await see("now have this file's: 00040299");
  await press('Done');

  await press('Assign seats');
  await see('200 candidates have no seat', 'assign');
  await fill({}, 'Assign');
  await closed();
  await page.getByLabel('Search').fill('zoe');
  await eventually(async () => expect(await page.getByRole('row').count()).toBe(2));
  await press('Arrange');
  await tick('Gaze off screen');
  await page.getByLabel('Assigned seat').selectOption('A2');
  await fill({ minutes: '30' }, 'Save');
  await see('Seat A2 is assigned to', 'arrange-error');
  await page.getByLabel('Assigned seat').selectOption('A1');
  await fill({}, 'Save');
  await page.getByLabel('Search').fill('');
  await see('1 to 50 of 200');
  await see('+30 min · No flag for gaze off screen', 'roster');

  boxes.C4.readiness = { ...healthy, camera: { working: false, problem: null }, light: null, framesPerSecond: null };
  for (const seat of ['A19', 'A20', 'B20']) boxes[seat].readiness = { ...healthy, light: 40 };
  boxes.F7.readiness = { ...healthy, displays: 2, reach: [{ host: 'login.example.edu', reached: false }] };
  await boxes.K20.link.close();
  await go('Readiness');
  await press('Check all seats');
  await eventually(() => expect(hub.readiness(sitting).filter(({ state }) => state === 'ready')).toHaveLength(194));
  await see('let the seat reach login.example.edu');
  await see('A19, A20, B20', 'readiness');

  await go('Plan');
  await press('Invite a proctor');
  await fill({ proctor: 'Morning proctor' }, 'Invite');
  await see('Send this link', 'invite');
  await press('Done');
  await press('Offline code');
  await fill({}, 'Show the code');
  await see(await hub.offlineCode(sitting));
  await press('Done');
  await press('Open boxes');
  await fill({}, 'Open');
  await see('200 boxes are open', 'plan');

  const listed = hub.records.rosters.entries(sitting);
  const absent = ['D5', 'D6', 'H11', 'K18', 'K19', 'K20'];
  for (const candidate of listed) {
    if (!absent.includes(candidate.seat ?? '')) hub.seatCandidate({ sitting, seat: candidate.seat ?? '', candidate });
  }
  const attemptAt = (seat: string) => hub.attempts().filter((attempt) => attempt.seat === seat)[0];
  const exam = (seat: string) => boxes[seat].link.assignment?.exam;
  await eventually(() => expect(exam('E9')?.quizPassword).toBe('swordfish'));
  boxes.C4.status = { ...monitoring, state: 'camera-fault' };
  boxes.B3.link.sendFlag(sampleFlag());
  await boxes.E9.link.submit('raise-hand', {
    id: randomUUID(),
    attempt: attemptAt('E9').id,
    raised: true,
    at: readSeatClock().at,
  });
  passOnProctorMessage(
    hub.records,
    hub.records.invitations.current()[0].id,
    attemptAt('G14'),
    'Something is <i>on</i> the desk',
  );
  hub.startBreak('J2');

  // An invigilator runs the room, and is offered nothing that only an officer may do.
  const offered = () => page.getByRole('button').or(page.getByRole('link')).allInnerTexts();
  await changeHands('invigilator');
  await see('2 calls wait for an invigilator');
  expect(await page.title()).toBe('(2) Sittings · Invigil');
  await see('Under way', 'sittings');
  expect(await offered()).not.toContain('New sitting');
  await go('Open the room');
  await see('Needs you');
  expect(await page.getByText('calls wait').count()).toBe(0);
  await see('Something is <i>on</i> the desk');
  await see('Sitting 190');
  await see('Camera fault', 'room');
  const needs = await page.locator('.needs .place > span:first-child').allInnerTexts();
  expect(needs.map((text) => text.trim())).toEqual(['C4', 'E9', 'G14', 'K20', 'J2']);

  // A seat move, by keyboard alone.
  const moved = attemptAt('C4');
  await tile('A1').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter'])
    await page.keyboard.press(key);
  await see(moved.pseudonym.split('-')[0], 'room-seat');
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await see('They keep their attempt', 'move');
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await see('From C4 to S1');
  expect(attemptAt('S1')).toMatchObject({ id: moved.id, pseudonym: moved.pseudonym });
  await closed();

  await press('Time lost', panel('S1'));
  await tick('Give it back as extra time');
  await see("exam platform's own timer is separate");
  await fill({ minutes: '6', note: 'The camera failed' }, 'Record');
  await see('6 min extra');
  await eventually(() => expect(exam('S1')?.messages).toMatchObject([{ minutes: 6 }]));
  await tile('A1').press('Enter');
  await press('Incident', panel('A1'));
  await fill({ note: '=HYPERLINK("x")\n<script>' }, 'Save');
  await press('Start a break');
  await eventually(() => expect(exam('A1')?.pause?.kind).toBe('break'));
  await press('End the break', panel('A1'));
  await eventually(() => expect(exam('A1')?.pause).toBeNull());
  await press('Close');
  boxes.E9.status = { ...monitoring, state: 'camera-fault' };
  await see('· Hand raised');
  await press('Lower');
  await eventually(() => expect(exam('E9')?.handRaised).toBe(false));
  await tile('D5').press('Enter');
  await press('Late arrival');
  await fill({ minutes: '10' }, 'Record');
  await press('Admit by hand');
  await fill({}, 'Admit');
  await see('10 min extra');
  await tile('D6').press('Enter');
  await press('No-show');
  await fill({}, 'Record');
  await press('Announce');
  await fill({ text: 'Question 4 should read "median"' }, 'Send');
  await eventually(() => expect(exam('K1')?.messages).toMatchObject([{ to: 'room' }]));
  await press('Pause the room');
  await fill({ note: 'Fire alarm' }, 'Pause');
  await see('The room has been paused since', 'room-paused');
  await press('Resume the room');
  hub.finishAttempt('G14');
  await see('A proctor wrote about someone who has left', 'room-left');
  await go('Read it');
  await see('Morning proctor', 'calls-requests');
  await press('Mark as dealt with');
  await see('Nobody needs an invigilator');
  await page.goBack();
  await go('Arrivals');
  await eventually(async () => expect(await page.getByRole('row').count()).toBe(6));
  await see('No-show', 'arrivals');
  const officers = ['Import a roster', 'Arrange', 'Reports', 'Cases', 'Face database'];
  expect((await offered()).filter((text) => officers.includes(text.trim()))).toEqual([]);
  await go('Room');
  await press('End the sitting');
  await see('194 candidates are still seated', 'end');
  await fill({}, 'End the sitting');
  await see('The sitting has ended');

  await changeHands('officer');
  await go('Open the reports');
  await see(awkward, 'attendance');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download CSV')]);
  const csv = readFileSync(await download.path(), 'utf8');
  expect(csv).toContain(`00040100,"'=1+1 <b>""Zoé""</b>"`);
  expect(csv.match(/No-show/g)).toHaveLength(5);
  await go('Incidents');
  await see('<script>', 'incidents');
  await page.emulateMedia({ media: 'print' });
  expect(await page.getByRole('navigation').count()).toBe(0);
  await see('Fire alarm', 'printed');
  await page.emulateMedia({ media: 'screen' });
  await go('Flag rates');
  await see('gaze off screen', 'flag-rates');
  expect(faults).toEqual([]);

  await hub.close();
  await see('The hub does not answer', 'hub-away');
}, 600_000);
