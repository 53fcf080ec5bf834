import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../../../provisioning/setup/paths.ts';
import tsconfig from '../../../tsconfig.json' with { type: 'json' };

/** It refuses to load the runtime with telemetry on, so that even a failing test sends nothing. */
const RUN_A_MODEL = `
  const { dlopen } = process;
  process.dlopen = (...args) => {
    if (args[1].includes('onnxruntime')) {
      if (process.env.ORT_DISABLE_TELEMETRY !== '1') throw new Error('telemetry is on');
      console.log('loaded with telemetry off');
    }
    return dlopen(...args);
  };
  const { Model } = await import('./models/runtime/model.ts');
  await (await Model.load('face-near')).run(() => {});`;

it('turns telemetry off before ONNX Runtime loads, whatever the environment says', async () => {
  const home = mkdtempSync(join(tmpdir(), 'invigil-home-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const args = ['--import', 'tsx', '--input-type=module', '--eval', RUN_A_MODEL];
  const env = { PATH: process.env.PATH, HOME: home, ORT_DISABLE_TELEMETRY: '0' };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, env });
  expect(stdout).toBe('loaded with telemetry off\n');
  // With telemetry on, it keeps a device id and a queue under ~/.cache/Microsoft.
  expect(readdirSync(home)).toEqual([]);
});

it('loads ONNX Runtime nowhere else', () => {
  const sources = tsconfig.include.flatMap((part) =>
    readdirSync(join(ROOT, part), { recursive: true, encoding: 'utf8' }).map((file) => join(part, file)),
  );
  const loaders = sources.filter(
    (file) =>
      file.endsWith('.ts') && /(from |import\(|require\()'onnxruntime/.test(readFileSync(join(ROOT, file), 'utf8')),
  );
  expect(loaders).toEqual(['models/runtime/model.ts']);
});
