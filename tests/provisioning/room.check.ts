import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { connectAsync } from 'mqtt';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { certifySeat, createSigningRequest } from '../../provisioning/certificates.ts';
import { addresses, applyPlaybook, hub, probe, relay, room, seat, stranger } from './boxes.ts';
import { examHost, otherHost, serveExamSite, signOnHost, urlOf } from './exam-site.ts';
import { laterBundle, providersArchive } from './releases.ts';
import { firstSignIn, signInAdmin } from './staff.ts';

const credentials = '/var/lib/invigil/seat/credentials.json';
const status = 'invigil status seat --config /etc/invigil/seat.json';
const seatStatus = async () => JSON.parse(await seat.sh(status));
const current = 'readlink /opt/invigil/current';
const runOf = (unit: string) => `systemctl show --value --property InvocationID ${unit}`;
const patience = { timeout: 120_000, interval: 1000 };

let admin: Awaited<ReturnType<typeof signInAdmin>>;
let site: Awaited<ReturnType<typeof serveExamSite>>;
let firstRun: Awaited<ReturnType<typeof applyPlaybook>>;

beforeAll(async () => {
  for (const box of [hub, seat, relay]) await vi.waitUntil(() => box.succeeds('true'), patience);
  site = await serveExamSite();
});
afterAll(() => site?.close());

describe('bare machines', () => {
  test('preflight names each mistake, and changes nothing', async () => {
    const mistakes = { invigil_box_admin_networks: ['10.9.9.0/24'], invigil_box_free_gib: 1_000_000 };
    const { ok, output, changed } = await applyPlaybook(mistakes);
    expect(ok).toBe(false);
    expect(output).toContain(`"msg": "The firewall would lock you out. Add ${addresses.technician}`);
    expect(output).toContain('"msg": "/opt needs 1000000 GiB free');
    expect(changed).toEqual({ 'exam-hub': 0 });
  });

  test('one run makes a hub and a seat that is enrolled with it', async () => {
    await seat.sh(`echo '/swapfile none swap sw,noauto 0 0' >>/etc/fstab
      echo ${addresses.technician} ${examHost} ${signOnHost} ${otherHost} >>/etc/hosts`);
    const [centre, provider] = await Promise.all([
      applyPlaybook({}, '--limit=hub,seats'),
      applyPlaybook({}, '--limit=relay'),
    ]);
    firstRun = centre;
    expect(centre.ok, centre.story).toBe(true);
    expect(provider.ok, provider.story).toBe(true);
    // Signing in also shows that port 443 has the institution's certificate, since this process does not trust the centre's.
    admin = await signInAdmin();
    expect(await admin.json('GET', '/boxes')).toMatchObject([{ seat: 'A01', connected: true }]);
  });

  test('a second run changes and restarts nothing', async () => {
    const runs = () => Promise.all([hub.sh(runOf('invigil-hub')), seat.sh(runOf('invigil-seat invigil-kiosk'))]);
    const before = await runs();
    const { ok, story, changed } = await applyPlaybook();
    expect(ok, story).toBe(true);
    expect(changed, story).toEqual({ 'exam-hub': 0, A01: 0, 'relay.provider.test': 0 });
    expect(await runs()).toEqual(before);
  });
});

