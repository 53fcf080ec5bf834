import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import { dotAt } from '../../agent/kiosk/dots.ts';
import { launchChromium } from '../support/browser.ts';
import { heading, openKiosk, pictureWidth, SCREEN } from '../support/running-kiosk.ts';
import { startSeatAndHub } from '../support/running-seat.ts';

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

async function sitDown(context: TestContext, followsDots: boolean) {
  const seat = await startSeatAndHub(context, { input: { kind: 'rehearsal', part: 'honest', followsDots } });
  const { page, complaints } = await openKiosk(browser, await seat.agent.kioskLink());
  await heading(page, 'not in use');
  seat.seatCandidate();
  await heading(page, 'Get comfortable');
  return { ...seat, page, complaints };
}

async function pressByKeyboard(page: Page, name: string) {
  await page.getByRole('button', { name, disabled: false }).waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
}

describe.concurrent('the kiosk', { timeout: 300_000 }, () => {
  it('takes a candidate who follows the dots to a good grade, through a reload, and keeps it', async (context) => {
    const { page, complaints, shown, worker } = await sitDown(context, true);
    expect(await pictureWidth(page)).toBe(640);
    await pressByKeyboard(page, 'Start calibration');
    await shown('calibrating');
    await page.reload();
    await heading(page, 'The dots were interrupted');
    await shown('monitoring');

    await pressByKeyboard(page, 'Start calibration');
    const drawn = await page.locator('calibration-dots').evaluate((dots) => {
      const dot = dots.shadowRoot?.querySelector('.dot') as Element;
      const { x, y, width, height } = dot.getBoundingClientRect();
      return {
        fullScreen: document.fullscreenElement !== null,
        x: x + width / 2,
        y: y + height / 2,
        dot: Reflect.get(dots, 'dot').index,
      };
    });
    expect(drawn.fullScreen).toBe(true);
    expect(drawn.x / SCREEN.width).toBeCloseTo(dotAt(drawn.dot).x, 2);
    expect(drawn.y / SCREEN.height).toBeCloseTo(dotAt(drawn.dot).y, 2);

    await page.getByRole('heading', { name: /Calibration is|try once more|interrupted/ }).waitFor();
    expect(await page.locator('h1').innerText()).toBe('Calibration is good');
    await pressByKeyboard(page, 'Continue');
    await heading(page, 'You are ready');
    expect(await pictureWidth(page)).toBe(320);

    process.kill(worker() as number, 'SIGKILL');
    await page.getByText('Not monitored').waitFor();
    await page.getByText('Monitoring', { exact: true }).waitFor();
    expect((await shown('monitoring')).presence.calibration).toBe('good');
    expect(complaints).toEqual([]);
  });

  it('offers the dots again to one who ignores them, then falls back to head pose for all to see', async (context) => {
    const { page, shown } = await sitDown(context, false);
    await pressByKeyboard(page, 'Start calibration');
    await heading(page, 'try once more');
    expect((await shown('monitoring')).presence.calibration).toBe('uncalibrated');
    await pressByKeyboard(page, 'Start calibration');
    await heading(page, 'We will follow your head instead');
    await pressByKeyboard(page, 'Continue');
    await page.getByText('Head direction only').waitFor();
    expect((await shown('monitoring')).presence.calibration).toBe('head-pose');
  });
});
