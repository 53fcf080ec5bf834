import { existsSync, readFileSync } from 'node:fs';
import { rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from './paths.ts';
import { run, SHOWN, say } from './run.ts';
import { CHROMIUM, installLacking, locate } from './system.ts';

/**
 * Puts a `chromium` on the tests' PATH. Ubuntu packages it only as a snap, which needs snapd and cannot see the
 * tests' temporary files, and macOS has no such command. Those get Playwright's build.
 */
export async function provideBrowser(): Promise<void> {
  const found = locate('chromium');
  if (found && !found.startsWith('/snap/')) return;
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  if (process.platform === 'linux' && !/^ID(_LIKE)?=.*ubuntu/m.test(release)) return installLacking([CHROMIUM]);

  say("installing Playwright's Chromium for the tests");
  await run(['playwright-core', 'install', '--with-deps', '--no-shell', 'chromium'], SHOWN);
  const { chromium } = await import('playwright-core');
  // npm puts this folder first on the PATH of every script.
  const link = join(ROOT, 'node_modules/.bin/chromium');
  await rm(link, { force: true });
  await symlink(chromium.executablePath(), link);
}
