import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished, type TestContext, vi } from 'vitest';
import { liveClock } from '../../agent/capture/live.ts';
import { assignmentOf } from '../../hub/checkin/assignment.ts';
import { type ExamSite, serveExamSite } from '../../rehearsal/exam-site.ts';
import { expectAccessible } from '../support/axe.ts';
import { launchChromium } from '../support/browser.ts';
import { heading, openKiosk, press } from '../support/running-kiosk.ts';
import { startSeatAndHub } from '../support/running-seat.ts';
import { scratchFolder } from '../support/scratch.ts';
import { screenshot } from '../support/screenshot.ts';
import { ScriptedCamera } from '../support/scripted-camera.ts';
import { launchSeatBrowser } from '../support/seat-browser.ts';
import { sampleFlag } from '../support/test-centre.ts';
import { until } from '../support/waiting.ts';
import { barOf, skipCalibration } from './candidate-steps.ts';

vi.mock('../../agent/supervisor.ts', async (real) => ({
  ...(await real()),
  Supervisor: (await import('../support/scripted-camera.ts')).ScriptedCamera,
}));

const settings = { input: { kind: 'rehearsal', part: 'honest' }, kioskLinkFile: 'kiosk-link' } as const;
let site: ExamSite;
beforeAll(async () => {
  site = await serveExamSite();
});
afterAll(() => site.close());

function openSeat(context: TestContext, { url, quizPassword } = site) {
  const now = Date.now() / 1000;
  const plan = { title: 'Statistics 101', site: { url }, quizPassword, startsAt: now - 60, endsAt: now + 3000 };
  return startSeatAndHub(context, settings, { inProcess: true, plan });
}

it('keeps the bar on a site that forbids framing, through a break, faults and a reboot, and leaves nothing', {
  timeout: 300_000,
}, async (context) => {
  const seat = await openSeat(context);
  const { hub, sitting } = seat;
  const boot = (profile: string) => launchSeatBrowser(profile, join(seat.agent.folder, 'kiosk-link'));
  const profile = scratchFolder();
  let browser = await boot(profile);
  onTestFinished(() => browser.context.close());
  let kiosk = await browser.kiosk();
  await heading(kiosk, 'not in use');
  const attempt = seat.seatCandidate();
  await skipCalibration(kiosk);
  await seat.shown('calibrating');
  const [camera] = ScriptedCamera.running;
  const see = (changes: object) => camera.flags.push(sampleFlag({ start: liveClock(), end: liveClock(), ...changes }));
  see({ kind: 'phone' });
  see({ kind: 'camera-fault', priority: 'technical' });
  await seat.flag(({ reported }) => reported.kind === 'camera-fault');
  expect(await kiosk.getByText('Quiz password').count()).toBe(0);
  await press(kiosk, 'Open the exam');
  let exam = await browser.tab(site.url);
  let bar = await barOf(exam);
  await bar.getByText('Monitoring', { exact: true }).waitFor();
  expect(await bar.getByRole('timer').innerText()).toMatch(/^4\d:\d\d left/);
  await exam.locator('input:focus').waitFor();
  see({ kind: 'book' });
  await seat.flag(({ reported }) => reported.kind === 'book');
  expect(hub().records.flags.inSitting(sitting)).toHaveLength(2);

  await press(bar, 'Quiz password');
  const password = await bar.locator('code').innerText();
  const seenByPage = await exam.evaluate(() => ({
    frames: window.frames.length,
    shadow: document.querySelector('invigil-bar')?.shadowRoot,
    runtime: Reflect.get(window, 'chrome')?.runtime,
    text: [
      document.documentElement.outerHTML,
      document.referrer,
      ...performance.getEntries().map(({ name }) => name),
    ].join(),
  }));
  expect(seenByPage).toMatchObject({ frames: 0, shadow: null, runtime: undefined });
  expect(seenByPage.text).not.toMatch(new RegExp(`${password}|127\\.0\\.0\\.1|bar\\.html`));
  await screenshot(exam, 'exam-password');
  await exam.getByLabel('Password').fill(password);
  await press(exam, 'Start the quiz');
  await exam.getByLabel('The mean').check();
  await exam.evaluate(() => document.querySelector('invigil-bar')?.remove());
  await exam.locator('invigil-bar').waitFor({ state: 'attached' });
  bar = await barOf(exam);

  hub().sendMessage(sitting, { text: '<b>Question 3</b> has a misprint' });
  await bar.getByText('<b>Question 3</b> has a misprint').waitFor();
  await screenshot(exam, 'exam-message');
  await expectAccessible(bar as unknown as Page);
  await exam.keyboard.press('Alt+Shift+B');
  for (const key of ['Tab', 'Tab', 'Enter']) await exam.keyboard.press(key);
  await heading(bar, 'Messages');
  await bar.locator('.count').waitFor({ state: 'detached' });
  await screenshot(exam, 'exam-messages');
  await exam.keyboard.press('Escape');
  await bar.getByRole('button', { name: 'Raise hand' }).click();
  await until(() => assignmentOf(hub().records, attempt).exam?.handRaised);
  hub().lowerHand('A1');
  await bar.getByRole('button', { name: 'Raise hand' }).waitFor();

  const isCovered = () => exam.evaluate(() => document.elementFromPoint(600, 400)?.localName === 'invigil-bar');
  hub().startBreak('A1');
  await heading(bar, 'You are on a break');
  await until(isCovered);
  await screenshot(exam, 'exam-break');
  expect([...ScriptedCamera.running]).toMatchObject([{ task: { type: 'pause' } }]);
  hub().endBreak('A1');
  await until(async () => !(await isCovered()));

  // The agent restarts, with a new port and token.
  await seat.agent.ctrlC();
  await bar.getByText('Not monitored').waitFor();
  await exam.getByLabel('1/4').check();
  const restarted = await seat.startBox('A1', settings);
  await bar.getByText('Monitoring', { exact: true }).waitFor();
  expect(await browser.shown()).toBe(site.url);
  expect(readFileSync(join(seat.agent.folder, 'assignment.json'), 'latin1')).not.toMatch(
    new RegExp(`${password}|misprint`),
  );

  // The whole box does.
  await Promise.all([browser.context.close(), restarted.ctrlC()]);
  browser = await boot(profile);
  await screenshot(await browser.tab('chrome-extension:'), 'booting');
  await seat.startBox('A1', settings);
  kiosk = await browser.kiosk();
  await press(kiosk, 'Return to the exam');
  exam = await browser.tab(site.url);
  await exam.getByRole('radio', { name: '1/4', checked: true }).waitFor();
  expect(hub().attempts()).toMatchObject([{ id: attempt.id }]);

  // With an answer unsent, the site asks before it is left.
  await exam.getByLabel('The mode').check();
  exam.on('dialog', (dialog) => dialog.dismiss());
  bar = await barOf(exam);
  await press(bar, 'Finish');
  await screenshot(exam, 'exam-finish');
  await press(bar, 'I have submitted');
  await heading(kiosk, 'You have finished');
  await until(async () => hub().attempts().length === 0 && (await browser.context.cookies()).length === 0);
  expect([ScriptedCamera.running.size, browser.context.pages().length]).toEqual([0, 1]);

  // The next candidate goes round the kiosk's button, which starts their flags all the same.
  seat.seatCandidate();
  await skipCalibration(kiosk);
  await seat.shown('calibrating');
  exam = await browser.context.newPage();
  await exam.goto(site.url);
  await seat.shown('monitoring');
  await exam.getByLabel('Password').waitFor();
  expect(await exam.evaluate(() => localStorage.length)).toBe(0);

  await site.close();
  await exam.reload().catch(() => {});
  await kiosk.getByText('could not be reached').waitFor();
  await until(async () => (await browser.shown()) === kiosk.url());
  site = await serveExamSite(Number(new URL(site.url).port));
  await press(kiosk, 'Return to the exam');
  await exam.getByLabel('Password').waitFor();
});

