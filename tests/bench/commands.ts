/**
 * Times the built commands on a small input and on one ten times its size. `--only` takes a pattern of commands, and
 * those that others rest on run in any case. `analyze`, `agent` and `demo` at length have benchmarks of their own.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { wordsOf } from '../../cli/program.ts';
import { withRecords } from '../../hub/init.ts';
import { signPack } from '../../hub/vault/signed-pack.ts';
import { medianFields } from '../../vision/statistics.ts';
import { allCommands } from '../support/commands.ts';
import { benchScene, classOf600, sceneSets } from './support/card-scenes.ts';
import { setPorts, writeCohort } from './support/cohort-inputs.ts';
import { invigil, printUsage, type Running, timed, USAGE_HEADING, type Usage } from './support/timed-command.ts';

const { values: options } = parseArgs({ options: { only: { type: 'string', default: '' } } });
const isWanted = (label: string) => new RegExp(options.only).test(label);
const root = mkdtempSync(join(tmpdir(), 'invigil-commands-'));

async function needed(label: string, command: string[], running?: Running) {
  const usage = await timed(command, running);
  if (isWanted(label)) printUsage(label, usage);
  return usage.stdout;
}

async function step(label: string, command: string[], running?: Running) {
  if (isWanted(label)) await needed(label, command, running);
}

async function medianOf(rounds: number, command: string[]): Promise<Usage> {
  const runs: Usage[] = [];
  while (runs.length < rounds) {
    const { seconds, cpuSeconds, megabytes } = await timed(command);
    runs.push({ seconds, cpuSeconds, megabytes });
  }
  return medianFields(runs);
}

async function timeHelp() {
  const all = [];
  for (const words of allCommands().map(wordsOf))
    all.push({ words, ...(await medianOf(3, invigil(...words, '--help'))) });
  all.sort((a, b) => a.seconds - b.seconds);
  printUsage('Node alone', await medianOf(3, [process.execPath, '-e', '']));
  printUsage(`--help, the median of ${all.length} commands`, all[all.length >> 1]);
  printUsage(`--help, the slowest (${['invigil', ...all.at(-1).words].join(' ')})`, all.at(-1));
  printUsage('npx invigil --help', await medianOf(3, ['npx', '--offline', 'invigil', '--help']));
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function newCentre(name: string, init: typeof needed) {
  const folder = join(root, name);
  mkdirSync(folder);
  const directory = join(folder, 'hub');
  const onHub = (...args: string[]) => invigil(...args, '--directory', directory);
  const recoveryKey = /Recovery key: (\S+)/.exec(await init('init', onHub('init')))[1];
  setPorts(directory, await freePort());
  function write(file: string, content: string | Uint8Array) {
    writeFileSync(join(folder, file), content);
    return join(folder, file);
  }
  return { folder, directory, onHub, recoveryKey, write };
}

/** The commands whose work does not grow with an input. */
async function timeUpkeep() {
  const { folder, directory, onHub, write } = await newCentre('upkeep', needed);
  const input = { kind: 'rehearsal', part: 'honest' };
  const config = write('seat.json', JSON.stringify({ credentials: 'credentials.json', input }));
  await step('check-config hub', invigil('check-config', 'hub', join(directory, 'hub.json')));
  await step('check-config seat', invigil('check-config', 'seat', config));
  await step('models list', onHub('models', 'list'));
  const token = await needed('token', onHub('token', 'A1'));
  async function meanwhile() {
    await needed('enrol', invigil('enrol', '--out', join(folder, 'credentials.json')), { input: token });
    await step('agent, until ready', invigil('agent', '--config', config), { ready: /http/ });
    await step('status hub', onHub('status', 'hub'));
    await step('status seat', invigil('status', 'seat', '--config', config));
    await step('doctor on a hub', onHub('doctor'), { statuses: [0, 1] });
    await step('doctor on a seat', invigil('doctor', '--config', config), { statuses: [0, 1] });
  }
  await needed('hub, until ready', onHub('hub'), { ready: /Health/, meanwhile });
  await step('revoke', onHub('revoke', 'A1'));
  await step('demo, until ready', invigil('demo'), { ready: /Who is who/ });
}

