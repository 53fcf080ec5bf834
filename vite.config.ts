import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';

const root = join(import.meta.dirname, 'kiosk-ui');
const pages = readdirSync(root)
  .map((folder) => join(root, folder, 'index.html'))
  .filter(existsSync);

/** Each kiosk-ui/<page>/index.html becomes build/ui/<page>/index.html, and loads the rest from /assets/. */
export default defineConfig({
  root,
  publicDir: false,
  build: {
    outDir: join(import.meta.dirname, 'build/ui'),
    emptyOutDir: true,
    // The pages' content security policy allows no data: URL.
    assetsInlineLimit: 0,
    rolldownOptions: { input: pages },
  },
});
