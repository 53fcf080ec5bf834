import type { Frame, Page } from 'playwright-core';
import { byKeyboard } from '../support/keyboard.ts';
import { heading, press } from '../support/running-kiosk.ts';
import { until } from '../support/waiting.ts';

/** A swamped machine can cost a drawn candidate their first try, as it could a real one. */
export async function faceCheck(page: Page, button = 'Start face check') {
  for (const title of ['Check your face', 'face check again']) {
    if (title === 'Check your face') await heading(page, title);
    else if (!(await page.getByRole('heading', { name: title }).isVisible())) return;
    if (button !== 'Start face check') await byKeyboard(page.getByText('I need another way'));
    const header = await page.locator('header').elementHandle();
    await press(page, button);
    // The challenge takes the whole page.
    await header?.waitForElementState('hidden');
    await page.locator('header').waitFor();
  }
}

export async function skipCalibration(kiosk: Page) {
  await byKeyboard(kiosk.getByText('I cannot do the calibration'));
  await press(kiosk, 'Go on without');
  await press(kiosk, 'Continue');
}

export async function barOf(exam: Page): Promise<Frame> {
  const bar = await until(() => exam.frames().find((frame) => frame.url().includes('/bar.html#')));
  await bar.getByRole('region').waitFor();
  return bar;
}