describe('the boxes', () => {
  test('hub and seat come back from a reboot, with the kiosk on its page', async () => {
    const bootOf = 'cat /proc/sys/kernel/random/boot_id';
    await Promise.all(
      [hub, seat].map(async (box) => {
        const before = await box.sh(bootOf);
        await box.succeeds('systemctl reboot');
        await expect.poll(() => box.succeeds(`[ $(${bootOf}) != ${before} ]`), patience).toBe(true);
      }),
    );
    await expect.poll(seatStatus, patience).toMatchObject({ healthy: true });
    const streams = 'ss -Htn state established dport = :8470 | wc -l';
    await expect.poll(async () => Number(await seat.sh(streams)), patience).toBeGreaterThanOrEqual(2);
  });

  test('every unit verifies, and none has failed', async () => {
    for (const box of [hub, seat, relay]) {
      const units = "$(find /etc/systemd/system -maxdepth 1 -type f -name 'invigil-*')";
      expect(await box.sh(`systemd-analyze verify --recursive-errors=no ${units} 2>&1`)).toBe('');
      expect(await box.sh('systemctl --failed --no-legend')).toBe('');
    }
  });

  test.each([
    ['invigil-hub', hub],
    ['invigil-seat', seat],
  ])('%s is unprivileged and confined, and feeds its watchdog', async (unit, box) => {
    const show = (property: string) => box.sh(`systemctl show --value --property ${property} ${unit}`);
    expect(await box.sh(`stat -c %U /proc/${await show('MainPID')}`)).toBe(unit);
    expect(await box.succeeds(`systemd-analyze security --threshold=25 ${unit}`)).toBe(true);
    const fed = await show('WatchdogTimestampMonotonic');
    await expect.poll(() => show('WatchdogTimestampMonotonic'), patience).not.toBe(fed);
    expect(await show('NRestarts')).toBe('0');
  });

  test('no secret is in the output, a journal or the disk of the hub', async () => {
    const { current, recoveryKey } = firstSignIn();
    expect(statSync(join(room, 'first-sign-in.txt')).mode & 0o777).toBe(0o600);
    const token = await hub.sh('invigil token spare');
    const link = await seat.sh('cat /run/invigil/kiosk-link');
    const logs = [firstRun.output, await hub.sh('journalctl --all'), await seat.sh('journalctl --all')].join();
    // Every token of one hub starts alike.
    for (const secret of [current, recoveryKey, token.slice(0, 60), link, 'PRIVATE KEY']) {
      expect(logs.includes(secret), secret).toBe(false);
    }
    expect(await hub.succeeds(`grep -rqF '${recoveryKey}' /run/invigil* /var/lib/invigil /etc /home /tmp`)).toBe(false);
  });

  test('the firewall lets each network reach only what it needs', async () => {
    const { technician, hub: hubAddress, seat: seatAddress } = addresses;
    const expected = [
      [technician, hubAddress, 9464, 'open'],
      [technician, hubAddress, 8883, 'dropped'],
      [technician, seatAddress, 8470, 'dropped'],
      [stranger, hubAddress, 8444, 'open'],
      [stranger, hubAddress, 8884, 'open'],
      ...[22, 443, 8883, 9464].map((port) => [stranger, hubAddress, port, 'dropped'] as const),
      [stranger, seatAddress, 22, 'dropped'],
    ] as const;
    const found = expected.map(async ([from, to, port]) => [from, to, port, await probe(to, port, from)]);
    expect(await Promise.all(found)).toEqual(expected);
  });

  test('the seat takes its time from the hub, and has no swap, core dumps or consoles', async () => {
    await expect.poll(() => seat.sh('chronyc -c sources'), patience).toContain(`^,*,${addresses.hub},`);
    expect(await seat.sh('cat /etc/fstab')).toContain('\n# /swapfile');
    const states = await seat.sh('systemctl is-enabled swap.target getty@tty1 ctrl-alt-del.target || true');
    expect(states.split('\n')).toEqual(['masked', 'masked', 'masked']);
    for (const unit of ['invigil-seat', 'invigil-kiosk']) {
      const limits = await seat.sh(`cat /proc/$(systemctl show --value --property MainPID ${unit})/limits`);
      expect(limits).toMatch(/Max core file size +0 +0/);
    }
    expect(await seat.succeeds(`runuser -u invigil-kiosk -- cat ${credentials}`)).toBe(false);
  });

  test("the relay serves the page, and gives a proctor only their own sitting's feed", async () => {
    const page = await fetch('https://relay.provider.test/');
    expect(page.headers.get('content-security-policy')).toContain('wss://relay.provider.test:8884');
    const script = /src="(.+?)"/.exec(await page.text())?.[1];
    expect((await fetch(new URL(script ?? 'missing', page.url))).headers.get('content-type')).toMatch('javascript');
    const { broker } = await (await fetch('https://relay.provider.test/feed.json')).json();

    const as = (url: string, username: string, password: string) =>
      connectAsync(url, { username, password, reconnectPeriod: 0 });
    await expect(as(broker, 'proctor-1', 'a wrong password')).rejects.toThrow();
    const proctor = await as(broker, 'proctor-1', "the-proctor's-own-password");
    const centre = await as('mqtts://relay.provider.test:8883', '0123456789ab', "the-centre's-own-password");
    const first = new Promise((heard) => proctor.once('message', heard));
    await proctor.subscribeAsync('#');
    for (const sitting of ['bbbb', 'aaaa']) {
      await centre.publishAsync(`invigil/v1/feed/0123456789ab/${sitting}/wall`, '{}', { qos: 1 });
    }
    expect(await first).toBe('invigil/v1/feed/0123456789ab/aaaa/wall');
    await Promise.all([proctor.endAsync(), centre.endAsync()]);
  });
});

