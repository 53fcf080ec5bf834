import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readSettingsFile } from '../../../hub/settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'invigil-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(settings) {
  writeFileSync(join(folder, 'hub.json'), JSON.stringify(settings));
  return readSettingsFile(join(folder, 'hub.json'));
}

test.each([
  [{ publicName: 'https://localhost' }, /publicName/],
  [{ host: '10.0.0.300' }, /at host/],
  [{ ports: { seats: 8443 } }, /ports.seats and ports.staff/],
])('names what is wrong with %j', (settings, words) => {
  expect(() => read(settings)).toThrow(words);
});

test('listens on loopback by default, and lets two addresses share a port', () => {
  const settings = { proctorAddress: { host: '::1' }, ports: { staff: 443, proctors: 443 } };
  expect(read(settings)).toMatchObject({ host: '127.0.0.1', ...settings });
});
