import { join } from 'node:path';
import type { Page } from 'playwright-core';

export const SCREEN = { width: 1366, height: 768 };

/** Saves the page at both of the usual sizes, when INVIGIL_SCREENSHOTS names a folder for them. */
export async function screenshot(page: Page, name: string) {
  const folder = process.env.INVIGIL_SCREENSHOTS;
  if (!folder) return;
  for (const size of [{ width: 1920, height: 1080 }, SCREEN]) {
    await page.setViewportSize(size);
    // A frame of another origin is drawn at its new size a moment after its page.
    if (page.frames().length > 1) await page.waitForTimeout(1000);
    await page.screenshot({ path: join(folder, `${name}-${size.width}.png`) });
  }
}
