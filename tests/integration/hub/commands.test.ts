import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startHub } from '../../../hub/hub.ts';
import { readCentre } from '../../../hub/init.ts';
import { startStaffServer } from '../../../hub/staff/server.ts';
import { encodeToken } from '../../../protocol/enrolment.ts';
import { sealClip } from '../../../protocol/sealing.ts';
import { createAuthority, issueHubCertificate } from '../../../provisioning/certificates.ts';
import { enrol } from '../../../provisioning/enrolment.ts';
import { ROOT } from '../../../provisioning/setup/paths.ts';
import { startInvigil } from '../../support/running-command.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { keyHolder, passphrase, staffClient } from '../../support/staff-client.ts';
import { clipOf, openCentre, openLink, sampleFlag, travel } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

const invigil = (args: string[], input = '') =>
  new Promise<string>((resolve, reject) =>
    execFile(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], (error, stdout, stderr) =>
      error ? reject(new Error(stderr)) : resolve(stdout),
    ).stdin?.end(input),
  );

it('creates a centre, imports a roster, enrols and revokes a box, and restores a backup of the live hub', async () => {
  const folder = scratchFolder();
  const [directory, restored, backup, box] = ['hub', 'restored', 'backup.age', 'box.json'].map((name) =>
    join(folder, name),
  );
  const created = await invigil(['init', '--directory', directory, '--key-file', join(folder, 'key.txt')]);
  const recoveryKey = /Recovery key: (\S+)/.exec(created)?.[1] ?? '';
  await expect(invigil(['init', '--directory', directory])).rejects.toThrow(/^error: .* exists.*\n$/);
  const ports = { seats: 0, staff: 0, feed: 0, proctors: 0 };
  writeFileSync(join(directory, 'hub.json'), JSON.stringify({ ...readCentre(directory), directory: undefined, ports }));
  const hub = await startHub(readCentre(directory));
  onTestFinished(() => hub.close());
  await staffClient(hub).ok('POST', '/session', { name: 'admin', passphrase: /passphrase: (\S+)/.exec(created)?.[1] });

  const [law, roster] = [hub.createSitting({ title: 'Law' }).id, join(folder, 'roster.csv')];
  const importRoster = (rows: string, ...options: string[]) => {
    writeFileSync(roster, `Student number;Name\n${rows}`);
    return invigil(['roster', 'import', roster, '--directory', directory, '--sitting', 'Law', ...options]);
  };
  const listed = (id: string) => hub.records.rosters.matcher(law).matchId(id)?.name;
  await expect(importRoster('007;Zoé\n;No Number')).rejects.toThrow(/^error: Nothing was imported.* Row 3: .*\n$/);
  expect(listed('007')).toBeUndefined();
  expect(await importRoster('007;Zoé\n008;Yan')).toBe('Added: 2. Listed already: 0. Removed: 0.\n');
  expect(listed('008')).toBe('Yan');
  const replaced = JSON.parse(await importRoster('007;Zoë', '--replace', '--json'));
  expect(replaced).toEqual({ added: 0, kept: 1, removed: 1, renamed: ['007'] });
  expect([listed('007'), listed('008')]).toEqual(['Zoë', undefined]);

  const token = hub.boxToken('A1');
  await invigil(['enrol', '--out', box], token);
  await expect(enrol(token, join(folder, 'second.json'))).rejects.toThrow(/has been used/);
  const { link, delivered } = openLink(JSON.parse(readFileSync(box, 'utf8')));
  hub.seatCandidate({
    sitting: hub.createSitting({ title: 'Law' }).id,
    seat: 'A1',
    candidate: { studentId: '1', name: 'Named Marker' },
  });
  await eventually(() => expect(link.assignment).not.toBeNull());
  const [flag, plain] = [sampleFlag(), Buffer.alloc(300_000, 'plain')];
  hub.records.cases.once('changed', ({ id }) => hub.records.cases.rechecked(id, 'proxy'));
  link.sendFlag(flag);
  link.sendSealedClip(await sealClip(link.assignment?.clipKey ?? '', clipOf(flag, plain)));
  await Promise.all([delivered(), keyHolder(hub, recoveryKey)]);

  await expect(invigil(['backup', join(restored, 'none/b.age'), '--directory', directory])).rejects.toThrow(
    /Cannot write/,
  );
  expect(hub.records.audit.search({}, 1)[0].event).not.toBe('backup-made');
  const writing = setInterval(() => hub.createSitting({ title: 'Written during the backup' }), 50);
  await invigil(['backup', backup, '--directory', directory]).finally(() => clearInterval(writing));
  for (const marker of ['Named Marker', 'AGE-SECRET', 'PRIVATE KEY'])
    expect(readFileSync(backup).includes(marker)).toBe(false);
  const cut = once(link, 'connection');
  await invigil(['revoke', 'A1', '--directory', directory]);
  expect(await cut).toEqual([false]);

  writeFileSync(`${backup}.cut`, readFileSync(backup).subarray(0, -100));
  await expect(invigil(['restore', `${backup}.cut`, '--directory', restored], recoveryKey)).rejects.toThrow(/damaged/);
  expect(existsSync(restored)).toBe(false);
  await invigil(['restore', backup, '--directory', restored], recoveryKey);
  expect(await invigil(['audit', 'verify', '--directory', restored])).toMatch(/intact/);
  const running = startInvigil(['hub', '--directory', restored]);
  onTestFinished(async () => void (await running.ctrlC()));
  const officer = staffClient({ urls: { ...hub.urls, staff: await running.printed(/Staff console: (\S+)\n/) } });
  await officer.ok('POST', '/session', { name: 'officer', passphrase });
  const [{ id }] = (await officer.json('GET', '/cases')).cases;
  const pack = await officer.bytes('POST', `/cases/${id}/pack`, { passphrase, reason: 'For the appeal panel' });
  expect(pack.includes(plain)).toBe(true);
  writeFileSync(join(folder, 'pack.zip'), pack);
  expect(await invigil(['audit', 'pack', join(folder, 'pack.zip'), '--ca', hub.caFile])).toMatch(/genuine/);
}, 300_000);

