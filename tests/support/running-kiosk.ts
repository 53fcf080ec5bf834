import type { Browser, Page } from 'playwright-core';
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

export const heading = (page: Page, name: string | RegExp) => page.getByRole('heading', { name }).waitFor();

export const pictureWidth = (page: Page) =>
  eventually(() => page.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth));
