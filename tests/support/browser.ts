import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

export function findChromium(...otherNames: string[]): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const names = ['chromium', 'chromium-browser', ...otherNames];
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error('Chromium is not on PATH. Run `npm test`, which installs it.');
  return path;
}

/** The system's Chromium, headless, with WebGL drawn in software. */
export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium('google-chrome');
  return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader'] });
}
