import { join } from 'node:path';
import type { Browser, Locator } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Hub } from '../../hub/hub.ts';

/** The console in a window of its own. A script error or a breach of its policy fails the test. */
export async function openConsole(browser: Browser, hub: Pick<Hub, 'urls'>, cookie?: string) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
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
    within.getByRole('button', { name, exact: true }).first().click();
  return {
    page,
    press,
    go: (name: string) => page.getByRole('link', { name }).first().click(),
    async fill(fields: Record<string, string>, submit: string) {
      for (const [name, value] of Object.entries(fields)) await page.locator(`[name=${name}]`).fill(value);
      await press(submit, page.locator('form'));
    },
    choose: (name: string, content: string | Uint8Array) =>
      page
        .locator('[name=file]')
        .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) }),
    /** With INVIGIL_SCREENSHOTS set to a folder, `shot` names a screenshot there. */
    async see(text: string, shot = '', timeout?: number) {
      await page.getByText(text).first().waitFor({ timeout });
      const folder = process.env.INVIGIL_SCREENSHOTS;
      if (folder && shot) await page.screenshot({ path: join(folder, `staff-${shot}.png`), fullPage: true });
    },
  };
}
