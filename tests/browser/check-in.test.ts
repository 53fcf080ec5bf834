import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, type TestContext, vi } from 'vitest';
import { liveClock } from '../../agent/capture/live.ts';
import type { AgentConfigFile } from '../../agent/config.ts';
import { launchChromium } from '../support/browser.ts';
import { heading, openKiosk, pictureWidth, press } from '../support/running-kiosk.ts';
import { specimen, startSeatAndHub } from '../support/running-seat.ts';
import { ScriptedCamera } from '../support/scripted-camera.ts';
import { sampleFlag } from '../support/test-centre.ts';
import { until } from '../support/waiting.ts';
import { faceCheck, skipCalibration } from './candidate-steps.ts';
import { plainTraces } from './plain-traces.ts';

vi.mock('../../agent/supervisor.ts', async (real) => ({
  ...(await real()),
  Supervisor: (await import('../support/scripted-camera.ts')).ScriptedCamera,
}));

type Drawn = Partial<Extract<AgentConfigFile['input'], { kind: 'rehearsal' }>>;
const CANDIDATE = 2;
const SITE = { url: 'http://localhost/quiz' };
const WAITING = 'An invigilator will admit you';

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

const drawn = (changes: Drawn) =>
  ({ input: { kind: 'rehearsal', part: 'honest', look: CANDIDATE, ...changes } }) as const;

async function arrive(context: TestContext, changes: Drawn) {
  const seat = await startSeatAndHub(context, drawn(changes), { inProcess: true, plan: { site: SITE } });
  await seat.openCheckIn(CANDIDATE);
  const { page, complaints } = await openKiosk(browser, await seat.agent.kioskLink());
  context.onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await heading(page, 'Before you check in');
  return { ...seat, page, waiting: () => until(() => seat.hub().waitingCheckIns()[0]) };
}

/** As a USB scanner does: into whatever has the focus, and then Enter. */
async function scan(page: Page, text: string) {
  await page.locator('input[name=text]:focus').waitFor();
  await page.keyboard.type(`${text}\n`);
}

