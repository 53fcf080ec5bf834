import { join } from 'node:path';
import { build } from 'vite';
import config from '../../vite.config.ts';

const root = join(import.meta.dirname, '../..');

/** The proctor page alone, as the project builds it. */
export async function buildProctorPage(outDir: string) {
  const rolldownOptions = { input: join(root, 'kiosk-ui/proctor/index.html') };
  await build({ ...config, configFile: false, logLevel: 'error', build: { ...config.build, outDir, rolldownOptions } });
}
