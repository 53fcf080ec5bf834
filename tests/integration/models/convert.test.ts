import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { buildModels, readSource } from '../../../models/convert/build.ts';
import { type BuiltName, builtFileName, modelVersion, SOURCES } from '../../../models/manifest.ts';
import { builtPath } from '../../../models/runtime/built.ts';
import manifest from '../../../package.json' with { type: 'json' };

const NAMES = Object.keys(SOURCES) as BuiltName[];
const folder = mkdtempSync(join(tmpdir(), 'invigil-models-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function build() {
  const built: string[] = [];
  await buildModels(folder, (name) => built.push(name));
  return built;
}

it('builds every model once, the same each time, and again only when it is stale', async () => {
  expect(await build()).toEqual(NAMES);
  expect(readdirSync(folder).sort()).toEqual(NAMES.map(builtFileName).sort());
  for (const name of NAMES) {
    const same = readFileSync(join(folder, builtFileName(name))).equals(readFileSync(builtPath(name)));
    expect(same, `${name} converts differently now: raise its revision in the manifest`).toBe(true);
  }
  expect(await build()).toEqual([]);
  renameSync(join(folder, builtFileName('face-near')), join(folder, 'face-near@000000000000.onnx'));
  expect(await build()).toEqual(['face-near']);
});

it.each(NAMES)('records the pinned package of %s', (name) => {
  expect(manifest.devDependencies).toHaveProperty([SOURCES[name].package], SOURCES[name].version);
  expect(modelVersion(name).length).toBeLessThanOrEqual(60);
});

it('refuses a source file that is missing or has another hash', async () => {
  const source = SOURCES['face-near'];
  const named = (file: string) => readSource(source, { ...source.files[0], file });
  await expect(named('absent.tflite')).rejects.toThrow(/absent.tflite is missing\. Run `npm ci`/);
  await expect(named('face_detection_full_range.tflite')).rejects.toThrow(/is not the file published in version/);
});
