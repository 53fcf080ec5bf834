import type { RosterImport, RosterPreview } from '../../protocol/staff-checkin.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Records } from '../records.ts';
import { idKey } from '../roster/candidate.ts';
import type { Roster } from '../roster/roster.ts';

/** Enough to show what is wrong with an export, on one line. */
const problemsNamed = 3;

const previewed = { candidates: 6, problems: 200, renamings: 200 };

export function previewRoster({ sittings, rosters }: Records, sitting: string, roster: Roster): RosterPreview {
  const { headings, columns, candidates, problems, skippedRows } = roster;
  const listed = new Set(rosters.entries(sittings.get(sitting).id).map(({ studentId }) => idKey(studentId)));
  const kept = candidates.filter(({ studentId }) => listed.has(idKey(studentId))).length;
  const blocking = problems.filter((problem) => problem.blocking);
  const renamings = rosters.renamedBy(candidates);
  return {
    renamings: renamings.slice(0, previewed.renamings),
    renamingCount: renamings.length,
    ...{ headings, columns, kept },
    missing: listed.size - kept,
    candidates: candidates.slice(0, previewed.candidates),
    candidateCount: candidates.length,
    problems: [...blocking, ...problems.filter((problem) => !problem.blocking)].slice(0, previewed.problems),
    problemCount: problems.length,
    blockingCount: blocking.length,
    skippedCount: skippedRows.length,
  };
}

/** All or nothing. The same roster again changes nothing. */
export function importRoster(
  { database, sittings, rosters, audit }: Records,
  actor: string,
  { sitting, replace = false }: { sitting: string; replace?: boolean },
  { candidates, problems }: Pick<Roster, 'candidates' | 'problems'>,
): RosterImport {
  sittings.get(sitting);
  const blocking = problems.filter((problem) => problem.blocking).map(({ row, message }) => `Row ${row}: ${message}`);
  if (blocking.length > 0) {
    const named = blocking.slice(0, problemsNamed).join(' ');
    throw new UserError(`Nothing was imported, because there are rows to mend (${blocking.length}). ${named}`);
  }
  if (candidates.length === 0) throw new UserError('The roster lists no candidate. Check the file.');
  const write = (): RosterImport => {
    const outcome = rosters.add(sitting, candidates, replace);
    const renamed = outcome.renamed.length > 0 ? `, ${outcome.renamed.length} renamed` : '';
    const note = `${outcome.added} added, ${outcome.kept} kept, ${outcome.removed} removed${renamed}`;
    audit.record(actor, 'roster-imported', { subject: sitting, note });
    return outcome;
  };
  return database.transaction(write).immediate();
}
