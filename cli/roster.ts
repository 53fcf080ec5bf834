import { Command } from 'commander';
import { fileProblem } from '../agent/capture/file-problem.ts';
import type { Roster } from '../hub/roster/roster.ts';
import { UserError } from '../protocol/user-error.ts';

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
