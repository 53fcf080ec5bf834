import { type CaseFilter, casesPerPage } from '../../protocol/cases.ts';
import { type CaseList, maxCandidatesFound } from '../../protocol/staff.ts';
import type { Records } from '../records.ts';
import { summaryOf } from './evidence.ts';

const ofCandidates = `flag IN (SELECT flags.id FROM attempts CROSS JOIN flags ON attempt = attempts.id
  WHERE candidate IN (SELECT value FROM json_each(@candidates)))`;

/** One page of the cases in a state, newest first. A search takes the candidates that `candidates.search` finds. */
export function caseList(records: Records, { state, sitting, search, page: wanted }: CaseFilter): CaseList {
  const { database, cases, candidates, flags, sittings } = records;
  const found = search ? candidates.search(search).map(({ id }) => id) : [];
  const values = { state, sitting, candidates: JSON.stringify(found) };
  const scope = [search && ofCandidates, sitting && 'in_sitting = @sitting'].filter(Boolean).join(' AND ');
  const counting = `SELECT state, count(*) FROM cases WHERE ${scope} GROUP BY +state`;
  const counts: CaseList['counts'] = scope
    ? Object.fromEntries(database.prepare<[object], [string, number]>(counting).raw().all(values))
    : cases.counts();
  const page = Math.min(wanted, Math.max(0, Math.ceil((counts[state] ?? 0) / casesPerPage) - 1));
  const ids = database
    .prepare<[object], string>(
      `SELECT flag FROM cases WHERE ${scope ? `${scope} AND +state` : 'state'} = @state
       ORDER BY rowid DESC LIMIT ${casesPerPage} OFFSET @skipped`,
    )
    .pluck()
    .all({ ...values, skipped: page * casesPerPage });
  return {
    cases: ids.flatMap((id) => flags.get(id) ?? []).map((flag) => summaryOf(records, flag)),
    counts,
    page,
    sittingTitle: sitting ? sittings.get(sitting).title : null,
    tooManyFit: found.length === maxCandidatesFound,
  };
}
