import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Locator } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { launchChromium } from './browser.ts';
import { buildProctorPage } from './proctor-build.ts';
import { SCREEN } from './screenshot.ts';
import { PATIENCE_MS } from './waiting.ts';

// Importing this builds the page and starts Chromium for the importing file's tests.
export const pagesDirectory = mkdtempSync(join(tmpdir(), 'invigil-pages-'));
let browser: Browser;

beforeAll(async () => {
  await buildProctorPage(pagesDirectory);
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  rmSync(pagesDirectory, { recursive: true });
});

export async function visit(address: string) {
  const page = await browser.newPage({ ignoreHTTPSErrors: true, viewport: SCREEN });
  page.setDefaultTimeout(PATIENCE_MS);
  onTestFinished(() => page.close());
  const faults: string[] = [];
  const requests: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => requests.push(request.url()));
  await page.exposeFunction('reportViolation', (what: string) => faults.push(what));
  await page.addInitScript("addEventListener('securitypolicyviolation', (e) => reportViolation(e.violatedDirective))");
  await page.goto(address);
  return {
    page,
    faults,
    requests,
    review: page.getByRole('region', { name: 'Review' }),
    queue: page.getByRole('list', { name: 'To review' }).getByRole('button'),
    heading: (name: string) => page.getByRole('heading', { name }).waitFor(),
  };
}

export const shows = (place: Locator, text: string) => place.getByText(text).first().waitFor();
