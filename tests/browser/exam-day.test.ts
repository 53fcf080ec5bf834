import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { addStaff } from '../../cli/demo/staff.ts';
import { type Hub, startHub } from '../../hub/hub.ts';
import { nameOf } from '../../kiosk-ui/proctor/words.ts';
import { unpack } from '../../protocol/envelope.ts';
import { Outbox } from '../../protocol/outbox.ts';
import { seatMessageSchemas } from '../../protocol/seat-messages.ts';
import { serveExamSite } from '../../rehearsal/exam-site.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import { layCable } from '../faults/cable.ts';
import { launchChromium } from '../support/browser.ts';
import { byKeyboard } from '../support/keyboard.ts';
import { descendantsOf, startInvigil } from '../support/running-command.ts';
import { heading, press } from '../support/running-kiosk.ts';
import { specimen } from '../support/running-seat.ts';
import { scratchFolder } from '../support/scratch.ts';
import { launchSeatBrowser } from '../support/seat-browser.ts';
import { openConsole } from '../support/staff-browser.ts';
import { PATIENCE_MS, until } from '../support/waiting.ts';
import { barOf, faceCheck, skipCalibration } from './candidate-steps.ts';
import { plainTraces } from './plain-traces.ts';

const ROSTER = `Student ID;Name\n${specimen.studentId};${specimen.name}\n00070143;=Zoé <b>Absent</b>\n`;

/** An agent process on the real models, behind a cable that can be pulled. The same drawn person is at every seat. */
async function switchOn(hub: Hub, seat: string, part: string) {
  const folder = scratchFolder();
  const cable = await layCable(hub.ports.seats);
  const input = { kind: 'rehearsal', part, look: 2, card: specimen };
  const config = { credentials: 'seat.json', kioskLinkFile: 'kiosk-link', screen: DEFAULT_SCREEN, input };
  writeFileSync(join(folder, 'seat.json'), JSON.stringify({ ...(await hub.enrolSeat(seat)), url: cable.url }));
  writeFileSync(join(folder, 'agent.json'), JSON.stringify(config));
  mkdirSync(join(folder, 'tmp'));
  const agent = startInvigil(['agent', '--config', join(folder, 'agent.json')], { TMPDIR: join(folder, 'tmp') });
  onTestFinished(async () => void (await agent.ctrlC()));
  return {
    ...agent,
    folder,
    cable,
    isCapturing: () => descendantsOf(agent.pid).some(({ args }) => args.includes('worker/main.js')),
    async openBrowser() {
      const browser = await launchSeatBrowser(scratchFolder(), join(folder, 'kiosk-link'));
      onTestFinished(() => browser.context.close());
      return browser;
    },
  };
}

/** Its width and length, once it has played a little. */
const played = (video: Locator) =>
  until(() =>
    video.evaluate(
      ({ currentTime, duration, videoWidth }: HTMLVideoElement) => currentTime > 0 && { duration, videoWidth },
    ),
  );