describe('a sitting', () => {
  const home = '/run/invigil-kiosk/home';
  /** A second start hands its address to the running browser, whose /tmp holds the socket for that. */
  const open = (url: string) =>
    seat.sh(`nsenter --mount --target $(systemctl show --value --property MainPID invigil-kiosk) \
      runuser -u invigil-kiosk -- env XDG_RUNTIME_DIR=/run/invigil-kiosk \
      timeout 60 chromium --ozone-platform=wayland --user-data-dir=${home}/profile '${url}' </dev/null`);
  async function visit(path: string) {
    // The browser takes some seconds to read a new list.
    await expect
      .poll(async () => site.got(path) ?? void (await open(urlOf(examHost, path))), { ...patience, interval: 6000 })
      .toBeTruthy();
    await expect.poll(() => site.got('/report'), patience).toBeTruthy();
  }
  const url = urlOf(examHost, '/');
  let sitting: string;

  test('the browser refuses the developer tools that its flags ask for', async () => {
    expect(await seat.succeeds("grep -qas 'remote-debugging-port=922[2]' /proc/[0-9]*/cmdline")).toBe(true);
    expect(await seat.sh('ss -Htln')).not.toContain(':9222');
    // That this never arrives is checked once a later page has.
    await open(urlOf(examHost, '/too-early'));
  });

  test('the readiness board has the seat, with its camera, clock and the way to the exam', async () => {
    sitting = (await admin.json('POST', '/sittings', { title: 'Algebra', site: { url } })).id;
    await admin.ok('POST', `/sittings/${sitting}/readiness`);
    const fine = { level: 'fine' };
    const board = async () => (await admin.json('GET', `/sittings/${sitting}/readiness`)).seats;
    await expect
      .poll(board, patience)
      .toMatchObject([{ seat: 'A01', findings: { camera: fine, clock: fine, exam: fine } }]);
  });

  test("the running browser follows the sitting's sites, opens no other, and saves no download", async () => {
    await admin.ok('PUT', `/sittings/${sitting}`, { title: 'Algebra', site: { url, hosts: [signOnHost] } });
    await admin.ok('POST', '/seats', { sitting, seat: 'A01', candidate: { studentId: 'S1', name: 'A Candidate' } });
    await visit('/exam-1');
    const framed = site.requests.filter(({ path }) => path === '/frame').map(({ host }) => host);
    expect(new Set(framed)).toEqual(new Set([signOnHost]));
    await expect.poll(() => site.got('/answers.zip'), patience).toBeTruthy();

    await seat.sh(`echo '<img src="${urlOf(examHost, '/from-a-file')}">' >${home}/page.html`);
    for (const url of [`file://${home}/page.html`, urlOf(otherHost, '/'), urlOf(examHost, '/last')]) await open(url);
    await expect.poll(() => site.got('/last'), patience).toBeTruthy();
    const forbidden = ({ host, path }: { host: string; path: string }) =>
      host === otherHost || ['/too-early', '/from-a-file'].includes(path);
    expect(site.requests.filter(forbidden)).toEqual([]);
    expect(await seat.sh(`find ${home} -name 'answers*'`)).toBe('');
  });

  test('an upgrade is refused, at the hub and at the seat', async () => {
    await expect.poll(seatStatus, patience).toMatchObject({ busy: true });
    const upgrade = { invigil_release_bundle: await laterBundle('refused') };
    const runs = await Promise.all([applyPlaybook(upgrade), applyPlaybook(upgrade, '--limit=A01')]);
    for (const { output } of runs) expect(output).toContain('A sitting is under way');
    expect(runs.map(({ changed }) => changed)).toEqual([{ 'exam-hub': 0 }, { A01: 0 }]);
  });

  test("the next candidate gets a new profile, and the sitting's end closes its sites", async () => {
    await seat.sh(`touch ${home}/left-behind`);
    await admin.ok('DELETE', '/seats/A01');
    await expect.poll(() => seat.succeeds(`test -e ${home}/left-behind`), patience).toBe(false);
    const allowed = () => seat.sh('cat /etc/chromium/policies/managed/invigil-sites.json');
    await expect.poll(allowed, patience).not.toContain(examHost);
    await expect.poll(() => seat.succeeds(`test -d ${home}/profile/Default/Extensions/*`), patience).toBe(true);

    site.requests.length = 0;
    await admin.ok('POST', '/seats', { sitting, seat: 'A01', candidate: { studentId: 'S2', name: 'B Candidate' } });
    await visit('/exam-2');
    expect(site.got('/exam-2')?.cookie).toBeUndefined();
    expect(site.got('/report')?.path).toBe('/report?found=nothing&size=1280x720');
    await admin.ok('DELETE', '/seats/A01');
    await expect.poll(seatStatus, patience).toMatchObject({ busy: false });
  });
});

