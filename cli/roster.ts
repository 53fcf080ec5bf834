import { Command } from 'commander';
import { fileProblem } from '../agent/capture/file-problem.ts';
import type { Roster } from '../hub/roster/roster.ts';
import type { Sitting } from '../protocol/staff.ts';
import { UserError } from '../protocol/user-error.ts';
import { directoryOption, withHub } from './hub-options.ts';

export const ID_COLUMN_OPTION = [
  '--id-column <heading>',
  "the roster's column of student IDs, if not the one found",
] as const;

export async function openRoster(file: string, idColumn?: string): Promise<Roster> {
  const { readRoster } = await import('../hub/roster/roster-file.ts');
  return readRoster(file, { studentId: idColumn }).catch(fileProblem(file));
}

function summary({ candidates, problems, skippedRows, columns }: Roster): string {
  return [
    `Candidates: ${candidates.length}. Problems: ${problems.length}. Rows of staff or platform entries: ${skippedRows.length}.`,
    ...Object.entries(columns).map(([field, heading]) => `  ${field} is read from ${JSON.stringify(heading)}`),
    ...problems.map(({ row, message }) => `Row ${row}: ${message}`),
  ].join('\n');
}

export const rosterCommand = new Command('roster').description('work with the list of candidates');

rosterCommand
  .command('check')
  .description('read a roster and list its candidates and problems, changing nothing')
  .argument('<file>', 'a CSV, TSV or xlsx file, or a OneRoster zip or folder')
  .option('--json', 'print candidates, problems and the columns used as JSON')
  .option(...ID_COLUMN_OPTION)
  .action(async (file: string, options: { json?: boolean; idColumn?: string }) => {
    const roster = await openRoster(file, options.idColumn);
    const report = options.json ? JSON.stringify(roster) : summary(roster);
    // The error below ends the process, which would cut short a long report to a pipe.
    await new Promise((written) => process.stdout.write(`${report}\n`, written));
    const blocking = roster.problems.filter((problem) => problem.blocking);
    if (blocking.length > 0) {
      const [{ row, message }] = blocking;
      throw new UserError(`${JSON.stringify(file)} has rows to mend (${blocking.length}). Row ${row}: ${message}`);
    }
  });

function chooseSitting(sittings: readonly Sitting[], wanted: string): Sitting {
  const fitting = sittings.filter(({ id, title }) => id === wanted || title === wanted);
  if (fitting.length === 1) return fitting[0];
  if (fitting.length === 0) {
    throw new UserError(`There is no sitting ${JSON.stringify(wanted)}. Create it in the console, or check its title.`);
  }
  const ids = fitting.map(({ id }) => id).join(', ');
  throw new UserError(`Several sittings have that title. Give one of their ids, newest first: ${ids}`);
}

interface ImportOptions {
  sitting: string;
  directory: string;
  replace?: boolean;
  idColumn?: string;
  json?: boolean;
}

rosterCommand
  .command('import')
  .description("put a roster's candidates on a sitting, all or none; a running hub takes them up at once")
  .argument('<file>', 'a CSV, TSV or xlsx file, or a OneRoster zip or folder')
  .requiredOption('--sitting <title>', "the sitting's title or id")
  .option('--replace', "take whoever is not in the file off the sitting's roster")
  .option(...ID_COLUMN_OPTION)
  .option('--json', 'print the result as JSON')
  .addOption(directoryOption())
  .action(async (file: string, { sitting: wanted, directory, replace, idColumn, json }: ImportOptions) => {
    const roster = await openRoster(file, idColumn);
    const { theCommandLine } = await import('../hub/audit/events.ts');
    const { importRoster } = await import('../hub/checkin/roster-import.ts');
    const outcome = await withHub(directory, (records) => {
      const sitting = chooseSitting(records.sittings.all(), wanted).id;
      return importRoster(records, theCommandLine, { sitting, replace }, roster);
    });
    const { added, kept, removed, renamed } = outcome;
    const lines = [
      `Added: ${added}. Listed already: ${kept}. Removed: ${removed}.`,
      ...renamed.map((studentId) => `${studentId} had another name, and now has this file's.`),
    ];
    console.log(json ? JSON.stringify(outcome) : lines.join('\n'));
  });