it('plays an exam day across the console, the kiosk and the proctor’s desk', { timeout: 600_000 }, async () => {
  const faults: string[] = [];
  const hub = await startHub({
    directory: scratchFolder(),
    host: '127.0.0.1',
    ports: { seats: 0, feed: 0, proctors: 0 },
    disk: { warnBelowBytes: 0, shedBelowBytes: 0 },
    log: (line) => faults.push(line),
  });
  onTestFinished(() => hub.close());
  const site = await serveExamSite();
  onTestFinished(() => site.close());
  const [first, spare] = [await switchOn(hub, 'A1', 'second-screen'), await switchOn(hub, 'A2', 'honest')];
  const [{ passphrase }, browser] = await Promise.all([addStaff(hub), launchChromium()]);
  onTestFinished(() => browser.close());

  // Before: the officer plans the sitting, imports the roster, checks the seats and invites a proctor.
  const staff = await openConsole(browser, hub);
  const tab = (name: string) => staff.go(name, true);
  const answer = async (opener: string, fields: Record<string, string>, submit: string) => {
    await staff.press(opener);
    await staff.fill(fields, submit);
    await staff.page.locator('dialog').waitFor({ state: 'detached' });
  };
  await staff.fill({ name: 'officer', passphrase }, 'Sign in');
  await staff.press('New sitting');
  await staff.tick('Calculator');
  const starts = new Date().toLocaleString('sv-SE').slice(0, 16).replace(' ', 'T');
  const { url, quizPassword } = site;
  await staff.fill({ title: 'Statistics 101', starts, minutes: '90', url, quizPassword }, 'Create');
  await tab('Roster');
  await staff.press('Import a roster');
  await staff.choose('class.csv', ROSTER);
  await staff.see('00070143');
  await staff.fill({}, 'Import');
  await staff.press('Done');

  await until(() => hub.seats.isConnected('A1') && hub.seats.isConnected('A2'));
  await tab('Readiness');
  await staff.press('Check all seats');
  for (const seat of ['A1', 'A2']) {
    const row = staff.page.getByRole('row', { name: new RegExp(`^${seat} `) });
    for (const finding of ['Working', 'Reached']) await row.getByText(finding, { exact: true }).waitFor();
  }

  await tab('Plan');
  await staff.press('Invite a proctor');
  await staff.fill({ proctor: 'Morning proctor' }, 'Invite');
  const link = await staff.page.locator('dialog code').innerText();
  await staff.press('Done');
  await staff.press('Open boxes');
  for (const seat of ['A1', 'A2']) await staff.tick(seat);
  await staff.fill({}, 'Open');
  await staff.see('2 boxes are open');

  // The candidate checks in on their card and its portrait, and reaches the exam.
  const firstBrowser = await first.openBrowser();
  const firstKiosk = await firstBrowser.kiosk();
  await heading(firstKiosk, 'Before you check in');
  expect(first.isCapturing()).toBe(false);
  await byKeyboard(firstKiosk.getByRole('checkbox'), 'Space');
  await press(firstKiosk, 'I agree');
  await faceCheck(firstKiosk);
  await heading(firstKiosk, /Get comfortable|An invigilator will admit you/);
  expect(hub.waitingCheckIns()).toEqual([]);
  const [attempt] = hub.attempts();
  const alias = nameOf(attempt.pseudonym);
  expect(hub.records.checkIns.get(attempt.id)).toMatchObject({
    identifiedBy: 'card',
    consent: { choice: 'agreed', keepCapture: true },
  });

  async function enterExam(seatBrowser: typeof firstBrowser) {
    const kiosk = await seatBrowser.kiosk();
    await skipCalibration(kiosk);
    await press(kiosk, 'Open the exam');
    const exam = await seatBrowser.tab(site.url);
    const gateBar = await barOf(exam);
    await press(gateBar, 'Quiz password');
    await exam.getByLabel('Password').fill(await gateBar.locator('code').innerText());
    await press(exam, 'Start the quiz');
    await exam.getByLabel('The mean').check();
    const bar = await barOf(exam);
    await bar.getByText('Monitoring', { exact: true }).waitFor();
    return { kiosk, exam, bar };
  }
  const { bar } = await enterExam(firstBrowser);
  expect(await bar.getByRole('timer').innerText()).toMatch(/^1:2\d:\d\d left/);

  // During: an announcement and a raised hand.
  await tab('Room');
  await answer('Announce', { text: 'Question 3 should read <i>median</i>' }, 'Send');
  await bar.getByText('Question 3 should read <i>median</i>').waitFor();
  await press(bar, 'Raise hand');
  await staff.press('Lower');
  await bar.getByRole('button', { name: 'Raise hand' }).waitFor();

  // The pipeline flags a glance. The proctor plays it, tells the invigilator, and confirms it.
  const desk = await browser.newPage();
  desk.setDefaultTimeout(PATIENCE_MS);
  desk.on('pageerror', ({ message }) => faults.push(message));
  await desk.goto(link);
  const wall = desk.getByRole('list', { name: 'Candidates' });
  const tile = wall.getByRole('listitem', { name: alias, exact: true });
  const tileSays = (state: string) => tile.getByText(state).filter({ visible: true }).first().waitFor();
  const glances = desk.getByRole('list', { name: 'To review' }).getByRole('button', { name: 'Gaze off screen' });
  await tileSays('Monitoring');
  await byKeyboard(glances.filter({ hasText: alias }));
  // The glance lasts at least 5 s, so anything longer is the seconds around it.
  expect(await played(desk.getByLabel('Hidden clip'))).toEqual({
    videoWidth: 320,
    duration: expect.toSatisfy((seconds) => seconds > 8),
  });
  await desk.getByRole('region', { name: 'Review' }).getByText('Calculator').waitFor();
  await desk.keyboard.press('m');
  await desk.getByRole('textbox', { name: 'Message' }).fill('Is there a second screen?');
  await press(desk, 'Send');
  await press(desk, 'Done');
  await press(desk, 'Confirm');
  await desk.getByRole('list', { name: 'Reviewed' }).getByText('Confirmed').waitFor();
  await staff.see('Is there a second screen?');
  await staff.press('Seen');

  // A break covers the exam, and ends with a re-check.
  await byKeyboard(staff.page.getByRole('button', { name: /^A1 ·/ }));
  await staff.press('Start a break');
  await heading(bar, 'You are on a break');
  await tileSays('Paused');
  const returns = hub.records.database.prepare("SELECT count(*) FROM rechecks WHERE cause = 'return'").pluck();
  const returnsBefore = Number(returns.get());
  await staff.press('End the break');
  await until(() => Number(returns.get()) > returnsBefore);
  await tileSays('Monitoring');

  // The seat loses its network, flags another glance that it cannot send, and the candidate is moved.
  first.cable.leadTo(null);
  first.cable.cut();
  await tileSays('Not monitored');
  const spareBrowser = await spare.openBrowser();
  const outbox = new Outbox(join(first.folder, 'outbox.sqlite'));
  onTestFinished(() => outbox.close());
  const atHub = (id: string) => hub.records.flags.fromSeat('A1', id);
  const stranded = await until(() =>
    outbox
      .list()
      .flatMap(({ id, channel }) => (channel === 'flag' && outbox.payloadOf(id)) || [])
      .flatMap((payload) => unpack(seatMessageSchemas.flag, payload)?.header.flag ?? [])
      .find(({ id, kind }) => kind === 'gaze-off-screen' && !atHub(id)),
  );
  await answer('Move seat', {}, 'Move');
  const moved = await enterExam(spareBrowser);
  await tileSays('Monitoring');
  expect(await wall.getByRole('listitem').count()).toBe(1);
  expect(hub.attempts()).toMatchObject([{ id: attempt.id, pseudonym: attempt.pseudonym, seat: 'A2' }]);

  first.cable.leadTo(hub.ports.seats);
  await until(() => atHub(stranded.id)?.plainClip);
  expect(atHub(stranded.id)).toMatchObject({ attempt: attempt.id, clip: { mode: 'avatar' } });
  await glances.filter({ hasText: alias }).waitFor();
  await heading(firstKiosk, 'Please go to seat A2');
  await until(() => !first.isCapturing() && firstBrowser.context.pages().length === 1);

  // They finish. Capture stops, and neither seat has kept anything of them.
  await press(moved.exam, 'Submit answers');
  await heading(moved.exam, 'Submitted');
  const lastBar = await barOf(moved.exam);
  await press(lastBar, 'Finish');
  await press(lastBar, 'I have submitted');
  await heading(moved.kiosk, 'You have finished');
  await tileSays('Finished');
  await until(() => !spare.isCapturing());
  expect([...plainTraces(first, quizPassword), ...plainTraces(spare, quizPassword)]).toEqual([]);
  await answer('End the sitting', {}, 'End the sitting');

  // After: the officer decides the case on both clips, and takes the reports.
  await staff.go('Cases');
  await byKeyboard(
    staff.page
      .getByRole('row')
      .filter({ hasText: 'Gaze off screen' })
      .getByRole('link', { name: specimen.name })
      .last(),
  );
  await staff.see('Is there a second screen?');
  await answer('Open plain clip', { reason: 'The proctor confirmed it', passphrase }, 'Open');
  const [hidden, plain] = ['Hidden clip', 'Plain clip'].map((name) =>
    staff.page.locator(`video[aria-label="${name}"]`),
  );
  await plain.evaluate((video: HTMLVideoElement) => video.play());
  expect([await played(hidden), await played(plain)]).toMatchObject([{ videoWidth: 320 }, { videoWidth: 640 }]);
  await staff.press('Decide');
  await staff.page.getByRole('combobox', { name: 'Decision' }).selectOption('upheld');
  await staff.fill({ reason: 'They read from a second screen' }, 'Record decision');
  await staff.see('The decision is recorded');
  const flags = hub.records.flags.inSitting(attempt.sitting);
  expect(flags.filter(({ standing }) => standing.decision === 'upheld')).toHaveLength(1);
  expect(flags.filter(({ reported }) => reported.kind === 'proxy')).toEqual([]);

  await staff.go('Sittings');
  await staff.go('Open the reports');
  await staff.see('=Zoé <b>Absent</b>');
  const [download] = await Promise.all([staff.page.waitForEvent('download'), staff.press('Download CSV')]);
  const csv = readFileSync(await download.path(), 'utf8');
  expect(csv).toMatch(new RegExp(`${specimen.studentId},${specimen.name},"?Finished.*,A2,`));
  expect(csv).toMatch(/00070143,"?'=Zoé <b>Absent<\/b>"?,No-show/);
  await staff.go('Incidents');
  for (const entry of ['From A1 to A2', 'Break', 'Is there a second screen?']) await staff.see(entry);
  await staff.go('Flag rates');
  await staff.see('gaze off screen');
  expect(faults).toEqual([]);
});
