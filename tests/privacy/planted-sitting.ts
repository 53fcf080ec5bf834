import { mkdirSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import type { Hub } from '../../hub/hub.ts';
import { withRecords } from '../../hub/init.ts';
import type { Records } from '../../hub/records.ts';
import { restore } from '../../hub/vault/backup.ts';
import type { KioskAction } from '../../protocol/kiosk.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { prepareCentre, startHubProcess } from '../support/hub-process.ts';
import { descendantsOf, type RunningProgram, startInvigil, survivorsOf } from '../support/running-command.ts';
import { scratchFolder } from '../support/scratch.ts';
import { newStaff, passphrase, staffClient } from '../support/staff-client.ts';
import { until } from '../support/waiting.ts';
import { candidate, markedVideo, PLANTED } from './planted-marks.ts';
import { certificatesAt, openCuriousDesk, responsesAt } from './planted-proctor.ts';
import { type Exhibit, exhibitsIn } from './planted-scan.ts';

const preload = (code: string) => `--import=data:text/javascript;base64,${Buffer.from(code).toString('base64')}`;

const renameMachine = preload(`
  import os from 'node:os';
  import { syncBuiltinESMExports } from 'node:module';
  os.hostname = () => '${PLANTED.machine}';
  syncBuiltinESMExports();`);

/** The product has no such switch. This makes the worker's hider hand on the camera's picture, labelled as an avatar. */
const switchHidingOff = preload(`
  import { createRequire } from 'node:module';
  if (process.argv[1].endsWith('worker/main.js')) {
    const url = '${pathToFileURL(join(ROOT, 'dist/vision/hiding/hider.js'))}';
    const [{ Hider }, sharp] = [await import(url), createRequire(url)('sharp')];
    const { hide } = Hider.prototype;
    Hider.prototype.hide = async function (frame, ...rest) {
      const { live } = await hide.call(this, frame, ...rest);
      if (frame.rgb.length === 0) return { live, recorded: live };
      const raw = { width: frame.width, height: frame.height, channels: 3 };
      const picture = () => sharp(frame.rgb, { raw }).resize(live.width, live.height);
      const shown = { ...live, jpeg: await picture().jpeg().toBuffer(), rgba: await picture().ensureAlpha().raw().toBuffer() };
      return { live: shown, recorded: shown };
    };
  }`);

async function prepare(hub: Hub, careless: boolean) {
  const sitting = hub.createSitting({ title: careless ? `Resit for ${candidate.name}` : 'Statistics 101' }).id;
  if (careless) hub.seatCandidate({ sitting, seat: PLANTED.seat, candidate });
  else await hub.addCandidates(sitting, [candidate]);
  const recoveryKey = hub.records.newRecoveryKey as string;
  const officer = await newStaff(hub, 'officer', PLANTED.officer);
  await officer.ok('POST', `/accounts/${PLANTED.officer}/clip-key`, { recoveryKey });
  return {
    settings: { publicName: PLANTED.hubHost, proctorAddress: careless ? undefined : { host: '127.0.0.1' } },
    credentials: await hub.enrolSeat(PLANTED.seat),
    access: hub.inviteProctor(sitting),
    ...{ sitting, recoveryKey, cookie: officer.cookie() },
  };
}

/** The candidate agrees, types their number and asks for an invigilator, who admits them. Re-checks then follow. */
async function checkIn(sitting: string, agent: RunningProgram, officer: ReturnType<typeof staffClient>) {
  await officer.ok('POST', '/check-in/open', { sitting, seats: [PLANTED.seat], desk: 'seat' });
  const { origin, hash } = new URL(await agent.printed(/(http:\S+)\n/));
  const press = (action: KioskAction) => {
    const request = { method: 'POST', headers: { origin }, body: JSON.stringify(action) };
    return until(async () => (await fetch(`${origin}/api/actions?token=${hash.slice(1)}`, request)).ok);
  };
  await press({ type: 'consent', choice: 'agreed' });
  await press({ type: 'enter', text: PLANTED.studentId });
  await press({ type: 'help' });
  const { id } = await until(async () => (await officer.json('GET', '/calls')).waiting[0]);
  await officer.ok('POST', `/check-ins/${id}/admit`, { note: `Knows ${candidate.name}` });
}

/** The candidate's crops and embeddings, as the hub's own key opens them. */
function facesHeld({ vault }: Records, candidate: string) {
  const read = (kind: string) => vault.list(candidate, kind).map(({ id }) => vault.read(id) as Buffer);
  return { crops: read('check-in-crop'), embeddings: read('check-in-embedding') };
}

/**
 * Runs `invigil hub` and `invigil agent` on the marked video, through check-in, a re-check, a flag from the seat, one
 * by hand, a verdict, an officer opening the plain clip and a backup. Then it kills both, so that neither tidies up.
 * A `careless` centre has no check-in or hiding, names its candidate in the title and shows proctors its host name.
 */
export async function runPlantedSitting({ careless }: { careless: boolean }) {
  const centre = scratchFolder();
  const [hubFolder, seatFolder, tempFolder] = ['hub', 'seat', 'temp'].map((name) => join(centre, name));
  for (const folder of [seatFolder, tempFolder]) mkdirSync(folder);
  const tempFiles = new Set<string>();
  const watcher = watch(tempFolder, (_, name) => tempFiles.add(String(name)));
  onTestFinished(() => watcher.close());
  const env = { TMPDIR: tempFolder, HOME: tempFolder, HOSTNAME: PLANTED.machine, NODE_OPTIONS: renameMachine };

  const { credentials, access, sitting, recoveryKey, cookie } = await prepareCentre(hubFolder, (hub) =>
    prepare(hub, careless),
  );
  const hub = startHubProcess(hubFolder, env);
  const path = markedVideo(scratchFolder());
  const [seats, staff, feed, page] = await Promise.all(
    ['Seats', 'Staff console', 'Feed', 'Proctor page'].map(hub.port),
  );
  const desk = await openCuriousDesk(access, `mqtts://127.0.0.1:${feed}`);
  const config = { credentials: 'seat.json', input: { kind: 'video', path }, screen: { widthCm: 31, heightCm: 17.4 } };
  writeFileSync(join(seatFolder, 'seat.json'), JSON.stringify({ ...credentials, url: `mqtts://127.0.0.1:${seats}` }));
  writeFileSync(join(seatFolder, 'agent.json'), JSON.stringify(config));
  const agent = startInvigil(['agent', '--config', join(seatFolder, 'agent.json')], {
    ...env,
    NODE_OPTIONS: careless ? switchHidingOff : renameMachine,
  });
  onTestFinished(async () => void (await agent.ctrlC()));
  onTestFailed(() => console.error(hub.output.stderr, agent.output.stderr));

  const officer = staffClient({ urls: { staff: `http://127.0.0.1:${staff}` } } as Hub, cookie);
  if (!careless) await checkIn(sitting, agent, officer);
  const [attempt] = await withRecords(hubFolder, ({ sittings }) => sittings.attemptsIn(sitting));

  const flagWithClip = (isIt: (kind: string) => boolean) =>
    until(() => desk.flags().find(({ id, kind }) => isIt(kind) && desk.clip(id)));
  await until(() => desk.under('frames/').length > 0);
  const flag = await flagWithClip((kind) => kind !== 'camera-fault');
  await officer.ok('POST', `/seats/${PLANTED.seat}/flag`, { note: `${candidate.name} at ${PLANTED.seat}` });
  await flagWithClip((kind) => kind === 'manual');
  expect(await desk.ask({ action: 'claim', flag: flag.id })).toBeNull();
  expect(await desk.ask({ action: 'verdict', verdict: 'confirmed', flags: [{ id: flag.id, seen: null }] })).toBeNull();
  for (const request of [
    { action: 'clip', flag: attempt.id },
    { action: 'flag', pseudonym: 'no-body' },
    { action: 'roster' },
  ]) {
    expect(await desk.ask(request)).not.toBeNull();
  }
  await until(async () => (await officer.json('GET', `/cases/${flag.id}`)).plainClip);
  const warrant = { passphrase, reason: `To see ${candidate.name} leave` };
  const plainClip = await officer.bytes('POST', `/cases/${flag.id}/plain-clip`, warrant);
  const faces = await withRecords(hubFolder, async (records) => {
    if (!careless) await until(() => facesHeld(records, attempt.candidate).embeddings.length > 0);
    return facesHeld(records, attempt.candidate);
  });
  const latecomer = await openCuriousDesk(access, `ws://127.0.0.1:${page}/mqtt`);
  await until(() => latecomer.flags().length >= 2 && latecomer.under('frames/').length > 0);
  const responses = await responsesAt(page);
  const certificates = await certificatesAt(feed, access.mqtt.caFile);
  const backup = startInvigil(['backup', join(centre, 'backup.age'), '--directory', hubFolder], env);
  expect(await backup.status, backup.output.stderr).toBe(0);

  const family = descendantsOf(agent.pid);
  process.kill(agent.pid, 'SIGKILL');
  await Promise.all([agent.status, hub.kill(), until(() => survivorsOf(family).length === 0)]);
  await restore(join(centre, 'backup.age'), recoveryKey, join(centre, 'restored'));
  const files = exhibitsIn(centre);
  const stored = await withRecords(hubFolder, ({ flags }) => flags.inSitting(sitting));

  const messages = [...desk.messages, ...latecomer.messages].map(({ topic, payload }) => ({
    where: topic,
    bytes: payload,
  }));
  const invitation = { where: 'invitation', bytes: Buffer.from(access.link) };
  const clips = desk.flags().flatMap(({ id, kind }): Exhibit[] => {
    const bytes = desk.clip(id);
    return bytes ? [{ where: `clip of ${kind}`, bytes }] : [];
  });
  return {
    frames: messages.filter(({ where }) => where.includes('/frames/')),
    clips,
    responses,
    received: [invitation, ...messages, ...clips, ...responses, ...certificates],
    /** Ids that would join a pseudonym to the centre's records, and the path of its folder. */
    innerWords: [attempt.id, attempt.candidate, centre, ...stored.map(({ reported }) => reported.id)],
    logs: Object.entries({ hub, agent, backup }).map(([name, { output }]) => ({
      where: `${name}'s log`,
      bytes: Buffer.from(output.stdout + output.stderr),
    })),
    files,
    tempFiles: [...tempFiles],
    plainClip,
    faces,
  };
}