type Centre = Awaited<ReturnType<typeof newCentre>>;

async function timeRosters({ directory, onHub, write }: Centre, times: number) {
  const rows = Array.from({ length: 5000 * times }, (_, at) => {
    const { studentId, name } = classOf600[at % classOf600.length];
    return `${at < classOf600.length ? studentId : 30_000_000 + at},${name}`;
  });
  const roster = write('roster.csv', ['Student ID,Name', ...rows].join('\n'));
  const size = `${rows.length.toLocaleString('en')} rows`;
  await withRecords(directory, ({ sittings }) => sittings.create({ title: 'Bench' }));
  await step(`roster check, ${size}`, invigil('roster', 'check', roster, '--json'));
  await step(`roster import, ${size}`, onHub('roster', 'import', roster, '--sitting', 'Bench'));
  await step(`roster import again, ${size}`, onHub('roster', 'import', roster, '--sitting', 'Bench'));
  const label = `read-card, ${2 * times} cards, ${size}`;
  if (!isWanted(label)) return;
  const cards: string[] = [];
  while (cards.length < 2 * times) {
    const { jpeg } = await benchScene(sceneSets['held-out'], cards.length, [1280, 720], []);
    cards.push(write(`card-${cards.length}.jpg`, jpeg));
  }
  await step(label, invigil('read-card', ...cards, '--roster', roster));
}

async function timeFaces({ folder, onHub }: Centre, times: number) {
  const { photos, roster, pairs, files, studentIds } = writeCohort(folder, {
    photos: 40 * times,
    pairs: 10 * times,
    photosAtLeast: 4,
  });
  const size = `${files.length} photos`;
  await step(`verify, ${10 * times} pairs`, invigil('verify', pairs));
  await step(`verify --cohort, ${10 * times} pairs, ${size}`, invigil('verify', pairs, '--cohort', photos));
  const onFile = {
    [`cohort import again, ${size}`]: ['cohort', 'import', photos, '--roster', roster],
    [`cohort status, ${size}`]: ['cohort', 'status'],
    [`cohort identify, ${times} of ${size}`]: ['cohort', 'identify', ...files.slice(0, times)],
    [`cohort train, ${size}`]: ['cohort', 'train', '--out', join(folder, 'training')],
    [`models reset, ${size}`]: ['models', 'reset'],
    [`cohort remove, 1 student of ${studentIds.length}`]: ['cohort', 'remove', studentIds[0]],
  };
  const importing = Object.keys(onFile).some(isWanted) ? needed : step;
  await importing(`cohort import, ${size}`, onHub('cohort', 'import', photos, '--roster', roster));
  for (const [label, args] of Object.entries(onFile)) await step(label, onHub(...args));
}

/** On the hub as the steps before have left it. */
async function timeRecords({ folder, directory, onHub, recoveryKey, write }: Centre, times: number) {
  const size = times === 1 ? 'the small hub' : 'the larger hub';
  const backup = join(folder, 'backup.age');
  await step(`audit verify, ${size}`, onHub('audit', 'verify'));
  await needed(`backup, ${size}`, onHub('backup', backup));
  await step(`restore, ${size}`, invigil('restore', backup, '--directory', join(folder, 'restored')), {
    input: recoveryKey,
  });
  const files = { 'clip.mp4': randomBytes(times * 5e6) };
  const pack = write('pack.zip', await withRecords(directory, ({ authority }) => signPack(authority, files)));
  await step(`audit pack, ${5 * times} MB`, invigil('audit', 'pack', pack, '--ca', join(directory, 'ca.pem')));
}

try {
  console.log(USAGE_HEADING);
  if (isWanted('--help')) await timeHelp();
  await timeUpkeep();
  for (const times of [1, 10]) {
    const centre = await newCentre(`times-${times}`, async (_, command) => (await timed(command)).stdout);
    for (const time of [timeRosters, timeFaces, timeRecords]) await time(centre, times);
  }
} finally {
  rmSync(root, { recursive: true });
}
