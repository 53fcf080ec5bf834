import { join } from 'node:path';
import { defineConfig } from 'vite';

const outDir = '../../build/extension';
const input = ['background.ts', 'bar.html', 'waiting.html'].map((file) => join(import.meta.dirname, file));

/** A content script cannot import, so `--mode page` builds it alone, after the rest. */
export default defineConfig(({ mode }) => ({
  build:
    mode === 'page'
      ? {
          outDir,
          emptyOutDir: false,
          lib: { entry: 'page.ts', formats: ['iife'], name: 'page', fileName: () => 'page.js' },
        }
      : {
          outDir,
          emptyOutDir: true,
          assetsInlineLimit: 0,
          modulePreload: false,
          rolldownOptions: { input, output: { entryFileNames: '[name].js' } },
        },
}));