// A whole check-in with the real camera process is in exam-day.test.ts. The fallbacks differ only in what lies above it.
describe('check-in', { timeout: 400_000 }, () => {
  it('hands out a seat code at reception, which works once, after another look at the face', async (context) => {
    const seat = await arrive(context, {});
    const desk = await seat.startBox('R1', drawn({}));
    await seat.hub().openCheckIn({ sitting: seat.sitting, seats: ['R1'], desk: 'reception' });
    const { page: reception } = await openKiosk(browser, await desk.kioskLink());
    await press(reception, 'I agree');
    await scan(reception, '99999999');
    await reception.getByText('not on the list').waitFor();
    await scan(reception, specimen.studentId);
    await faceCheck(reception, 'Without turning my head');
    const code = await reception.locator('.seat-code').innerText();
    await press(reception, 'I have noted it');
    await heading(reception, 'Before you check in');
    await reception.close();

    const { page } = seat;
    await press(page, 'I have a seat code');
    await scan(page, code.toLowerCase());
    await faceCheck(page, 'Without following a dot');
    await heading(page, 'Get comfortable');
    expect(
      seat
        .hub()
        .attempts()
        .map(({ seat }) => seat),
    ).toEqual(['A1']);

    seat.hub().finishAttempt('A1');
    await heading(page, 'Your exam has ended');
    await press(page, 'Close');
    await press(page, 'I have a seat code');
    await scan(page, code);
    await page.getByText('has been used').waitFor();
  });

  it('leaves a failed challenge to an invigilator, and lets the candidate withdraw later', async (context) => {
    const seat = await arrive(context, { card: specimen, followsCues: false });
    const { page, hub } = seat;
    await press(page, 'I agree');
    await faceCheck(page);
    await heading(page, WAITING);
    const held = await seat.waiting();
    expect(held).toMatchObject({
      hold: 'liveness',
      person: specimen,
      reference: { role: 'on-file' },
      shown: { role: 'check-in' },
    });
    await until(() => ScriptedCamera.running.size === 0);
    hub().admitCheckIn(held.id);

    await heading(page, 'Get comfortable');
    await seat.shown('calibrating');
    // Their exam has not begun, and their identity is re-checked all the same.
    await until(() => hub().records.rechecks.ofAttempt(held.id).length > 0);
    await press(page, 'More');
    await press(page, 'Withdraw from the face checks');
    await press(page, 'Withdraw my consent');
    await page.getByText('Supervised in person').waitFor();
    expect(await seat.waiting()).toMatchObject({ hold: 'withdrew', shown: null });
    await page.getByText('Getting ready').waitFor();
    expect(await pictureWidth(page)).toBe(320);
  });

  it('supervises in person one who declines or covers their face, and helps one who asks', async (context) => {
    const seat = await arrive(context, { card: specimen });
    const { page, hub } = seat;
    await press(page, 'I have a seat code');
    await press(page, 'Ask an invigilator');
    expect(await seat.waiting()).toMatchObject({ hold: 'asked', person: null });
    await press(page, 'Start over');
    await until(() => hub().waitingCheckIns().length === 0);

    await press(page, 'I wear a face covering');
    const covered = await seat.waiting();
    expect(covered).toMatchObject({ hold: 'in-person', consent: 'face-covering', person: specimen, shown: null });
    hub().clearCheckIn(covered.id);

    await press(page, 'I decline');
    const declined = await seat.waiting();
    expect(declined).toMatchObject({ hold: 'in-person', consent: 'declined', shown: null });
    hub().admitCheckIn(declined.id);
    await page.getByText('Supervised in person').waitFor();
    await seat.shown('calibrating');
    const detectorsOff = expect.arrayContaining(['gaze-off-screen', 'head-turned', 'absent']);
    expect([...ScriptedCamera.running]).toMatchObject([{ job: { crops: false, rules: { detectorsOff } } }]);
    expect(hub().records.database.prepare('SELECT count(*) FROM rechecks').pluck().get()).toBe(0);
  });

  it('admits on the sitting’s code while the hub is down, through a restart, and is checked afterwards', async (context) => {
    const seat = await arrive(context, {});
    const { page } = seat;
    const code = await seat.hub().offlineCode(seat.sitting);
    await seat.hub().close();
    await press(page, 'I agree');
    await page.getByText('Cards cannot be checked').waitFor();
    await scan(page, specimen.studentId);
    await faceCheck(page);
    await heading(page, WAITING);
    for (const typed of ['AAAA-AAAA-AAAA', code]) {
      await page.getByLabel('The sitting’s code').fill(typed);
      await press(page, 'Admit');
      if (typed !== code) await page.getByText('not this sitting’s code').waitFor();
    }
    await until(() => seat.agent.output.stderr.includes('State: calibrating'));
    await skipCalibration(page);
    // It opens in another window.
    await page.context().route(SITE.url, (route) => route.fulfill({ body: 'The quiz' }));
    await press(page, 'Open the exam');
    await page.getByText('Monitoring', { exact: true }).waitFor();
    const [camera] = ScriptedCamera.running;
    camera.flags.push(sampleFlag({ start: liveClock() }));
    // Stopping ends the flag and makes its clips.
    await until(() => camera.flags.length === 0);
    await seat.agent.ctrlC();
    expect(plainTraces(seat.agent, code, code.replaceAll('-', ''))).toEqual([]);

    const again = await seat.startBox('A1', drawn({}));
    await until(() => again.output.stderr.includes('State: monitoring'));
    await seat.restartHub();
    const glance = await seat.flag(
      ({ reported, clip, plainClip }) => reported.kind === 'gaze-off-screen' && clip && plainClip,
    );
    const { id, candidate } = await seat.shown('monitoring');
    expect([glance.attempt, seat.hub().waitingCheckIns()]).toEqual([id, []]);
    expect(seat.hub().records.candidates.get(candidate)).toMatchObject(specimen);
    expect(again.output.stderr).not.toMatch(/refused (a|an) |State: (empty|open)/);
  });
});
