import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { get } from 'node:https';
import { connect } from 'node:tls';
import { expect, it, onTestFinished } from 'vitest';
import { checkHub } from '../../../cli/doctor/hub.ts';
import { urlOf } from '../../../hub/addresses.ts';
import { startHub } from '../../../hub/hub.ts';
import { initCentre, issueBoxToken, readCentre } from '../../../hub/init.ts';
import { admitting } from '../../../hub/monitoring/server.ts';
import { readHubStatus } from '../../../hub/monitoring/status.ts';
import { readSettingsFile } from '../../../hub/settings.ts';
import { enrol } from '../../../provisioning/enrolment.ts';
import { startHubProcess } from '../../support/hub-process.ts';
import { scratchPaths } from '../../support/scratch.ts';
import { until } from '../../support/waiting.ts';
import { refusal } from '../capture/test-card.ts';

const at = scratchPaths();
const anyPorts = { seats: 0, staff: 0, feed: 0, proctors: 0 };

/** RSA, as most institutions' are, where the centre's own are not. */
function issue(name: string, host: string) {
  const tls = { cert: at(`${name}.pem`), key: at(`${name}-key.pem`) };
  const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=${host}`];
  const files = ['-keyout', tls.key, '-out', tls.cert];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '9', ...subject, ...files], {
    stdio: 'pipe',
  });
  return tls;
}

/** Runs a new centre, and then writes the ports that it took into its settings. */
async function runCentre(name: string, settings: object) {
  const directory = at(name);
  await initCentre({ directory, host: '127.0.0.1', admin: 'admin' });
  const save = (more: object) =>
    writeFileSync(at(name, 'hub.json'), JSON.stringify({ host: '127.0.0.1', ...settings, ...more }));
  save({ ports: anyPorts });
  const hub = await startHub({ ...readCentre(directory), log: () => {} });
  onTestFinished(() => hub.close());
  save({ ports: hub.ports, monitoring: { port: Number(new URL(hub.urls.monitoring ?? '').port) } });
  return { hub, directory };
}

it("serves staff, proctors and the feed under the institution's certificates, and still enrols boxes", async () => {
  const [staff, proctors] = [issue('staff', 'DNS:localhost'), issue('proctors', 'IP:127.0.0.1')];
  const proctorAddress = { host: '127.0.0.1', tls: proctors };
  const { hub, directory } = await runCentre('own', { publicName: 'localhost', tls: staff, proctorAddress });
  for (const [url, { cert }] of [
    [hub.urls.staff, staff],
    [hub.urls.proctors, proctors],
  ] as const) {
    const [response] = await once(get(url, { ca: readFileSync(cert), agent: false }), 'response');
    expect(response.resume().statusCode).toBe(200);
  }
  const { mqtt } = hub.inviteProctor(hub.createSitting({ title: 'Law' }).id);
  const feed = connect({ host: mqtt.host, port: mqtt.port, ca: readFileSync(proctors.cert) });
  await once(feed, 'secureConnect');
  expect(feed.getPeerCertificate().subject.CN).toBe('proctors');
  feed.destroy();

  expect((await enrol(await issueBoxToken(directory, 'A1'), at('box.json'))).seat).toBe('A1');
  const checks = Object.fromEntries((await checkHub(directory)).map(({ name, result }) => [name, result]));
  expect(checks).toMatchObject({ config: 'ok', models: 'ok', certificate: 'warn', boxes: 'ok', hub: 'warn' });

  const start = (tls: object) =>
    refusal(startHub({ directory, host: '127.0.0.1', ports: anyPorts, tls: tls as never }));
  expect(await start(staff)).toContain('does not cover 127.0.0.1');
  expect(await start({ ...proctors, key: staff.key })).toContain('is not the key of');
  expect(await start({ ...proctors, cert: at('absent.pem') })).toContain('absent.pem as a certificate');
  expect(urlOf('https', 'hub.example.edu', 443)).toBe('https://hub.example.edu');
});

it('reports health, metrics that name nobody, and whether a sitting is under way', async () => {
  const { hub, directory } = await runCentre('watched', { disk: { warnBelowBytes: 0, shedBelowBytes: 0 } });
  await Promise.all([hub.enrolSeat('Q7'), hub.enrolSeat('Q8')]);
  hub.revokeBox('Q8');
  const { boxes, ...idle } = await readHubStatus(directory);
  expect(idle).toMatchObject({ running: true, healthy: true, busy: false, problems: [] });
  expect(Object.fromEntries(boxes.map(({ seat, valid }) => [seat, valid]))).toEqual({ Q7: true, Q8: false });

  const candidate = { studentId: 'S20270142', name: 'Named Marker' };
  const attempt = hub.seatCandidate({ sitting: hub.createSitting({ title: 'Torts' }).id, seat: 'Q7', candidate });
  const metrics = await (await fetch(`${hub.urls.monitoring}/metrics`)).text();
  for (const line of ['busy 1', 'boxes{state="offline"} 1', 'candidates{state="not-monitored"} 1', 'faults_total 0']) {
    expect(metrics.split('\n')).toContain(`invigil_${line}`);
  }
  for (const mark of [...Object.values(candidate), attempt.pseudonym, attempt.id, 'Q7', 'Torts']) {
    expect(metrics).not.toContain(mark);
  }
  await hub.close();
  expect(await readHubStatus(directory)).toMatchObject({ running: false, healthy: false, busy: true });
});

it("admits this machine and the centre's networks only", () => {
  const admits = admitting(['10.1.0.0/16', 'fd00::/8']);
  const peers = ['127.0.0.1', '::1', '10.1.2.3', '::ffff:10.1.2.3', 'fd12::1', '192.0.2.1'];
  const strangers = ['10.2.0.1', '::ffff:203.0.113.9', '2001:db8::1', undefined];
  expect([...peers, ...strangers].filter((peer) => admits(peer, '192.0.2.1'))).toEqual(peers);
});

it('logs JSON, and answers 503 while its disk is full', async () => {
  await initCentre({ directory: at('full'), host: '127.0.0.1', admin: 'admin' });
  const settings = { host: '127.0.0.1', ports: anyPorts, disk: { shedBelowBytes: 2 ** 60 } };
  writeFileSync(at('full/hub.json'), JSON.stringify(settings));
  const hub = startHubProcess(at('full'));
  const port = await hub.port('Health and metrics');
  const [response] = await once(request({ host: '127.0.0.1', port, path: '/health' }).end(), 'response');
  expect(response.resume().statusCode).toBe(503);
  await until(() => hub.output.stderr.endsWith('\n'));
  expect(JSON.parse(hub.output.stderr.split('\n')[0])).toMatchObject({
    service: 'hub',
    level: 'warning',
    event: 'disk',
  });
});

it.each([
  [{ monitoring: { allow: ['0.0.0.0/0'] } }, 'monitoring.allow[0]'],
  [{ monitoring: { allow: ['10.0.0.1'] } }, 'Give a network'],
  [{ tls: { cert: 'a.pem' } }, 'tls.key'],
  [{ prots: {} }, '"prots"'],
  [{ host: '0.0.0.0' }, 'needs a public name'],
])('refuses the settings %j', (settings, words) => {
  writeFileSync(at('settings.json'), JSON.stringify({ host: '127.0.0.1', ...settings }));
  expect(() => readSettingsFile(at('settings.json'))).toThrow(words);
});
