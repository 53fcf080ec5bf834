import { overflows, type Table, type TableRow } from '../../protocol/table.ts';
import { type Candidate, idKey } from './candidate.ts';
import { type ColumnMapping, type Field, idColumns, mapColumns } from './columns.ts';
import { inSlices } from './slices.ts';

export interface RosterProblem {
  /** As a spreadsheet numbers it. */
  readonly row: number;
  readonly message: string;
  /** The row gave no candidate and somebody may be missing, so the roster should not be imported as it is. */
  readonly blocking: boolean;
}

export interface Roster {
  readonly candidates: readonly Candidate[];
  readonly problems: readonly RosterProblem[];
  /** Rows for staff, deleted users and a platform's own entries. */
  readonly skippedRows: readonly number[];
  readonly headings: readonly string[];
  readonly columns: ColumnMapping;
  /** The row of one of `candidates`. It is no part of a candidate, who is the same however the file is laid out. */
  rowOf(studentId: string): number;
}

const LENGTH_AT_MOST = { id: 64, text: 200 } as const;
const STAFF = /teacher|instructor|admin|^aide$|^ta$|assistant|parent|guardian|relative|proctor|observer|manager|staff/;
/** Canvas's row of maximum marks and its preview account, and Blackboard's. */
const PLATFORM_ENTRY = /^(points possible|test student|student, test)$|_previewuser\b/i;
/** A spreadsheet's closing row, with the word in either column and nothing in the other. */
const SUMMARY = /^(totals?|average|moyenne)\s?:?$/i;

/** Undoes what spreadsheets do to keep a number as text, or do to one that they take for a quantity. */
function plainId(cell: string): string {
  return cell.replace(/^="(.*)"$|^'(.*)$|^(\d+)[.,]00?$/, '$1$2$3');
}

function idProblem(id: string, heading: string): string | undefined {
  if (idKey(id) === '') return `${JSON.stringify(heading)} holds no student ID. Fill it in, or remove the row.`;
  if (id.length > LENGTH_AT_MOST.id) return `The student ID is over ${LENGTH_AT_MOST.id} characters. Check the row.`;
  if (/^\d([.,]\d+E\+?|E\+)\d+$/i.test(id)) {
    return `A spreadsheet has rounded the student ID to ${id}. Export again with that column as text.`;
  }
  if (/^#(N\/A|REF!|VALUE!|NAME\?)|^(n\/a|null)$/i.test(id)) return `${id} is not a student ID. Fill in the real one.`;
}

/** "North" and "north." are one group, or its error rates would be reported in two halves. */
function firstSpellings(): (group: string) => string {
  const spellings = new Map<string, string>();
  return (group) => {
    const key = group.normalize('NFKC').toLowerCase().replace(/\.$/, '');
    if (!spellings.has(key)) spellings.set(key, group);
    return spellings.get(key) ?? group;
  };
}

/** The candidates in a table whose header has a column of IDs. */
export async function rosterFrom(table: Table, chosen: ColumnMapping = {}): Promise<Roster> {
  const { header, rows } = table;
  const at = mapColumns(table, chosen);
  const columns: ColumnMapping = Object.fromEntries(
    Object.entries(at).map(([field, column]) => [field, header.cells[column]]),
  );
  const anyId = idColumns(header.cells);
  const hasNames = (at.name ?? at.givenName ?? at.familyName) !== undefined;
  const seen = new Map<string, { row: number; candidate: Candidate }>();
  const problems: RosterProblem[] = [];
  const skippedRows: number[] = [];
  const spellGroup = firstSpellings();

  function take(entry: TableRow): void {
    const { line: row, cells } = entry;
    const cell = (field: Field): string =>
      (cells[at[field] ?? -1] ?? '')
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim()
        .normalize();
    const studentId = plainId(cell('studentId'));
    const name = fullName(cell('name'), cell('givenName'), cell('familyName'));
    const isBlank = !studentId && !name && anyId.every((column) => !cells[column]);
    const nobody = isBlank || SUMMARY.test(studentId + name);
    const role = cell('role').toLowerCase();
    const staff = STAFF.test(role) && !role.includes('student');
    const platforms = PLATFORM_ENTRY.test(name) && (!studentId || name.includes('_') || columns.studentId === 'ID');
    if (nobody || staff || platforms || cell('status').toLowerCase() === 'tobedeleted') {
      skippedRows.push(row);
      return;
    }
    const [group, photo] = [spellGroup(cell('group')), cell('photo').replaceAll('\\', '/')];
    const key = idKey(studentId);
    const earlier = seen.get(key);
    const repeat = earlier?.candidate.name === name;
    let message = idProblem(studentId, columns.studentId ?? header.cells[anyId[0]]);
    if (overflows(entry, header)) message = 'There are more values than columns. Put values with a comma in quotes.';
    else if (hasNames && !name) message ??= `${JSON.stringify(studentId)} has no name. Fill it in, or remove the row.`;
    else if (Math.max(name.length, group.length, photo.length) > LENGTH_AT_MOST.text) {
      message ??= `A name, group or photo is over ${LENGTH_AT_MOST.text} characters. Shorten it.`;
    } else if (name.includes('\ufffd')) {
      message ??= `The name ${JSON.stringify(name)} has lost a letter. Export again as UTF-8.`;
    }
    if (message) problems.push({ row, message, blocking: true });
    else if (earlier) {
      const outcome = repeat ? 'The candidate is listed once.' : 'It has another name there. Correct one of them.';
      message = `Duplicate student ID ${JSON.stringify(studentId)}, also in row ${earlier.row}. ${outcome}`;
      problems.push({ row, message, blocking: !repeat });
    } else seen.set(key, { row, candidate: { studentId, name, ...(group && { group }), ...(photo && { photo }) } });
  }

  for await (const slice of inSlices(rows)) slice.forEach(take);
  const rowOf = (studentId: string): number => seen.get(idKey(studentId))?.row ?? 0;
  const candidates = Array.from(seen.values(), ({ candidate }) => candidate);
  return { candidates, problems, skippedRows, headings: header.cells, columns, rowOf };
}

function fullName(name: string, given: string, family: string): string {
  return given && family ? `${given} ${family}` : name || given || family;
}
