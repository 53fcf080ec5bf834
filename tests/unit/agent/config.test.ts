import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { z } from 'zod';
import { configSchema, readConfig } from '../../../agent/config.ts';
import { UserError } from '../../../protocol/user-error.ts';

const folder = mkdtempSync(join(tmpdir(), 'invigil-config-'));
afterAll(() => rmSync(folder, { recursive: true }));

const credentials = { seat: 'A1', url: 'mqtts://127.0.0.1:1', ca: 'ca', cert: 'cert', key: 'secret-key' };
writeFileSync(join(folder, 'seat.json'), JSON.stringify(credentials));
writeFileSync(join(folder, 'broken.json'), '{"key": secret-key}');
const least = { credentials: 'seat.json', directory: 'state' };

function read(config: unknown) {
  writeFileSync(join(folder, 'agent.json'), JSON.stringify(config));
  return readConfig(join(folder, 'agent.json'));
}

it('fills in defaults, and takes paths from the file’s folder', async () => {
  expect(await read(least)).toEqual({
    credentials,
    credentialsFile: join(folder, 'seat.json'),
    directory: join(folder, 'state'),
    input: { kind: 'camera', device: '0' },
    liveFps: 2,
    kioskPort: 0,
    language: 'en',
  });
  expect((await read({ credentials: 'seat.json' })).directory).toBe(folder);
  const { input } = await read({ ...least, input: { kind: 'video', path: 'a.mp4' } });
  expect(input).toEqual({ kind: 'video', path: join(folder, 'a.mp4') });
});

it.each([
  [{ ...least, livefps: 2 }, 'unknown key "livefps"'],
  [{ ...least, input: { kind: 'camera', devise: '1' } }, 'unknown key "input.devise"'],
  [{ ...least, input: { kind: 'webcam' } }, '"input.kind" is wrong'],
  [{ ...least, liveFps: 60 }, '"liveFps" is wrong'],
  [{ ...least, screen: { widthCm: 527, heightCm: 29 } }, '"screen.widthCm" is wrong'],
  [{ ...least, screen: { widthCm: 52 } }, '"screen.heightCm" is missing'],
  [{ ...least, credentials: 'absent.json' }, 'absent.json" does not exist. Run "invigil enrol"'],
  [{ ...least, credentials: 'broken.json' }, 'broken.json" is not valid JSON'],
  [[], 'one JSON object'],
])('refuses %j', async (config, words) => {
  const error = await read(config).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(words);
  expect(error.message).not.toContain('secret');
});

it('answers any JSON with a config or one line', async () => {
  const key = fc.oneof(fc.constantFrom('input', 'screen', 'liveFps', 'directory'), fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.asyncProperty(fc.dictionary(key, fc.jsonValue(), { minKeys: 1 }), async (changes) => {
      const outcome = await read({ ...least, ...changes }).catch((thrown) => thrown);
      expect(outcome instanceof UserError ? !outcome.message.includes('\n') : 'liveFps' in outcome).toBe(true);
    }),
    { seed: 1 },
  );
});

it('has every key and every choice of value in the reference', () => {
  const reference = readFileSync(new URL('../../../docs/agent.md', import.meta.url), 'utf8');
  const words: string[] = [];
  JSON.stringify(z.toJSONSchema(configSchema, { io: 'input' }), (key, value) => {
    if (key === 'properties') words.push(...Object.keys(value));
    if (key === 'enum' || key === 'const') words.push(...[value].flat());
    return value;
  });
  expect(words).toEqual(expect.arrayContaining(['kioskPort', 'afterSeconds', 'rtsp', 'tensorrt']));
  expect(words.filter((word) => !reference.includes(`\`${word}\``))).toEqual([]);
});
