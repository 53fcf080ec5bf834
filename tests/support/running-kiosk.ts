import type { Browser, Frame, Page } from 'playwright-core';
import { eventually, PATIENCE_MS } from './running-command.ts';

export const SCREEN = { width: 1366, height: 768 };

/** A kiosk's page, and whatever the browser holds against it. */
export async function openKiosk(browser: Browser, link: string) {
  const page = await browser.newPage({ viewport: SCREEN, screen: SCREEN, reducedMotion: 'reduce' });
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints: string[] = [];
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('console', (line) => line.text().includes('Content Security Policy') && complaints.push(line.text()));
  await page.goto(link);
  return { page, complaints };
}

export const press = (page: Page | Frame, name: string) => page.getByRole('button', { name, disabled: false }).click();

export const heading = (page: Page | Frame, name: string | RegExp) => page.getByRole('heading', { name }).waitFor();

export const pictureWidth = (page: Page) =>
  eventually(() => page.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth));

/** Saves the page at both of the sizes that seats have, when INVIGIL_SCREENSHOTS names a folder for them. */
export async function screenshot(page: Page, name: string) {
  const folder = process.env.INVIGIL_SCREENSHOTS;
  for (const size of folder ? [{ width: 1920, height: 1080 }, SCREEN] : []) {
    await page.setViewportSize(size);
    await page.screenshot({ path: `${folder}/${name}-${size.width}.png` });
  }
}
