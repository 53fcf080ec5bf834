import type { Browser, Locator } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Hub } from '../../hub/hub.ts';
import { expectAccessible } from './axe.ts';
import { byKeyboard } from './keyboard.ts';
import { SCREEN, screenshot } from './screenshot.ts';
import { PATIENCE_MS } from './waiting.ts';

/** The console in a window of its own, worked by keyboard. A script error or a breach of its policy fails the test. */
export async function openConsole(browser: Browser, hub: Pick<Hub, 'urls'>, cookie?: string) {
  const page = await browser.newPage({ viewport: SCREEN });
  page.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  const [name, value] = cookie?.split('=') ?? [];
  if (cookie) await page.context().addCookies([{ name, value, url: hub.urls.staff }]);
  await page.goto(hub.urls.staff);
  const press = (name: string, within: Pick<Locator, 'getByRole'> = page) =>
    byKeyboard(within.getByRole('button', { name, exact: true }).first());
  return {
    page,
    press,
    go: (name: string, exact = false) => byKeyboard(page.getByRole('link', { name, exact }).first()),
    tick: (label: string) => byKeyboard(page.getByLabel(label, { exact: true }), 'Space'),
    async fill(fields: Record<string, string>, submit: string) {
      for (const [name, value] of Object.entries(fields)) await page.locator(`[name=${name}]`).fill(value);
      await page.locator('[aria-busy=true]').waitFor({ state: 'detached' });
      await press(submit, page.locator('form'));
    },
    choose: (name: string, content: string | Uint8Array) =>
      page
        .locator('[name=file]')
        .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) }),
    /** With `shot`, the page must pass axe, and is photographed at both sizes if INVIGIL_SCREENSHOTS names a folder. */
    async see(text: string, shot = '', timeout?: number) {
      await page.getByText(text).filter({ visible: true }).first().waitFor({ timeout });
      if (!shot) return;
      await screenshot(page, `staff-${shot}`);
      await expectAccessible(page);
    },
  };
}
