import type { RosterImport, RosterPreview } from '../../protocol/staff-checkin.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Records } from '../records.ts';
import { idKey } from '../roster/candidate.ts';
import type { Roster } from '../roster/roster.ts';
import { prepareNewcomers } from './newcomers.ts';
import { isRenaming } from './rosters.ts';

/** Enough to show what is wrong with an export, on one line. */
const problemsNamed = 3;

const previewed = { candidates: 6, problems: 200, renamings: 200 };

export function previewRoster({ sittings, rosters }: Records, sitting: string, roster: Roster): RosterPreview {
  const { headings, columns, candidates, problems, skippedRows, rowOf } = roster;
  const [listed, known] = [new Set(rosters.idsIn(sittings.get(sitting).id)), rosters.byIdKey()];
  const returning = candidates.flatMap(({ studentId, name }) => {
    const was = known.get(idKey(studentId));
    return was ? { id: was.id, studentId, was: was.name, name } : [];
  });
  const kept = returning.filter(({ id }) => listed.has(id)).length;
  const blocking = problems.filter((problem) => problem.blocking);
  const renamings = returning.filter(({ was, name }) => isRenaming(was, name));
  return {
    renamings: renamings
      .slice(0, previewed.renamings)
      .map(({ studentId, was, name }) => ({ row: rowOf(studentId), studentId, was, name })),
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
export async function importRoster(
  records: Records,
  actor: string,
  { sitting, replace = false }: { sitting: string; replace?: boolean },
  { candidates, problems }: Pick<Roster, 'candidates' | 'problems'>,
): Promise<RosterImport> {
  const { atomically, sittings, rosters, audit } = records;
  const blocking = problems.filter((problem) => problem.blocking).map(({ row, message }) => `Row ${row}: ${message}`);
  if (blocking.length > 0) {
    const named = blocking.slice(0, problemsNamed).join(' ');
    throw new UserError(`Nothing was imported, because there are rows to mend (${blocking.length}). ${named}`);
  }
  if (candidates.length === 0) throw new UserError('The roster lists no candidate. Check the file.');
  const newcomers = await prepareNewcomers(records, candidates);
  return atomically(() => {
    const outcome = rosters.add(sittings.get(sitting).id, candidates, replace, newcomers);
    const renamed = outcome.renamed.length > 0 ? `, ${outcome.renamed.length} renamed` : '';
    const note = `${outcome.added} added, ${outcome.kept} kept, ${outcome.removed} removed${renamed}`;
    audit.record(actor, 'roster-imported', { subject: sitting, note });
    return outcome;
  });
}
