import { defineConfig } from 'vite';

/** One classic script and one style sheet with its fonts inside, which `invigil analyze` copies into each report. */
export default defineConfig({
  publicDir: false,
  build: {
    outDir: '../../build/report',
    emptyOutDir: true,
    lib: { entry: 'main.ts', formats: ['iife'], name: 'report', fileName: () => 'report.js', cssFileName: 'report' },
  },
});
