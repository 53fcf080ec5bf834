import { chmod, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from './paths.ts';
import { run } from './run.ts';
import { runStep } from './step.ts';

/** Compiles the code, then builds the pages and the models: each only if what it is made from has changed. */
export async function buildProduct(): Promise<void> {
  const { include: sources } = JSON.parse(await readFile(join(ROOT, 'tsconfig.json'), 'utf8'));
  await runStep({
    name: 'code',
    doing: 'compiling TypeScript',
    inputs: ['package-lock.json', 'tsconfig.json', ...sources],
    output: 'dist',
    async build() {
      // Checking types is the job of `npm run typecheck`.
      await run(['tsc', '--noCheck']);
      await chmod(join(ROOT, 'dist/cli/main.js'), 0o755);
    },
  });
  await runStep({
    name: 'pages',
    doing: 'building the pages',
    inputs: ['package-lock.json', 'vite.config.ts', 'kiosk-ui', 'protocol'],
    output: 'build/ui',
    build: () => run(['vite', 'build']),
  });
  await runStep({
    name: 'report',
    doing: 'building the report page',
    inputs: ['package-lock.json', 'kiosk-ui', 'protocol'],
    output: 'build/report',
    build: () => run(['vite', 'build', 'kiosk-ui/report']),
  });
  await runStep({
    name: 'extension',
    doing: 'building the browser extension',
    inputs: ['package-lock.json', 'kiosk-ui/extension', 'kiosk-ui/candidate', 'kiosk-ui/components'],
    output: 'build/extension',
    async build() {
      await run(['vite', 'build', 'kiosk-ui/extension']);
      await run(['vite', 'build', 'kiosk-ui/extension', '--mode', 'page']);
    },
  });
  await runStep({
    name: 'models',
    doing: 'converting the models to ONNX',
    inputs: ['package-lock.json', 'models'],
    output: 'build/models',
    build: () => run([process.execPath, 'dist/models/convert/main.js']),
  });
}