it('opens the exam in another window without the extension, moves seat, and finishes without the hub', async (context) => {
  const seat = await openSeat(context);
  const { hub, sitting } = seat;
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page: first } = await openKiosk(browser, await seat.agent.kioskLink());
  const attempt = seat.seatCandidate();
  await heading(first, 'Get comfortable');
  const { page: kiosk, complaints } = await openKiosk(browser, await (await seat.startBox('A2', settings)).kioskLink());
  hub().moveSeat('A1', 'A2');
  await heading(first, 'Please go to seat A2');
  await press(first, 'Close');
  await heading(first, 'not in use');
  await skipCalibration(kiosk);
  const opening = kiosk.context().waitForEvent('page');
  await press(kiosk, 'Open the exam');
  const exam = await opening;
  await heading(exam, 'Practice quiz');
  expect(await exam.evaluate(() => [window.opener, document.referrer])).toEqual([null, '']);
  await exam.close();

  hub().grantTime(sitting, { minutes: 60, seat: 'A2' });
  await kiosk.getByText('You have 60 min more').waitFor();
  await press(kiosk, 'Français');
  await kiosk.getByText('Vous avez 60 min de plus').waitFor();
  await kiosk.getByText(/Il reste 1:4\d:\d\d/).waitFor();
  await kiosk.reload();
  hub().pauseRoom(sitting);
  await heading(kiosk, 'L’examen est suspendu');
  expect(await kiosk.locator('html').getAttribute('lang')).toBe('fr');

  await hub().close();
  await press(kiosk, 'Terminer');
  await press(kiosk, 'J’ai tout envoyé');
  await heading(kiosk, 'Vous avez terminé');
  expect(ScriptedCamera.running.size).toBe(0);
  await press(kiosk, 'Fermer');
  await heading(kiosk, 'not in use');
  await seat.restartHub();
  await until(
    () =>
      !hub()
        .attempts()
        .some(({ id }) => id === attempt.id),
  );
  expect(complaints).toEqual([]);
});
