// How long a roster of 50,000 rows takes through the console's routes, and the longest that it holds the hub's event loop.
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { importRoster, previewRoster } from '../../hub/checkin/roster-import.ts';
import { openRecords } from '../../hub/records.ts';
import { parseRoster } from '../../hub/roster/roster-file.ts';

const ROWS = 50_000;
const scattered = (at: number, step: number) => (at * step) % ROWS;
const rows = Array.from(
  { length: ROWS },
  (_, at) => `${20_270_000 + scattered(at, 7919)},Zoé ${scattered(at, 104_729).toString(36)} Specimen,Group ${at % 6}`,
);
const file = Buffer.from(['Student number,Name,Group', ...rows].join('\r\n'));

async function measure(step: string, work: () => Promise<unknown>) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(10);
  const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
  await work();
  const [wallMs, { user, system }] = [performance.now() - began, process.cpuUsage(cpuBefore)];
  await sleep(10);
  delays.disable();
  const [cpuMs, longestHoldMs] = [(user + system) / 1000, delays.max / 1e6].map(Math.round);
  return { step, wallMs: Math.round(wallMs), cpuMs, longestHoldMs };
}

const directory = mkdtempSync(join(tmpdir(), 'invigil-roster-'));
const records = await openRecords({ directory });
try {
  const sitting = records.sittings.create({ title: 'Everyone' }).id;
  const read = () => parseRoster(file, 'roster.csv');
  const previewing = async () => previewRoster(records, sitting, await read());
  const importing = async () => importRoster(records, 'bench', { sitting }, await read());
  console.table([
    await measure('Check', read),
    await measure('First preview', previewing),
    await measure('First import', importing),
    await measure('Preview again', previewing),
    await measure('Import again', importing),
  ]);
  console.log(`Listed: ${records.rosters.idsIn(sitting).length}. Load average: ${loadavg()[0].toFixed(1)}.`);
} finally {
  records.database.close();
  rmSync(directory, { recursive: true });
}