it("enrols over HTTPS only with a hub that has the token's CA", async () => {
  const { hub } = await openCentre();
  const identity = await issueHubCertificate(hub.records.authority, ['127.0.0.1']);
  const app = { hub: () => hub, secure: true, pagesDirectory: '.', onFault() {} };
  const server = await startStaffServer({ host: '127.0.0.1', port: 0 }, identity, app);
  onTestFinished(() => server.close());
  const secret = hub.records.boxes.issueToken('Test', 'A1');
  const trusting = (ca: string) =>
    enrol(encodeToken({ url: `https://127.0.0.1:${server.port}`, ca, secret }), join(scratchFolder(), 'box.json'));
  await expect(trusting((await createAuthority()).cert)).rejects.toThrow(/certificate/);
  expect(await trusting(hub.records.authority.cert)).toMatchObject({ seat: 'A1', url: hub.urls.seats });
});

it('refuses a token that has expired', async () => {
  const token = (await openCentre()).hub.boxToken('A1');
  travel(61 * 60_000);
  await expect(enrol(token, join(scratchFolder(), 'box.json'))).rejects.toThrow(/expired/);
});

it.each([
  ["UPDATE audit SET actor = 'other' WHERE position = 2", /entry 2 has been edited/],
  ["UPDATE audit SET note = 'other' WHERE position = 2", /entry 2 has been edited/],
  ['UPDATE audit SET note = NULL WHERE position = 2', /note of entry 2/],
  ['DELETE FROM audit WHERE position = 2', /entry 2 has been cut/],
  ['DELETE FROM audit WHERE position = 3', /cut/],
  ['DELETE FROM audit', /cut/],
])('finds %s in the audit log, also after the hub has written more', async (tampering, problem) => {
  const { hub } = await openCentre();
  const { audit, database } = hub.records;
  expect(audit.verify()).toMatchObject({ intact: true, head: { position: 3 } });
  database.exec(tampering);
  expect(audit.verify()).toMatchObject({ intact: false, problem: expect.stringMatching(problem) });
  for (const title of ['One', 'Two']) hub.createSitting({ title });
  expect(audit.verify()).toMatchObject({ intact: false, problem: expect.stringMatching(problem) });
});
