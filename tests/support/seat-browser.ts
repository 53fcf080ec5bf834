import { createHash } from 'node:crypto';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { findChromium } from './browser.ts';
import { SCREEN } from './running-kiosk.ts';
import { PATIENCE_MS, until } from './waiting.ts';

/** Chromium as the playbook sets it up on a seat, but with the extension unpacked and the host in the profile. */
export async function launchSeatBrowser(profile: string, linkFile: string) {
  const extension = realpathSync(join(ROOT, 'build/extension'));
  const digits = [...createHash('sha256').update(extension).digest('hex').slice(0, 32)];
  const id = digits.map((digit) => 'abcdefghijklmnop'[Number.parseInt(digit, 16)]).join('');
  const [hosts, path] = [join(profile, 'NativeMessagingHosts'), join(profile, 'link-host')];
  mkdirSync(hosts, { recursive: true });
  const command = [process.execPath, join(ROOT, 'dist/agent/kiosk/link-host.js'), linkFile].map((word) => `'${word}'`);
  writeFileSync(path, `#!/bin/sh\nexec ${command.join(' ')}\n`, { mode: 0o755 });
  const host = { name: 'invigil.kiosk_link', description: 'Invigil', path, type: 'stdio' };
  writeFileSync(
    join(hosts, `${host.name}.json`),
    JSON.stringify({ ...host, allowed_origins: [`chrome-extension://${id}/`] }),
  );

  const context = await chromium.launchPersistentContext(profile, {
    // Google Chrome no longer loads an extension from the command line.
    executablePath: findChromium(),
    args: [`--disable-extensions-except=${extension}`, `--load-extension=${extension}`],
    ignoreDefaultArgs: ['--disable-extensions'],
    viewport: SCREEN,
    screen: SCREEN,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const tab = (start: string) => until(() => context.pages().find((page) => page.url().startsWith(start)));
  const worker = await until(() => context.serviceWorkers()[0]);
  return {
    context,
    tab,
    kiosk: () => tab('http://127.0.0.1'),
    /** The address of the tab in front. */
    shown: () => worker.evaluate<string>('chrome.tabs.query({ active: true }).then(([tab]) => tab.url)'),
  };
}
