import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { reportKinds } from '../../../../protocol/staff-day.ts';
import type { Caller } from './caller.ts';
import type { Centre } from './requests.ts';
import type { Stopwatch } from './stopwatch.ts';

/** In the page: resolves, in the frame after the element is first drawn, to the time since navigation began. */
const watchingFor = (selector: string): string => `{
  const has = (root) => root.querySelector(${JSON.stringify(selector)}) ||
    [...root.querySelectorAll('*')].some(({ shadowRoot }) => shadowRoot && has(shadowRoot));
  globalThis.shown = new Promise((resolve) => {
    const look = () => requestAnimationFrame(has(document) ? () => resolve(performance.now()) : look);
    look();
  });
}`;

interface Visit {
  url: string;
  selector: string;
  cookie?: { name: string; value: string };
}

/** Opens a page with an empty cache, and returns how long its content took to show. */
export async function visit(browser: Browser, name: string, { url, selector, cookie }: Visit): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  try {
    if (cookie) await page.context().addCookies([{ ...cookie, url: new URL(url).origin }]);
    await page.addInitScript(watchingFor(selector));
    await page.goto(url, { waitUntil: 'commit' });
    await page.locator(selector).first().waitFor({ timeout: 60_000 });
    const ms = await page.evaluate<number>('shown');
    const folder = process.env.INVIGIL_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `routes-${name.replace(/\W+/g, '-')}.png`) });
    return ms;
  } finally {
    await page.close();
  }
}

/** A screen of the console has its heading only once it has its data. */
export const consoleScreen = (caller: Caller, address: string, account?: string): Visit => ({
  url: `${caller.urls.staff}/#${address}`,
  selector: 'h1',
  cookie: account ? caller.cookieOf(account) : undefined,
});

export async function loadPages(browser: Browser, watch: Stopwatch, caller: Caller, centre: Centre): Promise<void> {
  const { records, live, past } = centre;
  const invitation = { sittings: [live], proctor: 'Desk 9', hours: 1 };
  const { link } = await caller.call('POST /api/invitations', { body: invitation, variant: 'to a full room' });
  const officer = (address: string): Visit => consoleScreen(caller, address, 'officer');
  const named = (names: readonly string[], visitOf: (name: string) => Visit, prefix = ''): [string, Visit][] =>
    names.map((name) => [`${prefix}${name}`, visitOf(name)]);
  const pages: [string, Visit][] = [
    ['sign-in', consoleScreen(caller, '')],
    ...named(['sittings', 'calls', 'cases', 'cases/expired', 'candidates'], officer),
    ...named(['plan', 'roster', 'readiness', 'room'], (tab) => officer(`${tab}/${live}`)),
    ...named(reportKinds, (kind) => officer(`reports/${past}/${kind}`), 'reports/'),
    ['case', officer(`case/${records.flags.inSitting(past)[0].id}`)],
    ...named(['accounts', 'boxes', 'audit', 'retention'], (name) => consoleScreen(caller, name, 'admin')),
    ['kiosk', { url: caller.urls.kiosk ?? '', selector: 'h1' }],
    ['proctor desk', { url: link, selector: 'li[data-key] button' }],
  ];
  // The first page of a new browser pays for the browser's own start.
  await visit(browser, ...pages[0]);
  for (const [name, page] of pages) await watch.time(`page: ${name}`, () => visit(browser, name, page));
}
