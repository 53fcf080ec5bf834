/** A face database of 10,000 photos. `--keep DIR` keeps it between runs, and `--only` takes a pattern of steps. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { decideCheckIn } from '../../hub/identity/decisions.ts';
import { isFace } from '../../hub/identity/embedding-service.ts';
import { Faces } from '../../hub/identity/faces.ts';
import { withRecords } from '../../hub/init.ts';
import { median } from '../../vision/statistics.ts';
import { setPorts, writeCohort } from './support/cohort-inputs.ts';
import { invigil, printUsage, type Running, timed, USAGE_HEADING } from './support/timed-command.ts';

const { values: options } = parseArgs({
  options: {
    photos: { type: 'string', default: '10000' },
    keep: { type: 'string' },
    only: { type: 'string', default: '' },
  },
});
const folder = options.keep ?? mkdtempSync(join(tmpdir(), 'invigil-cohort-'));
const directory = join(folder, 'hub');
const onHub = (...args: string[]) => invigil(...args, '--directory', directory);
const isWanted = (step: string) => new RegExp(options.only).test(step);

async function step(label: string, command: string[], running?: Running) {
  if (!isWanted(label)) return;
  const usage = await timed(command, running);
  printUsage(label, usage);
  const counts = /^Photos added.*\nOn file.*/m.exec(usage.stdout);
  if (counts) console.error(counts[0]);
}

function cpuMsOf(work: () => unknown) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** What the hub's own thread does for three frames, once they are embedded. */
function timeCheckIns(files: string[], studentIds: string[]) {
  return withRecords(directory, async ({ faceStore, candidates }) => {
    const faces = new Faces(faceStore);
    const probes = (await Promise.all(files.map((file) => faces.read(readFileSync(file))))).filter(isFace);
    const people = studentIds.flatMap((studentId) => candidates.byStudentId(studentId)?.id ?? []);
    const [first, ...later] = people
      .filter((person) => faces.references(person).length > 0)
      .map((person) => cpuMsOf(() => decideCheckIn(faces.scorer, probes, faces.references(person))));
    faceStore.saveSetup(faceStore.setup());
    const refreshing = cpuMsOf(() => faces.scorer);
    faces.close();
    console.log(
      `\nCPU ms to score a check-in: ${median(later).toFixed(0)}. The first, which loads the cohort: ${first.toFixed(0)}.`,
    );
    console.log(`After a change that leaves the cohort alone: ${refreshing.toFixed(0)} more.`);
  });
}

try {
  const { photos, roster, pairs, files, studentIds } = writeCohort(folder, {
    photos: Number(options.photos),
    pairs: 10,
  });
  if (!existsSync(directory)) await timed(onHub('init'));
  setPorts(directory);
  console.log(USAGE_HEADING);
  await step('first import', onHub('cohort', 'import', photos, '--roster', roster));
  await step('repeated import', onHub('cohort', 'import', photos, '--roster', roster));
  await step('status', onHub('cohort', 'status'));
  await step('identify, 10 photos', onHub('cohort', 'identify', ...files.slice(0, 10)));
  await step('hub start', onHub('hub'), { ready: /Health/ });
  await step('train', onHub('cohort', 'train', '--out', join(folder, 'training')));
  rmSync(join(folder, 'cache'), { recursive: true, force: true });
  const verify = invigil('verify', pairs, '--cohort', photos, '--cache', join(folder, 'cache'));
  await step('verify --cohort, 10 pairs', verify);
  await step('verify --cohort again, with its --cache', verify);
  if (isWanted('check-in')) await timeCheckIns(files.slice(0, 3), studentIds.slice(0, 50));
} finally {
  if (!options.keep) rmSync(folder, { recursive: true });
}
