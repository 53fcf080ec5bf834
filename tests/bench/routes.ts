// Times every HTTP route, page, periodic job and command that depends on the store, in a small centre and with a year.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { dayMs } from '../../hub/cases/machine.ts';
import { withRecords } from '../../hub/init.ts';
import { databaseFile } from '../../hub/records.ts';
import { settingsFile } from '../../hub/settings.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { launchChromium } from '../support/browser.ts';
import { Caller } from './support/routes/caller.ts';
import { fillCentre, seatName, sizes } from './support/routes/fill.ts';
import { consoleScreen, loadPages, visit } from './support/routes/pages.ts';
import * as requests from './support/routes/requests.ts';
import { Stopwatch, type Timing } from './support/routes/stopwatch.ts';

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    size: { type: 'string', multiple: true, default: Object.keys(sizes) },
    /** A folder in which filled stores are kept for later runs. Use them within the hour. */
    stores: { type: 'string' },
    'fill-only': { type: 'boolean' },
    /** `pages` or `commands`. */
    without: { type: 'string', multiple: true, default: [] },
  },
});
const scratch = mkdtempSync(join(tmpdir(), 'invigil-routes-'));

/** How long a command took to end, or `hub` to print its addresses. */
async function invigil(args: string[], input = ''): Promise<number> {
  const began = performance.now();
  const command = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  command.stdin.end(input);
  let startedMs = 0;
  command.stdout.once('data', () => {
    if (args[0] !== 'hub') return;
    startedMs = performance.now() - began;
    command.kill();
  });
  const [status] = await once(command, 'close');
  if (status !== 0 && !startedMs) throw new Error(`invigil ${args.join(' ')} ended with ${status}`);
  return startedMs || performance.now() - began;
}

function listenOn(directory: string, ports: object, monitoring = 0): void {
  writeFileSync(join(directory, settingsFile), JSON.stringify({ ports, monitoring: { port: monitoring } }));
}

async function timeCommands(watch: Stopwatch, directory: string, recoveryKey: string): Promise<void> {
  const [backup, restored] = [`${directory}.age`, `${directory}-restored`];
  const commands = {
    'status hub': [],
    'audit verify': [],
    token: [seatName(2000)],
    revoke: [seatName(2000)],
    backup: [backup],
    restore: [backup],
  };
  for (const [command, args] of Object.entries(commands)) {
    const folder = ['--directory', command === 'restore' ? restored : directory];
    await watch.time(`invigil ${command}`, () => invigil([...command.split(' '), ...args, ...folder], recoveryKey));
  }
  for (const made of [backup, restored]) rmSync(made, { recursive: true });
}

async function timeJobs(watch: Stopwatch, periods: number[]): Promise<void> {
  await watch.time('hub: CPU in an idle second', async () => {
    const before = await watch.ask('cpuMs');
    await sleep(3000);
    return ((await watch.ask('cpuMs')) - before) / 3;
  });
  for (const period of periods) {
    const run = (): Promise<void> => watch.ask('runJobs', period);
    await watch.time(`hub: the jobs of every ${period} ms`, run, { rounds: 3, watchMs: 200 });
  }
  await watch.time('hub: commit a flag', () => watch.ask('commitFlag'), { rounds: 30 });
}

async function measure(
  directory: string,
  size: (typeof sizes)['small'],
  recoveryKey: string,
): Promise<Map<string, Timing>> {
  listenOn(directory, { seats: 0, staff: 0, feed: 0, proctors: 0 });
  const startMs = await invigil(['hub', '--directory', directory]);
  const [watch, browser] = [new Stopwatch(directory), await launchChromium()];
  try {
    await watch.started;
    watch.timings.set('invigil hub, until it listens', { ms: startMs, blockMs: Number.NaN });
    const about = await watch.ask('about');
    listenOn(directory, about.ports, Number(new URL(about.urls.monitoring ?? '').port));
    await withRecords(directory, async (records) => {
      const all = records.sittings.all();
      const centre = { records, size, live: all[0].id, past: all[all.length >> 1].id };
      const caller = new Caller(watch, records, about);
      await timeJobs(watch, about.periods);
      if (!options.without.includes('pages')) await loadPages(browser, watch, caller, centre);
      await requests.callServers(caller);
      for (const part of [requests.callAdmin, requests.callPlanning, requests.callRoom]) await part(caller, centre);
      await requests.callCases(caller, centre, await requests.callCheckIn(caller, centre));
      if (!options.without.includes('commands')) await timeCommands(watch, directory, recoveryKey);
      await caller.call('POST /api/sittings/:id/end', { parts: [centre.live], watchMs: 500 });
      await watch.ask('skipAhead', 7 * dayMs);
      const retain = (): Promise<void> => watch.ask('runJobs', 60_000);
      await watch.time('hub: catch up after a week off', retain, { watchMs: 4000 });
      await watch.ask('skipAhead', -7 * dayMs);
      await requests.callCohort(caller, centre);
      await watch.time('page: faces', () => visit(browser, 'faces', consoleScreen(caller, 'faces', 'officer')));
      await caller.call('POST /api/cohort/training', { watchMs: 4000 });
      if (caller.untimed.size > 0) throw new Error(`These routes were not timed: ${[...caller.untimed].join(', ')}`);
    });
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await Promise.all([watch.stop(), browser.close()]);
  }
  return watch.timings;
}

/** Fills the store unless it is kept already, and returns its folder. */
async function storeOf(name: keyof typeof sizes): Promise<string> {
  const folder = join(options.stores ?? scratch, `${name}-${options.seed}`);
  if (!existsSync(`${folder}.key`)) {
    rmSync(folder, { recursive: true, force: true });
    console.error(`Filling the ${name} store…`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}.key`, await fillCentre(folder, sizes[name], Number(options.seed)), { mode: 0o600 });
  }
  const counts = await withRecords(folder, ({ database }) =>
    ['sittings', 'candidates', 'attempts', 'flags', 'audit'].map(
      (table) => `${database.prepare(`SELECT count(*) FROM ${table}`).pluck().get()} ${table}`,
    ),
  );
  console.log(`${name}: ${counts.join(', ')}, ${Math.round(statSync(join(folder, databaseFile)).size / 1e6)} MB`);
  return folder;
}

try {
  const columns: Map<string, Timing>[] = [];
  for (const name of options.size as (keyof typeof sizes)[]) {
    if (!Object.hasOwn(sizes, name)) throw new Error(`--size is one of ${Object.keys(sizes).join(', ')}`);
    const [store, copy] = [await storeOf(name), join(scratch, name)];
    if (options['fill-only']) continue;
    cpSync(store, copy, { recursive: true });
    // Or the hub's first checkpoint would wait for the whole copy to reach the disk.
    writeFileSync(join(copy, databaseFile), '', { flag: 'a', flush: true });
    columns.push(await measure(copy, sizes[name], readFileSync(`${store}.key`, 'utf8')));
  }
  const cell = (ms = Number.NaN): string => (Number.isNaN(ms) ? '' : ms.toFixed(0)).padStart(8);
  const worst = (name: string): number => columns.at(-1)?.get(name)?.blockMs || 0;
  const names = [...new Set(columns.flatMap((timings) => [...timings.keys()]))].sort((a, b) => worst(b) - worst(a));
  if (names.length > 0)
    console.log(`\nMilliseconds taken, and the hub's longest block, for ${options.size.join(' and ')}:`);
  for (const name of names) {
    console.log(
      name.padEnd(66) + columns.map((each) => cell(each.get(name)?.ms) + cell(each.get(name)?.blockMs)).join('  |'),
    );
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