describe('upgrade and recovery', () => {
  let later: object;

  /** The centre's own authority signs one that ran out half a day ago. */
  async function expireCertificate() {
    const [cert, key] = await Promise.all(
      ['ca', 'ca-key'].map((name) => hub.sh(`cat /var/lib/invigil/hub/${name}.pem`)),
    );
    const request = await createSigningRequest();
    const expired = { key: request.key, cert: await certifySeat({ cert, key }, 'A01', request.signingRequest, -0.5) };
    const replaced = JSON.stringify({ ...JSON.parse(await seat.sh(`cat ${credentials}`)), ...expired });
    await seat.sh(`systemctl stop invigil-seat; printf %s '${replaced}' >${credentials}; systemctl start invigil-seat`);
    expect(await seatStatus()).toMatchObject({ certificate: 'expired', connected: false });
  }

  test('a damaged bundle is refused', async () => {
    const damaged = await laterBundle('damaged');
    appendFileSync(damaged, 'x');
    const { output } = await applyPlaybook({ invigil_release_bundle: damaged });
    expect(output).toContain('does not match its checksum');
    expect((await hub.sh('ls /opt/invigil/releases')).split('\n')).toHaveLength(1);
  });

  test('a hub that fails is rolled back with its database, and no seat is touched', async () => {
    const before = await hub.sh(current);
    const ruinous = '[ "$1" = hub ] && echo ruined >/var/lib/invigil/hub/hub.sqlite && exit 1';
    const { ok, output, story, changed } = await applyPlaybook({
      invigil_release_bundle: await laterBundle('broken', ruinous),
    });
    expect(output, story).toContain('It was rolled back, and is healthy again');
    expect([ok, Object.keys(changed), await hub.sh(current)]).toEqual([false, ['exam-hub'], before]);
    expect(JSON.stringify(await admin.json('GET', '/sittings'))).toContain('Algebra');
    expect(await hub.succeeds('test -e /var/lib/invigil/database-before-upgrade.tar')).toBe(false);
  });

  test('one run upgrades the room, and mends an expired certificate and a wrong clock', async () => {
    await expireCertificate();
    // No box may set this machine's clock, so a stand-in for date is a year behind until it is set.
    await seat.sh(`cd /usr/local/bin
      printf '%s\\n' '#!/bin/sh' '[ "$1" = --set ] && echo "$2" >/root/set-to && exec rm "$0"' \
        'exec /bin/date --date "1 year ago" "$@"' >date
      printf '#!/bin/sh\\n' >nvidia-smi
      chmod +x date nvidia-smi`);
    const before = await hub.sh(current);
    const { onnxruntime } = JSON.parse(await hub.sh('cat /opt/invigil/current/bundle.json'));
    const startedAt = Math.floor(Date.now() / 1000);
    later = {
      invigil_release_bundle: await laterBundle('later'),
      invigil_seat_gpu: true,
      ...providersArchive(onnxruntime),
    };

    const { ok, story } = await applyPlaybook(later, '--limit=hub,seats');
    expect(ok, story).toBe(true);
    expect(Number(await seat.sh('tr -d @ </root/set-to'))).toBeGreaterThanOrEqual(startedAt);
    expect(await seatStatus()).toMatchObject({ certificate: 'valid', connected: true });
    const after = await hub.sh(current);
    expect(after).not.toBe(before);
    expect(await seat.sh(current)).toBe(after);
    expect((await hub.sh('ls -d /opt/invigil/releases/*')).split('\n')).toEqual([before, after].sort());
    expect((await seat.sh('ls /opt/invigil/current/providers/')).split('\n')).toHaveLength(3);
  });

  test('the camera is pinned by its id, and a seat that cannot open it is rolled back', async () => {
    const camera = '/dev/v4l/by-id/usb-Broken_Camera-video-index0';
    await seat.sh(`mkdir -p /dev/v4l/by-id; ln -s /dev/null ${camera}; ln -s /dev/null ${camera.replace(/0$/, '1')}`);
    const { output, story } = await applyPlaybook({ ...later, invigil_seat_settings: {} }, '--limit=A01');
    expect(output, story).toContain('It was rolled back, and is healthy again');
    expect(await seat.sh('journalctl --unit invigil-seat')).toContain(camera);
    expect(await seat.sh('cat /etc/invigil/seat.json')).toContain('rehearsal');
  });
});
