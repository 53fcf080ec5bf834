import type { Browser, Frame, Page } from 'playwright-core';
import { byKeyboard } from './keyboard.ts';
import { SCREEN } from './screenshot.ts';
import { PATIENCE_MS, until } from './waiting.ts';

export { SCREEN };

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

export const press = (page: Page | Frame, name: string) =>
  byKeyboard(page.getByRole('button', { name, disabled: false }));

export const heading = (page: Page | Frame, name: string | RegExp) => page.getByRole('heading', { name }).waitFor();

export const pictureWidth = (page: Page) =>
  until(() => page.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth));
